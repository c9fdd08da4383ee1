"""The evaluation runner against another server, whose streams misbehave."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from ragq.client import Client
from ragq.pipelines.evaluation import runner
from ragq.pipelines.evaluation.records import read_records
from ragq.pipelines.evaluation.sets import Query
from ragq.pipelines.evaluation.targets import HttpTarget

SAID = (
    'event: message\r\ndata: {"type":"think","delta":"嗯"}\r\n\r\n'
    'event:message\ndata:{"type":"response","delta":"年假五天"}\n\n'
)
DONE = "event: done\ndata: [DONE]\n\n"
STREAMS = {
    "success": SAID + 'event: finish\ndata: {"chunkIds": [1]}\n\n' + DONE,
    "drifts": SAID + 'event: finish\ndata: {"chunkIds": [2]}\n\n' + DONE,
    "reject": 'event: reject\ndata: {"type":"response","delta":"忙"}\n\n' + DONE,
    "error": SAID + 'event: error\ndata: {"message":"boom"}\n\n' + DONE,
    "dropped": SAID,
}
REPLIES = {
    "/rag/eval": {
        "retrievedDocIds": ["a"],
        "retrievedChunkIds": [1],
        "retrievedContextDocIds": [None],
        "mcpContext": None,
    },
    "/knowledge-base": {"records": [{"id": "1"}], "total": 1},
    "/knowledge-base/1/docs": {"records": [{"docName": "a.md"}, {"docName": "a.pdf"}], "total": 2},
    "/intent-tree/trees": [{"children": [{"examples": ["Success!"]}]}],
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        url = urlsplit(self.path)
        question = parse_qs(url.query).get("question", [""])[0]
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header(
            "Content-Type", "application/json" if url.path in REPLIES else "text/event-stream"
        )
        self.end_headers()
        if url.path not in REPLIES:
            self.server.asked.append(question)
        body = (
            json.dumps({"code": "0", "data": REPLIES[url.path]})
            if url.path in REPLIES
            else STREAMS[question]
        )
        for byte in body.encode():  # every event and every character is split across reads
            self.wfile.write(b"1\r\n%c\r\n" % byte)
            time.sleep(0.0002)
        self.close_connection = body == SAID
        self.wfile.write(b"" if self.close_connection else b"0\r\n\r\n")

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.asked = []
        threading.Thread(target=made.serve_forever, args=[0.02], daemon=True).start()
        yield made
        made.shutdown()


def test_every_ending_is_recorded_and_counted_and_a_run_resumes(server, tmp_path):
    target = HttpTarget(Client(f"http://127.0.0.1:{server.server_port}"))
    queries = [Query(query_id=name, query=name, expected_doc_ids=["a", "gone"]) for name in STREAMS]
    scores = runner.run(target, queries, tmp_path, answers=True)
    records = read_records(tmp_path)
    assert [each.final_status for each in records.values()] == [
        "success",
        "success",
        "reject",
        "error",
        "dropped",
    ]
    assert (records["success"].answer, records["success"].drift, records["drifts"].drift) == (
        "年假五天",
        False,
        True,
    )
    assert (
        0 < records["success"].ttft_ms < records["success"].total_ms
        and records["error"].error == "boom"
    )
    assert (scores.overall["queries"], scores.overall["failed"], scores.overall["recall@5"]) == (
        5,
        3,
        0.5,
    )
    warnings = " ".join(scores.warnings)
    assert all(
        each in warnings
        for each in ("missing (1): gone", "ambiguous (1): a", "intent examples", "Drift")
    )
    with open(tmp_path / "records.jsonl", "a") as file:
        file.write('{"query_id": "cut sh')
    runner.run(target, queries, tmp_path, answers=True)
    assert server.asked[5:] == ["reject", "error", "dropped"]
