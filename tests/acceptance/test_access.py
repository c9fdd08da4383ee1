"""Every route, against every kind of caller. A new route fails here until it is classified."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from ragq.client import Client
from ragq.config import Settings
from ragq.errors import RagqError
from ragq.operations.keys import Keys
from ragq.routes import all_routes
from ragq.routing.identity import identify
from tests.support.files import ENGLISH
from tests.support.service import Service, ragq
from tests.support.sitting import PASSWORD, logged_in

ROLES = ("anyone", "reader", "editor", "admin")
SECRET = "zanzibar"
FILE = {
    "files": {"file": ("x.csv", "query_id,query,1\n1,q,T"), "files": ("x.txt", "x")},
    "data": {"collection": SECRET, "collections": SECRET},
}
ASKING = {"question": "What is the vault word?"}

# Each route: the least role, and what a key for another collection gets when it aims at SECRET.
# "refused" is 403 or 404. "filtered" is a success that shows nothing of SECRET.
TABLE = {
    "GET /": ("anyone", "filtered", {}),
    "GET /console/<version>/<name:path>": ("anyone", "refused", {}),
    "GET /health": ("anyone", "filtered", {}),
    "POST /auth/login": ("anyone", "filtered", {"json": {"password": "master"}}),
    "POST /auth/logout": ("reader", "filtered", {}),
    "POST /auth/password": ("reader", "refused", {"json": {"new_password": PASSWORD}}),
    "GET /user/me": ("reader", "filtered", {}),
    "GET /auth/me": ("reader", "filtered", {}),
    "POST /people": ("editor", "refused", {"json": {"username": "x", "collections": [SECRET]}}),
    "POST /people/import": (
        "editor",
        "filtered",
        {"files": {"file": ("x.csv", "username,name\nx,x")}},
    ),
    "GET /people": ("editor", "filtered", {}),
    "GET /people/<username>": ("editor", "refused", {}),
    "PUT /people/<username>": ("editor", "refused", {"json": {"collections": ["open"]}}),
    "POST /people/<username>/reset": ("editor", "refused", {}),
    "DELETE /people/<username>": ("editor", "refused", {}),
    "GET /departments": ("editor", "filtered", {}),
    "GET /openapi.json": ("reader", "filtered", {}),
    "GET /metrics": ("admin", "refused", {}),
    "GET /tasks": ("editor", "filtered", {}),
    "GET /tasks/stats": ("editor", "filtered", {}),
    "GET /tasks/<task_id>": ("editor", "refused", {}),
    "GET /tasks/<task_id>/progress": ("editor", "refused", {}),
    "POST /tasks/<task_id>/cancel": ("editor", "refused", {}),
    "POST /tasks/<task_id>/retry": ("editor", "refused", {}),
    "POST /documents/upload": ("editor", "refused", FILE),
    "POST /documents/batch-upload": ("editor", "refused", FILE),
    "GET /documents/list": ("reader", "filtered", {}),
    "GET /documents/<path:path>/chunks": ("reader", "refused", {}),
    "GET /documents/<path:path>": ("reader", "refused", {}),
    "DELETE /documents/<path:path>": ("editor", "refused", {}),
    "GET /library": ("reader", "filtered", {"params": {"paths": [SECRET, "open"]}}),
    "POST /library/view": ("reader", "refused", {"json": {"path": "<path>"}}),
    "POST /library/delete": ("editor", "refused", {"json": {"paths": [SECRET]}}),
    "POST /library/dismiss": ("editor", "refused", {"json": {"paths": [SECRET]}}),
    "GET /setup": ("admin", "refused", {}),
    "POST /setup/samples": ("editor", "refused", {}),
    "POST /setup/model": ("admin", "refused", {}),
    "GET /collections": ("reader", "filtered", {}),
    "POST /collections": ("editor", "refused", {"json": {"name": SECRET}}),
    "DELETE /collections/<name>": ("editor", "refused", {}),
    "POST /collections/<name>/reindex": ("editor", "refused", {}),
    "POST /sync": ("editor", "refused", {"json": {"collection": SECRET}}),
    "POST /documents/sync": ("editor", "refused", {"json": {"collection": SECRET}}),
    "GET /trash": ("editor", "filtered", {}),
    "DELETE /trash": ("editor", "filtered", {}),
    "DELETE /trash/<item_id>": ("editor", "refused", {}),
    "POST /trash/<item_id>/restore": ("editor", "refused", {}),
    "GET /knowledge-base": ("reader", "filtered", {}),
    "POST /knowledge-base": ("editor", "refused", {"json": {"name": SECRET}}),
    "DELETE /knowledge-base/<name>": ("editor", "refused", {}),
    "GET /knowledge-base/<name>/docs": ("reader", "refused", {}),
    "POST /knowledge-base/<name>/docs/upload": ("editor", "refused", FILE),
    "GET /knowledge-base/docs/<doc_id>": ("reader", "refused", {}),
    "POST /knowledge-base/docs/<doc_id>/chunk": ("editor", "refused", {}),
    "DELETE /knowledge-base/docs/<doc_id>": ("editor", "refused", {}),
    "POST /search": (
        "reader",
        "filtered",
        {"json": {"query": "vault word", "paths": [SECRET, "open"]}},
    ),
    "GET /rag/eval": ("reader", "filtered", {"params": ASKING}),
    "GET /rag/v3/chat": ("reader", "filtered", {"params": ASKING}),
    "POST /rag/v3/chat": ("reader", "refused", {"json": ASKING | {"collections": [SECRET]}}),
    "POST /rag/v3/stop": ("reader", "refused", {"params": {"taskId": "x"}}),
    "GET /conversations": ("reader", "filtered", {}),
    "GET /conversations/<conversation_id>": ("reader", "refused", {}),
    "PUT /conversations/<conversation_id>": ("reader", "refused", {"json": {"title": "x"}}),
    "DELETE /conversations/<conversation_id>": ("reader", "refused", {}),
    "POST /conversations/messages/<message_id>/feedback": (
        "reader",
        "refused",
        {"json": {"vote": 1}},
    ),
    "GET /conversations/messages/<message_id>/trace": ("reader", "refused", {}),
    "GET /unanswered": ("editor", "filtered", {}),
    "DELETE /unanswered/<group_id>": ("editor", "refused", {}),
    "POST /answers": (
        "editor",
        "refused",
        {"json": ASKING | {"collection": SECRET, "answer": "x"}},
    ),
    "GET /intent-tree/trees": ("editor", "refused", {}),
    "GET /intent-tree/export": ("editor", "refused", {}),
    "POST /intent-tree": ("editor", "refused", {"json": {"intentCode": "x", "name": "x"}}),
    "POST /intent-tree/import": ("editor", "refused", {"data": "[]"}),
    "POST /intent-tree/try": ("editor", "refused", {"json": ASKING}),
    "POST /intent-tree/batch/delete": ("editor", "refused", {"json": {"ids": [0]}}),
    "PUT /intent-tree/<node_id>": ("editor", "refused", {}),
    "DELETE /intent-tree/<node_id>": ("editor", "refused", {}),
    "GET /v1/models": ("reader", "filtered", {}),
    "POST /v1/embeddings": ("reader", "refused", {"json": {"model": SECRET, "input": "x"}}),
    "POST /v1/chat/completions": (
        "reader",
        "filtered",
        {"json": {"model": "ragq", "messages": [{"role": "user", "content": ASKING["question"]}]}},
    ),
    "POST /exam/generate": (
        "editor",
        "refused",
        {"json": {"file_path": "vault.md", "question_types": {"true_false": 1}}},
    ),
    "POST /exam/generate-smart": ("editor", "refused", {"json": {"collection": SECRET}}),
    "POST /exam/grade": (
        "editor",
        "refused",
        {"json": {"answers": [{"question_id": "<question_id>"}]}},
    ),
    "GET /exams": ("editor", "filtered", {}),
    "GET /exams/<exam_id>": ("editor", "refused", {}),
    "DELETE /exams/<exam_id>": ("editor", "refused", {}),
    "GET /exams/<exam_id>/paper": ("editor", "refused", {}),
    "GET /exams/<exam_id>/export": ("editor", "refused", {}),
    "PUT /exams/<exam_id>/questions/<question_id>": ("editor", "refused", {}),
    "DELETE /exams/<exam_id>/questions/<question_id>": ("editor", "refused", {}),
    "POST /exams/<exam_id>/questions/<question_id>/regenerate": ("editor", "refused", {}),
    "POST /exams/<exam_id>/grade-sheet": ("editor", "refused", FILE),
    "POST /exams/<exam_id>/submissions": ("editor", "refused", {"json": {"answers": {}}}),
    "GET /submissions/<task_id>": ("editor", "refused", {}),
    "POST /exams": ("editor", "refused", {"json": {"title": "t", "copy": ["<question_id>"]}}),
    "POST /exams/import": ("editor", "refused", FILE),
    "GET /questions": ("editor", "filtered", {}),
    "PUT /exams/<exam_id>": ("editor", "refused", {"json": {"title": "t"}}),
    "POST /exams/<exam_id>/questions": ("editor", "refused", {}),
    "POST /assignments": (
        "editor",
        "refused",
        {"json": {"exam_id": "<exam_id>", "departments": ["Stores"]}},
    ),
    "GET /assignments": ("reader", "filtered", {}),
    "GET /assignments/<assignment_id>": ("reader", "refused", {}),
    "PUT /assignments/<assignment_id>": ("editor", "refused", {}),
    "DELETE /assignments/<assignment_id>": ("editor", "refused", {"params": {"force": True}}),
    "POST /assignments/<assignment_id>/close": ("editor", "refused", {}),
    "GET /assignments/<assignment_id>/results": ("editor", "refused", {}),
    "GET /assignments/<assignment_id>/export": ("editor", "refused", {}),
    "POST /assignments/<assignment_id>/grade-sheet": ("editor", "refused", FILE),
    "GET /assignments/<assignment_id>/questions/<question_id>": ("editor", "refused", {}),
    "PUT /assignments/<assignment_id>/questions/<question_id>": (
        "editor",
        "refused",
        {"json": {"answer": "9"}},
    ),
    "POST /assignments/<assignment_id>/attempts": ("reader", "refused", {}),
    "PUT /attempts/<attempt_id>/answers": ("reader", "refused", {"json": {"answers": {}}}),
    "POST /attempts/<attempt_id>/hand-in": ("reader", "refused", {}),
    "GET /attempts/<attempt_id>": ("reader", "refused", {}),
    "PUT /attempts/<attempt_id>/marks/<question_id>": ("editor", "refused", {"json": {"score": 1}}),
    "DELETE /attempts/<attempt_id>": ("editor", "refused", {}),
    "GET /gradings": ("editor", "filtered", {}),
    "GET /gradings/<grading_id>": ("editor", "refused", {}),
    "GET /gradings/<grading_id>/marks": ("editor", "refused", {}),
    "DELETE /gradings/<grading_id>": ("editor", "refused", {}),
    "GET /gradings/<grading_id>/export": ("editor", "refused", {}),
    "POST /gradings/<grading_id>/resume": ("editor", "refused", {}),
    "POST /gradings/<grading_id>/remark": ("editor", "refused", {"json": {}}),
    "PUT /gradings/<grading_id>/marks/<position>": ("editor", "refused", {"json": {"score": 1}}),
    "POST /eval/runs": (
        "editor",
        "refused",
        {"json": {"queries": [{"query_id": "1", "query": "q"}], "collections": [SECRET]}},
    ),
    "POST /eval/upload": ("editor", "refused", FILE),
    "GET /eval/runs": ("editor", "filtered", {}),
    "GET /eval/runs/<run_id>": ("editor", "refused", {}),
    "GET /eval/runs/<run_id>/queries": ("editor", "refused", {}),
    "GET /eval/runs/<run_id>/trace": ("editor", "refused", {"params": {"query_id": "1"}}),
    "GET /eval/runs/<run_id>/compare/<before_id>": ("editor", "refused", {}),
    "GET /eval/runs/<run_id>/records": ("editor", "refused", {}),
    "GET /eval/runs/<run_id>/report": ("editor", "refused", {}),
    "DELETE /eval/runs/<run_id>": ("editor", "refused", {}),
}


class Locked(Service):
    """A service with one of everything in the collection SECRET, and keys that lack it."""

    def __init__(self, data):
        super().__init__(data, api_key="master")
        self.keys = {role: self.make_key(role, "--role", role) for role in ("reader", "editor")}
        self.outsider = self.make_key("outsider", "--role", "admin", "-c", "open")
        self.add("handbook.md", ENGLISH, "open")
        for _ in range(2):
            self.add("vault.md", f"The vault word is {SECRET}, and it has 8 letters.", SECRET)
        content = {"stem": f"The word {SECRET} has ___ letters.", "answer": "8"}
        questions = [{"question_type": "fill_blank", "content": content}]
        exam = self.post("/exams", title="Vault", collections=[SECRET], questions=questions)
        grading = self.finish(self.post(f"/exams/{exam['exam_id']}/submissions", answers={}))[
            "grading_id"
        ]
        answer = self.ask(ASKING["question"])
        disliked = self.ask(f"Who chose {SECRET}?", collections=[SECRET])["messageId"]
        self.post(f"/conversations/messages/{disliked}/feedback", vote=-1)
        self.sitter = logged_in(self, "sitter", department="Stores", collections=[SECRET])
        self.colleague = logged_in(self, "colleague", collections=[SECRET])
        self.other_trainer = logged_in(self, "trainer", role="admin", collections=["open"])
        assignment = self.post("/assignments", exam_id=exam["exam_id"], departments=["Stores"])
        attempt = self.sitter.post(f"/assignments/{assignment['assignment_id']}/attempts")
        self.sitter.post(f"/attempts/{attempt['attempt_id']}/hand-in")
        self.ids = {
            "username": "sitter",
            "assignment_id": assignment["assignment_id"],
            "attempt_id": attempt["attempt_id"],
            "exam_id": exam["exam_id"],
            "question_id": exam["questions"][0]["question_id"],
            "task_id": grading,
            "grading_id": grading,
            "item_id": self.get("/trash")[0]["id"],
            "conversation_id": answer["conversationId"],
            "message_id": answer["messageId"],
            "run_id": self.finish(
                self.post("/eval/runs", queries=[{"query_id": "1", "query": "vault"}])
            )["run_id"],
        }
        self.places = self.ids | {
            "name": SECRET,
            "path": f"{SECRET}/vault.md",
            "position": "0",
            "before_id": self.ids["run_id"],
            "version": "any",
            "group_id": self.get("/unanswered")["groups"][0]["group_id"],
            "doc_id": self.get(f"/knowledge-base/{SECRET}/docs")["records"][0]["id"],
            "node_id": self.post("/intent-tree", intentCode="other", name="Unrelated"),
        }

    def make_key(self, name, *options):
        return ragq("keys", "create", name, *options, "--data", self.data).stdout.strip()

    def send(self, request, key, **options):
        def filled(text):
            return re.sub(r"<(\w+)[^>]*>", lambda found: self.places[found[1]], text)

        method, path = request.split()
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return requests.request(
            method,
            self.url + filled(path),
            headers=headers,
            **json.loads(filled(json.dumps(options))),
        )


@pytest.fixture(scope="module")
def locked(tmp_path_factory, embedder):
    with Locked(tmp_path_factory.mktemp("data")) as service:
        yield service
        assert not any(key in service.log.read_text() for key in ("master", service.outsider))


def test_every_route_is_classified():
    assert {f"{r.method} {r.path}": r.role.name.lower() for r in all_routes(Settings())} == {
        k: v[0] for k, v in TABLE.items()
    }


@pytest.mark.parametrize("request_", TABLE)
def test_key_role_and_collection(locked, request_):
    role, outcome, options = TABLE[request_]
    if role != "anyone":
        assert [locked.send(request_, key, **options).status_code for key in (None, "wrong")] == [
            401,
            401,
        ]
    for lesser in ROLES[1 : ROLES.index(role)]:
        assert locked.send(request_, locked.keys[lesser], **options).status_code == 403
    response = locked.send(request_, locked.outsider, **options)
    if outcome == "refused":
        assert response.status_code in (403, 404)
    else:
        assert response.status_code == 200
        assert not [each for each in (SECRET, *locked.ids.values()) if each in response.text]
    if request_.startswith("GET") and "console" not in request_:
        assert locked.send(request_, "master", **options).status_code == 200
    assert locked.get("/trash") and locked.finds(SECRET)


@pytest.mark.parametrize(
    "request_", [each for each in TABLE if re.search("<(assignment|attempt)_id", each)]
)
def test_an_attempt_and_its_assignment_are_closed_to_other_people(locked, request_):
    role, _, options = TABLE[request_]
    strangers = [locked.colleague, locked.other_trainer] + [locked.sitter] * (role == "editor")
    for person in strangers:
        response = locked.send(request_, person.http.headers["Authorization"], **options)
        assert response.status_code in (403, 404)


def test_not_even_an_admin_answers_for_someone_else(locked):
    admin = logged_in(locked, "head", role="admin").http.headers["Authorization"]
    for request in ("PUT /attempts/<attempt_id>/answers", "POST /attempts/<attempt_id>/hand-in"):
        assert locked.send(request, admin, json={"answers": {}}).status_code == 404


def test_nothing_that_a_sitter_can_get_holds_the_key_before_its_time(locked):
    token = locked.sitter.http.headers["Authorization"]

    def everything():
        # The document itself is theirs to read, so only the routes of exams are asked.
        about_exams = "exam|assignment|attempt|question|grading|submission|task"
        asked = [each for each in TABLE if re.match(f"GET /({about_exams})", each)]
        return "".join(locked.send(request, token).text for request in asked)

    assert "letters" in everything() and not re.search(r'"8"|"feedback"|"correct', everything())
    locked.send("POST /assignments/<assignment_id>/close", "master")
    assert '"8"' in everything()


def test_an_exam_in_no_collection_is_closed_to_limited_editors(locked):
    exam = locked.post("/exams", title="Unfiled", copy=[locked.ids["question_id"]])
    assignment = locked.post("/assignments", exam_id=exam["exam_id"], people=["sitter"])
    attempt = locked.sitter.post(f"/assignments/{assignment['assignment_id']}/attempts")
    locked.sitter.post(f"/attempts/{attempt['attempt_id']}/hand-in")
    outsider = Client(locked.url, locked.outsider)
    for path in ("/exams", "/questions", "/assignments", "/gradings"):
        assert outsider.get(path)["total"] == 0
    assert locked.colleague.get("/assignments")["total"] == 0


def test_a_conversation_is_closed_to_other_readers(locked):
    asking = ASKING | {"conversationId": "<conversation_id>"}
    assert locked.send("GET /rag/v3/chat", locked.keys["reader"], params=asking).status_code == 404


def test_a_revoked_key_stops_at_once_and_none_is_stored_in_the_clear(locked):
    key = locked.make_key("temporary")
    assert locked.send("GET /collections", key).status_code == 200
    assert not any(
        key.encode() in file.read_bytes() for file in (locked.data / "state").glob("ragq.*")
    )
    ragq("keys", "revoke", "temporary", "--data", locked.data)
    assert locked.send("GET /collections", key).status_code == 401
    assert locked.send("GET /health", None).json()["data"] == {"status": "ok"}


def test_an_uploaded_page_is_only_ever_a_download(locked):
    locked.add("page.html", "<script>alert(1)</script><p>Words.", "open")
    headers = locked.send("GET /documents/open/page.html", "master").headers
    assert headers["Content-Type"] == "application/octet-stream" and headers[
        "Content-Disposition"
    ].startswith("attachment")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": "ignored"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"X-Forwarded-For": "127.0.0.1"}, 403),
        ({"Forwarded": "for=127.0.0.1"}, 403),
    ],
)
def test_with_no_key_other_sites_and_proxies_are_kept_out(shared_service, headers, status):
    assert (
        requests.get(f"{shared_service.url}/documents/list", headers=headers).status_code == status
    )


def test_trusted_networks(box):
    def role(address, host="rag-service:5001", **settings):
        settings = Settings(
            trusted_networks="192.0.2.0/25", allowed_hosts="rag-service", **settings
        )
        try:
            environ = {"REMOTE_ADDR": address, "HTTP_HOST": host}
            return identify(settings, Keys(settings.api_key), environ, "").role.name
        except RagqError as error:
            return error.http_status

    assert [role("192.0.2.1"), role("192.0.2.200"), role("192.0.2.1", "other"), role("::1")] == [
        "EDITOR",
        403,
        403,
        "ADMIN",
    ]
    assert [role(address, api_key="k") for address in ("192.0.2.1", "192.0.2.200", "::1")] == [
        "EDITOR",
        401,
        401,
    ]


def test_schemathesis_finds_no_server_error_and_no_departure_from_the_schema(tmp_path, embedder):
    with Service(tmp_path / "data") as service:
        service.add("handbook.md", ENGLISH)
        checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
        command = [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{service.url}/openapi.json",
            "--checks",
            checks,
        ]
        options = "--seed 1 --max-examples 6 --phases fuzzing --suppress-health-check all".split()
        done = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-6000:]
