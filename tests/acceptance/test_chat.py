"""Chat and the interfaces built on it, against a scripted Ollama."""

import asyncio
import json
import sqlite3
import sys
import time
from contextlib import closing
from itertools import repeat

import openai
import pytest
import requests
from mcp import Client as McpClient
from mcp import StdioServerParameters

from tests.support.double import OllamaDouble
from tests.support.files import CHINESE, ENGLISH, SAMPLE, written_answer
from tests.support.service import NO_OLLAMA, Service, eventually, ragq

QUESTION = "How long is probation?"


@pytest.fixture(scope="module")
def running(tmp_path_factory, embedder):
    double = OllamaDouble()
    proxy = dict.fromkeys(("HTTP_PROXY", "http_proxy", "ALL_PROXY"), NO_OLLAMA)
    with Service(
        tmp_path_factory.mktemp("data"), proxy, **double.settings, max_chats=2, max_streams=4
    ) as service:
        service.add("staff-handbook.md", ENGLISH, "sample")
        service.add("员工手册.md", CHINESE, "sample")
        yield service, double
    double.stop()


@pytest.fixture
def double(running):
    running[1].reset()
    running[1].reply = lambda prompt: ["Six ", "months."]
    return running[1]


@pytest.fixture
def service(running, double):
    return running[0]


def chat(service, question=QUESTION, **query):
    return service.events("GET", "/rag/v3/chat", params={"question": question, **query})


def names(events):
    return list(dict.fromkeys(name for name, _ in events))


def test_the_protocol_and_a_proxy_that_is_ignored(service, double):
    double.reply = lambda prompt: ["10", "天。"]
    response = requests.get(f"{service.url}/rag/v3/chat", params={"question": "病假有几天？"})
    assert response.headers["Transfer-Encoding"] == "chunked" and response.content.isascii()
    assert response.text.endswith("event: done\ndata: [DONE]\n\n")
    events = list(chat(service, "病假有几天？"))
    assert names(events) == ["meta", "evidence", "message", "finish", "done"]
    assert events[1][1]["sources"][0] == events[-2][1]["sources"][0]
    assert "".join(data["delta"] for name, data in events if name == "message") == "10天。 [1]"
    finish = events[-2][1]
    assert (finish["mode"], finish["messageStatus"], finish["sources"][0]["docId"]) == (
        "model",
        "NORMAL",
        "员工手册",
    )


@pytest.mark.parametrize(
    "question", [QUESTION, "病假有几天？婚假呢？", "Who painted the Mona Lisa?"]
)
def test_chat_and_the_bypass_rank_the_same_chunks(service, question):
    assert (
        service.ask(question)["chunkIds"]
        == service.get("/rag/eval", question=question)["retrievedChunkIds"]
        != []
    )


def test_conversations_feedback_and_traces(service, double):
    first = service.ask("病假有几天？")
    second = service.ask("那婚假呢？", conversationId=first["conversationId"])
    assert "13天" in double.prompts[-1]
    service.post(f"/conversations/messages/{second['messageId']}/feedback", vote=-1)
    assert [
        each["vote"]
        for each in service.get(f"/conversations/{first['conversationId']}")["messages"]
    ] == [0, -1]
    trace = service.get(f"/conversations/messages/{second['messageId']}/trace")
    assert (
        trace["promptTokens"]
        and trace["parts"][0]["candidates"]
        and "retrieval" in trace["milliseconds"]
    )
    assert trace["prompt"] == double.requests[-1]["messages"]
    with closing(sqlite3.connect(next(service.data.glob("state/*.sqlite3")))) as database:
        stored = [json.loads(text) for (text,) in database.execute("SELECT trace FROM message")]
    assert stored and "13天" not in str(stored)


def test_the_evidence_comes_before_the_model_has_read_it(service, double):
    double.fault = "hang"
    events = chat(service)
    (_, _), (name, data) = next(events), next(events)
    assert name == "evidence" and "6 months" in data["sources"][0]["excerpt"]
    double.fault = None
    assert "finish" in names(events)


def test_stop_hang_up_and_overload(service, double):
    double.reply, double.delay = lambda prompt: repeat("word "), 0.02
    stopped, abandoned = chat(service), chat(service)
    task_id = next(stopped)[1]["taskId"]
    for events in (stopped, abandoned):
        next(name for name, _ in events if name == "message")
    assert names(chat(service)) == ["meta", "reject", "done"]
    service.post(f"/rag/v3/stop?taskId={task_id}")
    assert names(stopped)[-2:] == ["cancel", "done"]
    abandoned.close()
    eventually(lambda: double.hang_ups == 2)


def test_a_model_that_dies_in_mid_answer_gives_an_error(service, double):
    double.fault = "die"
    assert names(chat(service)) == ["meta", "evidence", "message", "error", "done"]


def test_chat_and_objective_grading_pass_a_long_model_task(service, double):
    double.delay = 0.1
    double.reply = lambda prompt: ["word "] * 10 if "Sources:" in prompt else "No idea."
    exam = service.post(
        "/exam/generate", collection="sample", question_types={"single_choice": 40}, difficulty=4
    )
    eventually(lambda: len(double.requests) > 2)
    objective = {
        "question_type": "true_false",
        "question_content": {"answer": True},
        "student_answer": "对",
    }
    assert service.finish(service.post("/exam/grade", answers=[objective]))["score_rate"] == 100
    events = chat(service)
    next(name for name, _ in events if name == "message")
    during = len(double.requests)
    for _ in range(6):
        next(events)
    assert len(double.requests) <= during + 1
    assert "finish" in names(events) and service.task(exam)["status"] == "running"
    service.finish(service.post("/exam/grade", answers=[written_answer("Seven years.")]))
    assert service.post(f"/tasks/{exam['task_id']}/cancel")["status"] == "failed"
    time.sleep(0.5)


