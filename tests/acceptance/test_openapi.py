"""The API as its description promises it, and fields that a route does not know."""

import io
import subprocess
import time
from importlib import import_module

import pytest
import requests

from ragq.config import Settings
from ragq.routes import all_routes
from ragq.routing.openapi import describe
from tests.conftest import program

FILE = {"file": ("pump.txt", "The pump is oiled every ninety days.")}


def test_every_operation_and_model_has_a_name_of_its_own():
    routes = all_routes(Settings())
    document = describe(routes)
    ids = {each["operationId"] for path in document["paths"].values() for each in path.values()}
    assert len(ids) == len(routes) and "get_tasks_by_task_id" in ids
    assert not [name for name in document["components"]["schemas"] if "_" in name]


def test_a_generated_client_uploads_follows_and_reads_typed_results(
    shared_service, tmp_path, monkeypatch
):
    (tmp_path / "openapi.json").write_bytes(shared_service.raw("GET", "/openapi.json").content)
    (tmp_path / "config.yaml").write_text("post_hooks: []")
    options = "generate --path openapi.json --config config.yaml --meta none --output-path made"
    command = [program("openapi-python-client"), *options.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Unable to" not in done.stdout + done.stderr  # It says so of a schema that it drops.
    monkeypatch.syspath_prepend(tmp_path)
    made, models, types = map(import_module, ("made", "made.models", "made.types"))
    client = made.Client(shared_service.url, httpx_args={"trust_env": False})

    def call(operation, *arguments, **keywords):
        return import_module(f"made.api.{operation}").sync(*arguments, client=client, **keywords)

    def result_of(started):
        while not (task := call("tasks.get_tasks_by_task_id", started.task_id).data).completed_at:
            time.sleep(0.05)
        return task.result

    file = types.File(io.BytesIO(b"Each valve is checked every 30 days."), "valves.txt")
    form = models.PostDocumentsUploadBody(file=file, collection="plant")
    ingested = result_of(call("uploads.post_documents_upload", body=form).data)
    assert isinstance(ingested, models.IngestResult) and ingested.documents_added == 1

    search = models.SearchRequest(query="valve", collections=["plant"])
    assert call("search.post_search", body=search).data.results[0].path == "plant/valves.txt"

    answer = models.GivenAnswer(
        question_type=models.GivenAnswerQuestionTypeType0.TRUE_FALSE,
        question_content=models.GivenContent(stem="Valves are checked.", answer=True),
        student_answer=True,
        max_score=2,
    )
    graded = result_of(call("gradings.post_exam_grade", body=models.GradeRequest([answer])).data)
    assert isinstance(graded, models.GradingResult) and graded.results[0].score == 2

    failure = call("tasks.get_tasks_by_task_id", "none")
    assert isinstance(failure, models.RagqFailure) and failure.error == "NOT_FOUND"


def send(service, request, **options):
    method, path = request.split()
    return requests.request(method, service.url + path, **options)


@pytest.mark.parametrize(
    ("request_", "options", "ignored"),
    [
        ("POST /search", {"json": {"query": "leave", "collection": "hr", "x": None}}, None),
        ("POST /search?trace=1", {"json": {"query": "leave", "topk": 1}}, ["topk", "trace"]),
        (
            "POST /search",
            {"json": {"query": "leave", "collections": ["hr"], "collection_name": "HR"}},
            ["collection_name"],
        ),
        ("GET /rag/eval?question=leave&topK=1&top_p=1", {}, ["top_p"]),
        ("GET /collections?page=2", {}, ["page"]),
        (
            "POST /exam/grade",
            {
                "json": {
                    "answers": [{"question_type": "true_false", "question_content": {"hint": 1}}]
                    * 2
                }
            },
            ["answers[].question_content.hint"],
        ),
        (
            "POST /documents/upload",
            {"files": FILE | {"cover": ("a.txt", "a")}, "data": {"collection": "a", "by": "me"}},
            ["by", "cover"],
        ),
    ],
)
def test_the_reply_names_ignored_fields(shared_service, request_, options, ignored):
    response = send(shared_service, request_, **options)
    assert response.ok and response.json().get("ignored_fields") == ignored
    assert response.headers.get("X-Ignored-Fields") == (ignored and ", ".join(ignored))


@pytest.mark.parametrize(
    ("request_", "options", "meant"),
    [
        ("POST /search", {"json": {"query": "leave", "colections": ["hr"]}}, "collections"),
        ("POST /search", {"json": {"query": "leave", "path": "hr/handbook.md"}}, "paths"),
        ("POST /search?collections=hr", {"json": {"query": "leave"}}, "JSON body"),
        ("POST /sync", {"json": {"collections": ["hr"]}}, "collection"),
        ("POST /exam/generate-smart", {"json": {"filePath": "handbook.md"}}, "file_path"),
        ("POST /people", {"json": {"username": "x", "Collections": ["hr"]}}, "collections"),
        ("GET /rag/v3/chat?question=leave&collections[]=hr", {}, "collections"),
        ("GET /documents/list?collecton=hr", {}, "collection"),
        ("POST /documents/upload", {"files": FILE, "data": {"colection": "hr"}}, "collection"),
    ],
)
def test_a_slip_in_a_field_that_limits_scope_is_refused(shared_service, request_, options, meant):
    response = send(shared_service, request_, **options)
    assert response.status_code == 400 and meant in response.json()["message"]
    assert "public_kb/pump.txt" not in shared_service.listing()


def test_no_value_of_a_repeated_form_field_is_dropped(shared_service):
    queries = {"file": ("set.csv", "query_id,query\n1,leave")}
    for names in (["hr", "nowhere"], ["nowhere", "hr"]):
        fields = {"collections": names}
        response = send(shared_service, "POST /eval/upload", files=queries, data=fields)
        assert response.status_code == 404 and "nowhere" in response.json()["message"]
