"""What callers were told is stored stays stored, and what they deleted stays deleted."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
import requests

from ragq.client import Client
from tests.support.double import OllamaDouble
from tests.support.files import ENGLISH, written_answer
from tests.support.service import Service, eventually, ragq

FOLDER = Path(__file__).parent
QUESTION = "How long is probation?"
TRUE_OR_FALSE = {
    "question_type": "true_false",
    "question_content": {"stem": "Ice is cold.", "answer": True},
    "student_answer": True,
}


@pytest.fixture(scope="module")
def running(tmp_path_factory, embedder):
    """A service on the stored folder of format 1, which has an exam and an intent to edit."""
    data = tmp_path_factory.mktemp("data")
    assert ragq("restore", FOLDER / "format-1.tar.gz", "--data", data).returncode == 0
    double = OllamaDouble()
    settings = double.settings | {"api_key": "master", "trusted_networks": "127.0.0.0/8"}
    with Service(data, **settings) as service:
        service.add("handbook.md", ENGLISH, "hr")
        service.settle()
        yield service, double
        assert "Traceback" not in service.log.read_text()
    double.stop()


@pytest.fixture
def double(running):
    running[1].reset()
    return running[1]


@pytest.fixture
def service(running, double):
    return running[0]


def send(service, request, key="master", headers=None, **options):
    method, path = request.split()
    headers = {"Authorization": f"Bearer {key}"} | (headers or {})
    return requests.request(method, service.url + path, headers=headers, **options)


def at_once(*calls):
    barrier = threading.Barrier(len(calls))

    def run(call):
        barrier.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def make_key(service, name):
    return ragq("keys", "create", name, "--data", service.data).stdout.strip()


@contextmanager
def streaming_answer(service, double, **fields):
    """Gives the `meta` event of an answer that goes on until the block ends."""
    ended = threading.Event()
    double.reply = lambda prompt: ("More. " for _ in iter(ended.is_set, True))
    double.delay = 0.01
    events = service.events("POST", "/rag/v3/chat", json={"question": QUESTION} | fields)
    _, meta = next(events)
    try:
        yield meta
    finally:
        ended.set()
        assert "finish" in dict(events)


def statuses(service, grading_id):
    marks = service.get(f"/gradings/{grading_id}")["marks"]
    return [mark["result"]["grading_status"] for mark in marks]


def test_answers_outlast_a_task_that_fails_and_expires_and_are_marked_later(tmp_path, embedder):
    double = OllamaDouble()
    unsure = written_answer("They stay in the archive for quite some time, I believe.")
    with Service(tmp_path, **double.settings, task_keep_seconds=0.5) as service:
        examiner = service.child("examiner")
        examiner.suspend()
        first, second = (
            service.post("/exam/grade", answers=[TRUE_OR_FALSE, unsure])["task_id"] for _ in "12"
        )
        for task_id in (first, second):
            service.post(f"/tasks/{task_id}/cancel")
        examiner.resume()
        eventually(lambda: not service.get("/tasks", type="exam_grade")["tasks"])
        assert statuses(service, first) == ["success", "pending"]
        assert service.get(f"/submissions/{first}")["status"] == "failed"

        assert service.cli("grade", "show", first).returncode == 0
        service.post(f"/gradings/{first}/resume")
        eventually(lambda: "pending" not in statuses(service, first))
        assert send(service, f"POST /gradings/{first}/resume").status_code == 409

        # When the model comes back, nobody has to ask.
        double.stop()
        eventually(lambda: service.get("/health")["ollama"]["status"] == "down")
        double.start()
        eventually(lambda: "pending" not in statuses(service, second))
        (_, mark) = service.get(f"/gradings/{second}")["marks"]
        assert mark["answer"]["student_answer"] == unsure["student_answer"]
    double.stop()


def test_unfinished_tasks_of_the_first_stored_format_go_on(tmp_path, embedder):
    """The archive holds a queued grading and upload, and a cancelled grading and sync."""
    archive = FOLDER / "format-1-unfinished.tar.gz"
    assert ragq("restore", archive, "--data", tmp_path).returncode == 0
    with Service(tmp_path, task_keep_seconds=10**10) as service:
        for task in service.get("/tasks", status="failed")["tasks"]:
            service.post(f"/tasks/{task['task_id']}/retry")
        tasks = [task for task in service.get("/tasks")["tasks"] if task["type"] != "watch"]
        assert sorted(task["type"] for task in tasks) == ["exam_grade"] * 2 + ["sync", "upload"]
        for task in tasks:
            result = service.finish(task)
            if task["type"] == "exam_grade":
                assert [each["score"] for each in result["results"]] == [2, 10]
        assert service.finds("Receipts") == ["hr/rules.md"]


@pytest.mark.parametrize(
    ("request_", "first", "other"),
    [
        (
            "POST /documents/upload",
            {"files": {"file": ("a.txt", "One.")}},
            {"files": {"file": ("a.txt", "Two.")}},
        ),
        (
            "POST /documents/batch-upload",
            {"files": {"files": ("b.txt", "One.")}},
            {"files": {"files": ("c.txt", "One.")}},
        ),
        (
            "POST /knowledge-base/hr/docs/upload",
            {"files": {"file": ("d.txt", "One.")}},
            {"files": {"file": ("d.txt", "Two.")}},
        ),
        ("POST /sync", {"json": {}}, {"json": {"collection": "hr"}}),
        (
            "POST /exam/grade",
            {"json": {"answers": [TRUE_OR_FALSE]}},
            {"json": {"answers": [TRUE_OR_FALSE] * 2}},
        ),
        (
            "POST /eval/runs",
            {"json": {"queries": [{"query_id": "1", "query": "a"}]}},
            {"json": {"queries": [{"query_id": "1", "query": "b"}]}},
        ),
        (
            "POST /exam/generate-smart",
            {"json": {"collection": "hr", "total": 1}},
            {"json": {"collection": "hr", "total": 2}},
        ),
    ],
)
def test_a_request_key_serves_one_request_only(service, request_, first, other):
    def post(options):
        return send(service, request_, headers={"Idempotency-Key": "k"}, **options)

    def files():
        return {file: file.read_bytes() for file in service.documents.rglob("*.txt")}

    assert post(first).status_code == 200
    saved, task_count = files(), service.get("/tasks")["total"]
    assert [post(first).status_code, post(other).status_code] == [200, 409]
    assert (files(), service.get("/tasks")["total"]) == (saved, task_count)


def test_of_two_uploads_at_once_with_one_key_the_refused_one_writes_nothing(service):
    for number in range(5):

        def upload(text, number=number):
            fields = {"request_id": f"race {number}"}
            return send(
                service, "POST /documents/upload", data=fields, files={"file": ("race.txt", text)}
            )

        one, two = at_once(lambda: upload("One."), lambda: upload("Two."))
        assert {one.status_code, two.status_code} == {200, 409}
        assert (service.documents / "public_kb/race.txt").read_text() == (
            "One." if one.ok else "Two."
        )


def test_two_edits_of_a_question_at_once_both_stay(service):
    exam_id = service.get("/exams")["exams"][-1]["exam_id"]
    question = service.get(f"/exams/{exam_id}")["questions"][0]
    put = f"PUT /exams/{exam_id}/questions/{question['question_id']}"
    for number in range(1, 21):
        stem = f"Try {number}: receipts are kept ___ years."
        changes = ({"max_score": number}, {"content": {"stem": stem}})
        assert all(at_once(*(partial(send, service, put, json=each) for each in changes)))
        question = service.get(f"/exams/{exam_id}")["questions"][0]
        assert (question["max_score"], question["content"]["stem"]) == (number, stem)


def test_two_edits_of_an_intent_at_once_both_stay(service):
    put = f"PUT /intent-tree/{service.get('/intent-tree/trees')[0]['id']}"
    for text in map("Records {}".format, range(20)):
        changes = ({"name": text}, {"description": text})
        assert all(at_once(*(partial(send, service, put, json=each) for each in changes)))
        (node,) = service.get("/intent-tree/trees")
        assert (node["name"], node["description"]) == (text, text)


@pytest.mark.parametrize("is_first_question", [True, False])
def test_a_conversation_deleted_while_its_answer_streams_stays_deleted(
    service, double, is_first_question
):
    earlier = (
        {} if is_first_question else {"conversationId": service.ask(QUESTION)["conversationId"]}
    )
    with streaming_answer(service, double, **earlier) as meta:
        path = f"/conversations/{meta['conversationId']}"
        service.call("DELETE", path)
    assert send(service, f"GET {path}").status_code == 404


def test_an_admin_cannot_change_the_askers_vote(service):
    asker = Client(service.url, make_key(service, "asker"))
    answer = asker.ask(QUESTION)
    feedback = f"/conversations/messages/{answer['messageId']}/feedback"
    asker.post(feedback, vote=-1, comment="Wrong.")
    assert send(service, f"POST {feedback}", json={"vote": 1}).status_code == 403
    (turn,) = service.get(f"/conversations/{answer['conversationId']}")["messages"]
    assert (turn["vote"], turn["comment"]) == (-1, "Wrong.")


def test_a_revoked_key_is_refused_on_a_trusted_network_and_a_dummy_key_is_not(service):
    key = make_key(service, "leaver")
    assert send(service, "GET /tasks", key).status_code == 403
    ragq("keys", "revoke", "leaver", "--data", service.data)
    assert send(service, "GET /tasks", key).status_code == 401
    make_key(service, "leaver")  # a successor takes the name
    assert send(service, "GET /collections", key).status_code == 401
    assert send(service, "POST /auth/login", "", json={"password": key}).status_code == 401
    assert send(service, "GET /tasks", "sk-no-key-required").status_code == 200
