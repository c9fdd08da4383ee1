"""The task API and the document routes, on a running service with no Ollama."""

import re
import socket

import pytest
import requests

from ragq.client import Refused
from tests.support.files import pdf, written_answer
from tests.support.service import eventually

TASK_FIELDS = {
    "task_id",
    "type",
    "description",
    "status",
    "progress",
    "current",
    "total",
    "stage",
    "message",
    "created_at",
}


@pytest.fixture
def service(shared_service):
    return shared_service


def send(service, request, **options):
    method, path = request.split()
    return requests.request(method, service.url + path, **options)


def envelope(response, status_code, message):
    body = response.json()
    assert (response.status_code, body["success"], body["code"], body["status_code"]) == (
        200,
        True,
        "0",
        status_code,
    )
    assert body["message"] == message.format(body["data"].get("task_id"))
    return body


def test_sync_and_reindex(service):
    data = envelope(send(service, "POST /sync"), 2010, "同步任务已启动")["data"]
    assert re.fullmatch("[0-9a-f]{12}", data["task_id"])
    assert data["message"] == f"同步任务已启动，通过 GET /tasks/{data['task_id']} 查询进度"
    task = service.ended(data)
    assert task.keys() == TASK_FIELDS | {"started_at", "completed_at", "duration_ms", "result"}
    assert [task[name] for name in ("type", "description", "progress", "stage", "message")] == [
        "sync",
        "文档同步",
        100,
        "完成",
        "同步完成",
    ]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", task["created_at"])
    assert task["result"].keys() == {
        f"documents_{what}" for what in ("processed", "added", "modified", "deleted")
    } | {"errors"}
    for path, lead in (
        ("/documents/sync", "同步任务已启动"),
        ("/collections/hr/reindex", "重建索引任务已启动: hr"),
    ):
        body = envelope(send(service, f"POST {path}"), 2010, lead + "，通过 GET /tasks/{} 查询进度")
        assert body["task_id"] == body["data"]["task_id"]
        assert service.finish(body)["errors"] == []
    assert service.finds("年假") == ["hr/手册.md"] * len(service.finds("年假")) != []


def test_a_second_sync_gets_409_and_cancel_and_retry_work(service):
    (indexer := service.child("indexer")).suspend()
    try:
        first = service.post("/sync")
        refused = send(service, "POST /documents/sync")
        assert (refused.status_code, refused.json()["error"]) == (409, "TASK_RUNNING")
        assert (
            refused.json()["message"]
            == f"同步任务正在执行中 (task_id: {first['task_id']})，请等待完成"
        )
        assert service.post(f"/tasks/{first['task_id']}/cancel")["status"] == "failed"
        assert service.post(f"/tasks/{first['task_id']}/retry")["status"] == "pending"
    finally:
        indexer.resume()
    events = list(service.events("GET", f"/tasks/{first['task_id']}/progress"))
    assert {name for name, _ in events} == {"message"} and events[-1][1]["status"] == "completed"


def test_upload_cite_download_and_delete_a_chinese_name(service):
    content = pdf("Nothing here.", "The turbine is oiled every ninety days.")
    response = send(
        service,
        "POST /documents/upload",
        files={"file": ("../../合同 #1.pdf", content)},
        data={"kb_name": "法务"},
    )
    data = envelope(response, 2002, "文件上传成功，已保存，向量化任务已启动")["data"]
    path = "法务/合同 #1.pdf"
    assert data["file"] == {
        "filename": "合同 #1.pdf",
        "collection": "法务",
        "path": path,
        "size": len(content),
        "replaced": False,
    }
    assert (
        data["sync_status"] == "已保存，向量化任务已启动"
        and (service.documents / path).read_bytes() == content
    )
    service.finish(data)
    answer = service.ask("How often is the turbine oiled?")
    (source,) = answer["sources"]
    assert (
        answer["mode"],
        source["docName"],
        source["page"],
        "models pull" in answer["notice"],
    ) == ("extractive", "合同 #1.pdf", 2, True)
    assert requests.get(service.url + source["url"]).content == content
    service.call("DELETE", source["url"].partition("#")[0])
    assert service.finds("turbine") == []
    (item,) = [each for each in service.get("/trash") if each["path"] == path]
    service.finish(service.post(f"/trash/{item['id']}/restore"))
    assert service.finds("turbine") == [path]
    with pytest.raises(Refused, match="force"):
        service.call("DELETE", "/collections/法务")
    service.call("DELETE", "/collections/法务?force=true")
    assert service.finds("turbine") == [] and not (service.documents / "法务").exists()


def test_an_unreadable_replacement_fails_and_the_earlier_file_is_put_back(service):
    service.add("x.pdf", good := pdf("Pelicans nest here."))
    task = service.ended(service.upload("x.pdf", pdf("Secret.", password="p")))
    assert task["status"] == "failed" and "password" in task["error"]
    assert (service.documents / "public_kb/x.pdf").read_bytes() == good
    assert service.listing()["public_kb/x.pdf"]["status"] == "ready"


