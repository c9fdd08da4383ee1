"""A burst of hand-ins while two people chat without a pause.

The model is the scripted one, made to serve one call at a time as Ollama does, so that what is
measured is ragq's sharing of it.
"""

import argparse
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from bench.common import report, service, spread
from ragq.client import Client
from tests.support.double import OllamaDouble
from tests.support.files import ENGLISH
from tests.support.judges import skilled
from tests.support.service import eventually

OBJECTIVE_QUESTIONS = 19
WRITTEN = {
    "question_type": "subjective",
    "content": {
        "stem": "How long are receipts kept?",
        "answer": "Receipts must be kept for seven years.",
    },
}
WORDINGS = (
    "They are kept for seven years, under rule {}.",
    "For quite a long time, I think, as rule {} says.",
    "Rule {} has them archived until the auditors are done.",
)


class OneCallAtATime(OllamaDouble):
    def __init__(self):
        self.turn = threading.Lock()
        self.seconds = Counter()
        """How long the model has spent on chat, and on judging."""
        super().__init__()

    def frames(self, request):
        with self.turn:
            started = time.monotonic()
            yield from super().frames(request)
            self.seconds["judging" if request.get("logprobs") else "chat"] += (
                time.monotonic() - started
            )


def make_exam(server):
    statements = [
        {
            "question_type": "true_false",
            "content": {"stem": f"Statement {n} holds.", "answer": True},
        }
        for n in range(OBJECTIVE_QUESTIONS)
    ]
    return server.post(
        "/exams", title="Burst", collections=["hr"], questions=[*statements, WRITTEN]
    )


def chat_until(done, url, finished):
    client = Client(url)
    while not done.is_set():
        finished.append(client.ask("How long is probation?")["mode"])


def hand_in_all(server, exam, papers, seconds):
    """Gives each reply's status and how long it took."""
    *objective, written = (question["question_id"] for question in exam["questions"])
    url = f"{server.url}/exams/{exam['exam_id']}/submissions"
    start = time.monotonic()

    def hand_in(number):
        wording = WORDINGS[number % len(WORDINGS)].format(number)
        paper = {
            "student": str(number),
            "answers": dict.fromkeys(objective, True) | {written: wording},
        }
        time.sleep(max(start + seconds * number / papers - time.monotonic(), 0))
        sent = time.monotonic()
        return http.post(url, json=paper).status_code, time.monotonic() - sent

    limits = httpx.Limits(max_connections=papers)
    with (
        httpx.Client(trust_env=False, timeout=120, limits=limits) as http,
        ThreadPoolExecutor(papers) as threads,
    ):
        return list(threads.map(hand_in, range(papers)))


def main(papers, seconds):
    model = OneCallAtATime()
    model.delay = 0.1
    model.yes = skilled(lambda prompt: 0.5)
    model.reply = lambda prompt: ["Six months. "] * 20
    with service(**model.settings) as server, ThreadPoolExecutor(2) as people:
        server.add("handbook.md", ENGLISH, "hr")
        exam = make_exam(server)
        done, chats = threading.Event(), []
        chatting = [people.submit(chat_until, done, server.url, chats) for _ in range(2)]
        try:
            eventually(lambda: chats)
            started = time.monotonic()
            statuses, waits = zip(*hand_in_all(server, exam, papers, seconds), strict=True)
            report("hand-ins", statuses=dict(Counter(statuses)), **spread(waits))
            while server.is_busy():
                time.sleep(0.5)
        finally:
            done.set()
        for person in chatting:
            person.result()
        gradings = server.get("/gradings", limit=1000)["gradings"]
        marks = sum((Counter(grading["counts"]) for grading in gradings), Counter())
        report(
            "graded", papers=len(gradings), marks=dict(marks), seconds=time.monotonic() - started
        )
        share = model.seconds["judging"] / model.seconds.total()
        report("meanwhile", chats=dict(Counter(chats)), share_of_model_for_grading=share)
    model.stop()
    assert (
        set(statuses) == {200}
        and len(gradings) == papers
        and not marks["pending"] + marks["failed"]
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--papers", type=int, default=300)
    arguments.add_argument("--seconds", type=float, default=10)
    main(**vars(arguments.parse_args()))
