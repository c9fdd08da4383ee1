"""A room of people sitting one paper, with and without kills, and the results of many attempts.

python -m bench.sitting [--only room results] [--people 500] [--attempts 5000]
"""

import argparse
import asyncio
import json
import random
import signal
import socket
import tempfile
import time
from collections import Counter
from pathlib import Path

from bench.common import report, run_parts, service, spread, timed
from ragq.client import Client
from ragq.operations.access import LOCAL_ADMIN
from ragq.operations.exam_editing import NewExam
from ragq.operations.sitting import papers
from ragq.operations.sitting.settings import NewAssignment
from ragq.store import assignments, attempts, database, people
from tests.support.service import eventually, is_alive
from tests.support.sitting import answers_for, choice, opened_app, plain

SAVE_SECONDS = 5
DEPARTMENTS = [f"Department {number}" for number in range(10)]
OPTIONS = [f"Within {days} working days of the request" for days in (3, 5, 10, 30)]


def forty_questions():
    """Give a paper with a mark for each question, with a right and a wrong answer to each."""
    stem = "Under rule {} of the handbook, what is the time allowed for answering a request?".format
    kinds = [
        lambda n: (choice("single_choice", stem(n), "B", *OPTIONS, marks=1), OPTIONS[1], OPTIONS[0]),
        lambda n: (choice("multiple_choice", stem(n), "AB", *OPTIONS, marks=1), OPTIONS[:2], OPTIONS[2:]),
        lambda n: (plain("true_false", stem(n), True, 1), True, False),
        lambda n: (plain("fill_blank", stem(n) + " ___ days", "5", 1), "five", "90"),
    ]  # fmt: skip
    return zip(*(kinds[number % 4](number) for number in range(40)), strict=True)


QUESTIONS, RIGHT, WRONG = forty_questions()


class Sitter:
    """One person on a connection of their own. It speaks bare HTTP, to leave the cores to the server."""

    def __init__(self, port, row, statuses):
        self.port, self.row, self.statuses = port, row, statuses
        self.token, self.connection, self.acknowledged = "", None, {}
        self.random = random.Random(row["username"])

    async def call(self, request, **body):
        """Give the reply's data, or None if the server went away or refused."""
        content = json.dumps(body).encode()
        head = f"{request} HTTP/1.1\r\nHost: localhost\r\nAuthorization: {self.token}\r\n"
        try:
            self.connection = self.connection or await asyncio.open_connection(
                "127.0.0.1", self.port
            )
            reader, writer = self.connection
            writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
            header = (await reader.readuntil(b"\r\n\r\n")).lower()
            reply = await reader.readexactly(int(header.split(b"content-length:")[1].split()[0]))
        except (OSError, asyncio.IncompleteReadError):
            self.hang_up()
            return None
        self.statuses[int(header.split()[1])] += 1
        return json.loads(reply).get("data")

    def hang_up(self):
        if self.connection:
            self.connection[1].close()
        self.connection = None

    async def start(self, assignment_id):
        credentials = {"username": self.row["username"], "password": self.row["first_password"]}
        self.token = (await self.call("POST /auth/login", **credentials))["token"]
        paper = await self.call(f"POST /assignments/{assignment_id}/attempts")
        self.path = f"/attempts/{paper['attempt_id']}"
        self.right = answers_for(paper["questions"], RIGHT, QUESTIONS)
        self.wrong = answers_for(paper["questions"], WRONG, QUESTIONS)
        self.unanswered = list(self.right)

    async def answer_for(self, seconds, waits):
        """Save a new answer every five seconds. A wait is counted from when its save was due."""
        started = time.perf_counter()
        due = started + self.random.uniform(0, SAVE_SECONDS)
        while due < started + seconds and self.unanswered:
            await asyncio.sleep(due - time.perf_counter())
            question_id = self.unanswered.pop()
            answer = {question_id: self.random.choice([self.right, self.wrong])[question_id]}
            if await self.call(f"PUT {self.path}/answers", answers=answer):
                waits.append(time.perf_counter() - due)
                self.acknowledged |= answer
            due += SAVE_SECONDS

    async def hand_in(self):
        """Give how many acknowledged answers are missing, and whether the score is wrong."""
        self.hang_up()  # the last kill may have left the connection dead
        found = await self.call(f"POST {self.path}/hand-in")
        self.hang_up()
        lost = sum(found["answers"].get(id_) != said for id_, said in self.acknowledged.items())
        earned = sum(said == self.right[id_] for id_, said in found["answers"].items())
        return lost, found["score"] != earned