def test_streams_are_limited(service, double):
    double.fault = "hang"
    started = service.post(
        "/exam/generate", collection="sample", question_types={"single_choice": 1}, difficulty=4
    )
    follow = [
        requests.get(f"{service.url}/tasks/{started['task_id']}/progress", stream=True)
        for _ in range(5)
    ]
    double.fault = None
    assert [each.status_code for each in follow] == [200] * 4 + [429]
    assert all(b"completed" in each.content for each in follow[:4])


def test_the_openai_client(service):
    client = openai.OpenAI(base_url=f"{service.url}/v1", api_key="unused")
    assert {"ragq", "sample"} <= {model.id for model in client.models.list()}
    request = {"model": "sample", "messages": [{"role": "user", "content": QUESTION}]}
    whole = client.chat.completions.create(**request).choices[0].message.content
    assert whole == "Six months. [1]\n\n[1] sample/staff-handbook.md"
    assert (
        "".join(
            each.choices[0].delta.content
            for each in client.chat.completions.create(**request, stream=True)
        )
        == whole
    )
    with pytest.raises(openai.NotFoundError, match="nope"):
        client.chat.completions.create(**request | {"model": "nope"})


def test_the_mcp_client(service):
    async def use():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "ragq", "mcp", "--url", service.url]
        )
        async with McpClient(server) as client:
            calls = [
                ("search", {"query": "probation"}),
                ("ask", {"question": QUESTION}),
                ("ask", {"question": "x", "collections": ["nope"]}),
            ]
            return [await client.call_tool(*call) for call in calls]

    found, answer, refused = asyncio.run(use())
    assert found.structured_content["results"][0]["path"] == "sample/staff-handbook.md"
    assert answer.structured_content["answer"] == "Six months. [1]"
    assert refused.is_error and "nope" in refused.content[0].text


def test_the_command_line(service, double, tmp_path):
    def run(*arguments):
        done = service.cli(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    (tmp_path / "note.txt").write_text("Pelicans \x1b[31mnest here. " + "So do gulls. " * 30)
    assert run("add", tmp_path / "note.txt", "-c", "notes")["errors"] == []
    assert (
        "\x1b" not in (shown := service.cli("search", "pelicans").stdout)
        and "notes/note.txt" in shown
    )
    assert "staff-handbook.md" in service.cli("ask", QUESTION).stdout
    assert "batch_upload" in service.cli("tasks").stdout
    exam = run("exam", "generate", "staff-handbook.md", "-t", "true_false=2")
    (tmp_path / "class.csv").write_bytes("姓名,1,2\n甲,对,对\n乙,错,错\n".encode("gbk"))
    grading = run("grade", "sheet", exam["exam_id"], tmp_path / "class.csv")
    assert [each["score"] for each in grading["students"]] == [2, 2]
    assert run("grade", "override", grading["grading_id"], 0, 1)["score"] == 1
    run("exam", "export", exam["exam_id"], tmp_path / "quiz.xml")
    assert (tmp_path / "quiz.xml").read_text().count("truefalse") == 2
    assert service.cli("tasks", "show", "nope").returncode == 1
    assert ragq("search", "x", url=NO_OLLAMA).returncode == 3
    assert "is ready" in ragq("models", "pull", **double.settings).stdout
    assert 'ragq_up{part="indexer"} 1.0' in service.raw("GET", "/metrics").text


def test_evaluation_by_command_and_as_a_task(service, tmp_path):
    service.cli("intents", "import", SAMPLE / "intents.yaml")
    done = service.cli(
        "eval",
        "run",
        SAMPLE / "evaluation.jsonl",
        "--out",
        tmp_path / "a",
        "--password",
        "x",
        "--json",
    )
    scores = json.loads(done.stdout)
    assert scores["warnings"] == [] and scores == json.loads(
        (tmp_path / "a/scores.json").read_text()
    )
    assert (
        scores["overall"]["hit@5"] == 1
        and scores["overall"]["intent_top1"] > 0.7
        and scores["overall"]["drift_rate"] == 0
    )
    started = service.call(
        "POST",
        "/eval/upload",
        files={"file": ("set.jsonl", (SAMPLE / "evaluation.jsonl").read_bytes())},
    )
    assert service.finish(started)["overall"]["ndcg@10"] == scores["overall"]["ndcg@10"]
    assert "hit@5" in service.raw("GET", f"/eval/runs/{started['task_id']}/report").text
    service.cli(
        "eval",
        "run",
        SAMPLE / "evaluation.jsonl",
        "--out",
        tmp_path / "b",
        "-c",
        "public_kb",
        "--no-answers",
    )
    assert [ragq("eval", "compare", tmp_path / "a", tmp_path / x).returncode for x in "ab"] == [
        0,
        1,
    ]
    assert "missing" in json.loads((tmp_path / "b/scores.json").read_text())["warnings"][0]
    service.cli("eval", "make", "--out", tmp_path / "made.jsonl", "--count", 3)
    assert [
        json.loads(line)["origin"] for line in (tmp_path / "made.jsonl").read_text().splitlines()
    ] == ["model-made"] * 3