def test_a_later_bad_edit_on_disk_is_not_undone_by_an_earlier_upload(service):
    for _ in range(2):
        service.add("same.txt", "The same words.")
    (file := service.documents / "public_kb/same.txt").write_bytes(b"")
    service.settle()
    assert (file.read_bytes(), service.listing()["public_kb/same.txt"]["status"]) == (b"", "failed")
    file.unlink()


def test_batch_upload(service):
    files = [("files", (name, b"Large words. " * 6000)) for name in ("a.txt", "b.txt", "c.exe")]
    data = envelope(
        send(service, "POST /documents/batch-upload", files=files), 2003, "批量上传完成"
    )["data"]
    assert ([each["status"] for each in data["results"]], data["success_count"], data["total"]) == (
        ["success", "success", "error"],
        2,
        3,
    )
    assert service.ended(data)["type"] == "batch_upload"
    assert (
        "task_id"
        not in send(service, "POST /documents/batch-upload", files=files[2:]).json()["data"]
    )


def test_a_repeated_submission_gives_the_first_task(service):
    def upload(content):
        options = {"files": {"file": ("once.txt", content)}, "headers": {"Idempotency-Key": "k"}}
        return send(service, "POST /documents/upload", **options).json()["data"]["task_id"]

    assert upload("First.") == upload("First.")
    assert (service.documents / "public_kb/once.txt").read_text() == "First."
    body = {"answers": [written_answer("x")], "request_id": "r"}
    assert service.post("/exam/grade", **body) == service.post("/exam/grade", **body)


def test_generate_edit_sit_and_override(service):
    body = {
        "file_path": "手册.md",
        "collection": ["hr"],
        "question_types": {"single_choice": 2, "subjective": 1},
    }
    data = envelope(send(service, "POST /exam/generate", json=body), 2020, "出题任务已启动")["data"]
    assert data["message"] == f"出题任务已启动 (3题)，通过 GET /tasks/{data['task_id']} 查询结果"
    exam = service.finish(data)
    assert {
        "success",
        "total",
        "source_chunks_used",
        "requested_types",
        "actual_types",
        "warnings",
        "questions",
    } < exam.keys()
    base = f"/exams/{exam['exam_id']}"
    first, second, essay = (q["question_id"] for q in exam["questions"])
    edited = service.call("PUT", f"{base}/questions/{first}", json={"content": {"answer": "ｃ"}})
    assert edited["content"]["answer"] == "C"
    regenerated = service.finish(service.post(f"{base}/questions/{second}/regenerate"))
    assert regenerated["questions"] != exam["questions"][1:2]
    service.call("DELETE", f"{base}/questions/{second}")
    answers = {first: "c", essay: "不知道"}
    grading = service.finish(service.post(f"{base}/submissions", answers=answers))
    totals = [grading[name] for name in ("total_score", "total_max_score", "score_rate")]
    assert totals == [2, 12, 16.7]
    service.call("PUT", f"/gradings/{grading['grading_id']}/marks/1", json={"score": 1})
    stored = service.get(f"/gradings/{grading['grading_id']}")
    assert (stored["total_score"], stored["provisional"]) == (3, False)
    smart = envelope(
        send(service, "POST /exam/generate-smart", json={"collection": "hr"}),
        2020,
        "AI 智能出题任务已启动",
    )
    assert service.finish(smart["data"])["ai_analysis"].keys() == {
        "summary",
        "knowledge_points",
        "question_types",
        "reason",
    }


def test_an_exam_waits_for_a_file_just_dropped_and_flags_a_changed_source(service):
    (file := service.documents / "hr/new.txt").write_text("Receipts must be kept for 7 years.")
    exam = service.finish(
        service.post("/exam/generate", file_path="hr/new.txt", question_types={"fill_blank": 1})
    )
    assert not service.get(f"/exams/{exam['exam_id']}")["questions"][0]["source_changed"]
    file.write_text("Receipts must be kept for 9 years.")
    eventually(lambda: service.get(f"/exams/{exam['exam_id']}")["questions"][0]["source_changed"])


def test_list_and_stats(service):
    service.settle()
    listed = service.get("/tasks", type="sync", status="completed", limit=1)
    stats = service.get("/tasks/stats")
    assert len(listed["tasks"]) == 1 and listed["tasks"][0].keys() >= TASK_FIELDS
    assert stats["total"] == sum(stats["by_status"].values()) == sum(stats["by_type"].values())