def kill_at_random(server, seconds):
    """Kill the web process and the whole service in turn. Gives the number of kills."""
    pick, deadline, kills = random.Random(1), time.monotonic() + seconds, 0
    while time.monotonic() + (pause := pick.uniform(2, 5)) < deadline:
        time.sleep(pause)
        if kills % 2:
            server.stop(signal.SIGKILL)
            server.start()
        else:
            web = server.child("web")
            web.kill()
            eventually(lambda: not is_alive(web))
            Client(server.url).get("/health")  # a new connection waits until it is back
        kills += 1
    return kills


async def sit(server, port, rows, assignment_id, seconds):
    statuses = Counter()
    room = [Sitter(port, row, statuses) for row in rows]
    started = time.perf_counter()
    await asyncio.gather(*(each.start(assignment_id) for each in room))
    report("all log in and start at once", people=len(room), seconds=time.perf_counter() - started)

    waits = []
    await asyncio.gather(*(each.answer_for(seconds, waits) for each in room))
    report("a save", saves=len(waits), **spread(waits), max_ms=1000 * max(waits))

    waits = []
    killing = asyncio.to_thread(kill_at_random, server, seconds)
    kills, *_ = await asyncio.gather(killing, *(each.answer_for(seconds, waits) for each in room))

    started = time.perf_counter()
    lost, mismarked = map(
        sum, zip(*await asyncio.gather(*(each.hand_in() for each in room)), strict=True)
    )
    report("all hand in at once", seconds=time.perf_counter() - started, mismarked=mismarked)
    report("kills", kills=kills, acknowledged_meanwhile=len(waits), lost=lost)
    report("replies", **{f"http_{status}": count for status, count in statuses.items()})


def room(options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with service(api_key="master", port=port) as server:
        staff = [f"p{n},Person {n},{DEPARTMENTS[n % 10]}" for n in range(options.people)]
        sheet = {"file": ("staff.csv", "\n".join(["username,name,department", *staff]))}
        started = time.perf_counter()
        rows = server.call("POST", "/people/import", files=sheet)["rows"]
        report("import the staff sheet", rows=len(rows), seconds=time.perf_counter() - started)
        exam = server.post("/exams", title="Handbook", questions=QUESTIONS)
        made = server.post(
            "/assignments", exam_id=exam["exam_id"], departments=DEPARTMENTS, minutes=60
        )
        asyncio.run(sit(server, port, rows, made["assignment_id"], options.seconds))


def fill_with_attempts(data, count, each=1):
    """Store `count` handed-in attempts, `each` to a person, and mark them as the service would."""
    app, pick = opened_app(data), random.Random(1)
    database.connect(app.settings.state, durable=False)
    with database.db.atomic():
        staff = [
            people.add(f"p{n}", name=f"Person {n}", department=DEPARTMENTS[n % 10], role="reader")
            for n in range(count // each)
        ]
    exam = app.exam_editing.create(LOCAL_ADMIN, NewExam(title="Handbook", questions=QUESTIONS))
    new = NewAssignment(exam_id=exam.exam_id, departments=DEPARTMENTS, shuffle=False, attempts=each)
    assignment = assignments.get(app.assignments.create(LOCAL_ADMIN, new).assignment_id)
    paper = papers.deal(assignment, assignments.questions(assignment.id))
    for person in staff * each:
        sitter = people.identity_of(person)
        attempt = attempts.Attempt(database.new_id(), assignment.id, sitter, False, time.time())
        attempts.create(
            attempt, paper, [pick.choice(pair) for pair in zip(RIGHT, WRONG, strict=True)]
        )
        app.hand_ins.hand_in(attempt.id)
    database.db.close_all()
    return f"/assignments/{assignment.id}", exam.questions[0].question_id


def results(options):
    with tempfile.TemporaryDirectory() as scratch:
        base, question_id = fill_with_attempts(Path(scratch), options.attempts)
        with service(Path(scratch), api_key="master") as server:
            waits = [timed(server.get, f"{base}/results") for _ in range(5)]
            marked = server.get(f"{base}/results")["summary"]["marked"]
            report("open the results", attempts=marked, first_s=waits[0], slowest_s=max(waits))
            report("export them", seconds=timed(server.raw, "GET", f"{base}/export"))
            started = time.perf_counter()
            server.finish(
                server.call("PUT", f"{base}/questions/{question_id}", json={"answer": "A"})
            )
            report("correct a key", seconds=time.perf_counter() - started)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--people", type=int, default=500, help="at least 10")
    arguments.add_argument("--seconds", type=int, default=30, help="without kills, and again with")
    arguments.add_argument("--attempts", type=int, default=5000, help="at least 10")
    run_parts(arguments, room, results)