def test_the_set_up_routes_of_the_chat_protocol(service):
    assert service.post("/auth/login", username="admin", password="admin")["token"]
    base = service.call(
        "POST",
        "/knowledge-base",
        json={"name": "产品库", "collectionName": "products", "embeddingModel": None},
    )
    doc = service.call(
        "POST",
        f"/knowledge-base/{base}/docs/upload",
        files={"file": ("FAQ_001.md", "Kettles boil.")},
    )
    assert service.post(f"/knowledge-base/docs/{doc['id']}/chunk") is None
    eventually(
        lambda: service.get(f"/knowledge-base/{base}/docs")["records"][0]["status"] == "success"
    )
    assert "产品库" in [
        each["name"] for each in service.get("/knowledge-base", current=1, size=50)["records"]
    ]
    root = service.post("/intent-tree", intentCode="产品", name="产品", level=0)
    leaf = service.call(
        "POST",
        "/intent-tree",
        json={
            "intentCode": "k",
            "name": "Kettles",
            "parentCode": "产品",
            "kbId": base,
            "topK": None,
        },
    )
    service.call("PUT", f"/intent-tree/{leaf}", json={"examples": ["Do kettles boil?", "no"]})
    found = service.get("/rag/eval", question="Do kettles boil?")
    assert (found["retrievedDocIds"][0], found["intentLeafIds"]) == ("FAQ_001", ["k"])
    with pytest.raises(Refused, match="ancestor"):
        service.call("PUT", f"/intent-tree/{root}", json={"parentCode": "k"})
    exported = service.raw("GET", "/intent-tree/export").content
    service.call("DELETE", f"/intent-tree/{root}")
    assert service.call("POST", "/intent-tree/import", content=exported) == 2
    assert service.get("/intent-tree/trees")[0]["children"][0]["examples"] == [
        "Do kettles boil?",
        "no",
    ]
    service.call("DELETE", f"/knowledge-base/docs/{doc['id']}")
    service.call("DELETE", f"/knowledge-base/{base}")


TYPES = {"question_types": {"true_false": 1}}


@pytest.mark.parametrize(
    ("request_", "options", "statuses", "cause"),
    [
        ("POST /search", {"data": "{broken"}, (400, 4000), "JSON"),
        ("POST /search", {"json": [1]}, (400, 4000), "object"),
        ("POST /search", {"json": {"query": "a", "top_k": "many"}}, (400, 4000), "top_k"),
        ("POST /search", {"json": {"query": "a" * 2001}}, (400, 4000), "2000"),
        ("POST /search", {"json": {"query": "a", "collections": []}}, (400, 4006), "empty"),
        ("POST /search", {"json": {"query": "a", "collections": ["nope"]}}, (404, 4011), "nope"),
        ("POST /search", {"data": b" " * (33 << 20)}, (413, 4008), "32 MB"),
        ("GET /rag/v3/chat", {}, (400, 4000), "question"),
        ("GET /rag/eval?question=%FF", {}, (400, 4000), "UTF-8"),
        ("GET /tasks/nope", {}, (404, 4003), "nope"),
        ("GET /tasks/nope/progress", {}, (404, 4003), "nope"),
        ("GET /nowhere", {}, (404, 4003), "nowhere"),
        ("GET /documents/hr/..%2F..%2Fstate%2Fragq.sqlite3", {}, (404, 4010), "no document"),
        ("POST /collections/nope/reindex", {}, (404, 4011), "nope"),
        ("POST /documents/upload", {"data": {"collection": "hr"}}, (400, 4004), "No file"),
        ("POST /documents/upload", {"files": {"file": ("a.exe", "x")}}, (400, 4007), ".exe"),
        (
            "POST /documents/upload",
            {"files": {"file": ("a.txt", "x")}, "data": {"collection": "../x"}},
            (400, 4000),
            "slashes",
        ),
        (
            "POST /documents/batch-upload",
            {"files": [("files", (f"{n}.txt", "x")) for n in range(501)]},
            (413, 4008),
            "500",
        ),
        ("POST /exam/generate", {"json": TYPES}, (400, 4006), "file_path"),
        ("POST /exam/generate", {"json": TYPES | {"file_path": "nope.md"}}, (404, 4010), "nope.md"),
        (
            "POST /exam/generate",
            {"json": {"collection": "hr", "question_types": {"essay": 1}}},
            (400, 4000),
            "single_choice",
        ),
        ("POST /exam/grade", {"json": {"answers": [{"question_id": "nope"}]}}, (404, 4003), "nope"),
        (
            "POST /exam/grade",
            {"json": {"answers": [written_answer("x" * 20_001)]}},
            (400, 4000),
            "20000",
        ),
    ],
)
def test_bad_input_gets_the_envelope_with_the_cause(service, request_, options, statuses, cause):
    response = send(service, request_, **options)
    body = response.json()
    assert (response.status_code, body["status_code"], body["success"]) == (*statuses, False)
    assert cause in body["message"]


@pytest.mark.parametrize(("length", "expected"), [(10**10, b"TOO_LARGE"), (10**4, None)])
def test_an_oversized_upload_is_refused_unread_and_an_abandoned_one_leaves_nothing(
    service, length, expected
):
    head = (
        f"POST /documents/upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", service.http.base_url.port)) as connection:
        connection.sendall(
            f'{head}--b\r\nContent-Disposition: form-data; name="file"; filename="half.txt"\r\n\r\nHalf'.encode()
        )
        assert not expected or expected in connection.makefile("rb").read()
    service.settle()
    assert not list(service.documents.rglob("half*"))
