"""Other people's clients: OpenAI's and the front ends built on it, browsers, ragent's and MCP's."""

import asyncio
import sys

import numpy as np
import openai
import pytest
import requests
from mcp import Client as McpClient
from mcp import StdioServerParameters

from tests.support.double import OllamaDouble
from tests.support.files import CHINESE, ENGLISH, prose
from tests.support.service import Service
from tests.support.sitting import PASSWORD

KEY, SITE = "master", "https://chat.example"
QUESTION = "How long is probation?"
TRANSCRIPT = f"<history>\nUSER: {QUESTION}\nASSISTANT: Six months. [1]\n</history>"
LONG_DOCUMENT = "# Log\n\n" + prose(3, 60)


class CountingDouble(OllamaDouble):
    """Each piece of its reply is one token, and it stops at the request's limit."""

    def frames(self, request):
        *pieces, last = super().frames(request)
        kept = pieces[: request["options"]["num_predict"]]
        reason = "length" if len(kept) < len(pieces) else "stop"
        return [*kept, last | {"eval_count": len(kept), "done_reason": reason}]


@pytest.fixture(scope="module")
def running(tmp_path_factory, embedder):
    double = CountingDouble()
    settings = double.settings | {"api_key": KEY, "allowed_origins": SITE + "/"}
    with Service(tmp_path_factory.mktemp("data"), **settings) as service:
        service.add("handbook.md", ENGLISH, "hr")
        service.add("手册.md", CHINESE, "hr")
        service.add("log #1.md", LONG_DOCUMENT, "docs")
        yield service, double
        assert "Traceback" not in service.log.read_text()
    double.stop()


@pytest.fixture
def double(running):
    running[1].reset()
    running[1].reply = lambda prompt: ["Six ", "months."]
    return running[1]


@pytest.fixture
def service(running, double):
    return running[0]


@pytest.fixture
def client(service):
    return openai.OpenAI(base_url=f"{service.url}/v1", api_key=KEY, max_retries=0)


def complete(client, *turns, system=None, **options):
    roles = ("user", "assistant")
    messages = [{"role": roles[n % 2], "content": text} for n, text in enumerate(turns)]
    lead = [{"role": "system", "content": system}] if system else []
    return client.chat.completions.create(model="hr", messages=lead + messages, **options)


@pytest.mark.parametrize("limit", ["max_tokens", "max_completion_tokens"])
def test_a_cut_is_reported_as_length(client, limit):
    assert complete(client, QUESTION, **{limit: 2}).choices[0].finish_reason == "stop"
    cut = complete(client, QUESTION, **{limit: 1})
    assert (cut.choices[0].finish_reason, cut.usage.completion_tokens) == ("length", 1)
    *_, last = complete(client, QUESTION, stream=True, **{limit: 1})
    assert last.choices[0].finish_reason == "length"


def test_a_stream_ends_with_its_usage_when_asked(client):
    whole = complete(client, QUESTION)
    *chunks, last = complete(client, QUESTION, stream=True, stream_options={"include_usage": True})
    assert (last.choices, last.usage) == ([], whole.usage) and last.usage.completion_tokens == 2
    text = "".join(each.choices[0].delta.content for each in chunks)
    assert text == whole.choices[0].message.content == "Six months. [1]\n\n[1] hr/handbook.md"
    assert chunks[-1].sources == whole.sources != []


@pytest.mark.parametrize("shape", ["Hi,\n{question}\n\n{pasted}", "{pasted}\n\n{question}\nThanks"])
def test_a_long_message_is_searched_by_its_question_and_read_whole(client, double, shape):
    pasted = prose(1, 40)[:4000]
    reply = complete(client, shape.format(question=QUESTION, pasted=pasted))
    assert reply.choices[0].message.content == "Six months. [1]\n\n[1] hr/handbook.md"
    assert len(pasted) == 4000 and pasted in double.prompts[-1]


def test_a_message_beyond_the_window_says_that_it_was_read_in_part(client, double):
    reply = complete(client, "记录如下。" * 100_000 + "\n试用期是多久？")
    assert "只读了开头和结尾" in reply.choices[0].message.content
    assert reply.sources[0]["path"] == "hr/手册.md" and len(double.prompts[-1]) < 3000


@pytest.mark.parametrize(
    ("turns", "options"),
    [
        (
            [f'## Job\nMake up a catchy heading for this chat, as {{"title": ""}}.\n{TRANSCRIPT}'],
            {},
        ),
        ([f"Sort the dialogue into two or three themes, and give them as tags.\n{TRANSCRIPT}"], {}),
        ([f"Think of four things that the user may want to ask next.\n{TRANSCRIPT}"], {}),
        ([f"Going by the chat history, suggest some search queries.\nUSER: {QUESTION}"], {}),
        ([QUESTION, "Six months.", "Name this conversation in five words or fewer."], {}),
        (["user: 试用期多久\nassistant: 六个月"], {"system": "请为这段会话拟一个十字以内的标题。"}),
    ],
)
def test_a_front_ends_chore_goes_to_the_model_unsearched(client, double, turns, options):
    double.reply = lambda prompt: '{"title": "Probation"}'
    reply = complete(client, *turns, **options)
    assert (reply.choices[0].message.content, reply.sources) == ('{"title": "Probation"}', [])
    assert double.prompts[-1] == turns[-1]


@pytest.mark.parametrize(
    ("turns", "options"),
    [
        (["Hello", "Hello.", "Give me a few words on how long probation is."], {}),
        ([f"User: jsmith\nTeam: Stores\n{QUESTION}"], {}),
        ([f"Was the chatbot right about how long probation is?\n{TRANSCRIPT}"], {}),
        ([f"A talk between a human and a chatty AI follows.\nHuman: {QUESTION}\nAI:"], {}),
        ([f"Given the conversation below, answer the user's last message.\nUser: {QUESTION}"], {}),
        ([f"Previous conversation:\nuser: Hi\nassistant: Hi.\n{QUESTION}"], {}),
        (["Hi", "Hi.", QUESTION], {"system": "Suggest follow-up questions for the conversation."}),
    ],
)
def test_a_question_that_looks_like_a_chore_is_searched(client, turns, options):
    assert complete(client, *turns, **options).sources[0]["path"] == "hr/handbook.md"


def test_a_chore_that_is_too_long_is_not_cut_and_frees_its_slot(client, double):
    double.fault = "too long"
    for _ in range(10):
        with pytest.raises(openai.BadRequestError, match="too long"):
            complete(client, f"Give this chat a title.\n{TRANSCRIPT}")


def test_embeddings_in_both_encodings(client, embedder):
    texts = ["How long is probation?", "试用期", " ", prose(2, 10)]
    for options in ({}, {"encoding_format": "float"}):  # The client's own default is base64.
        made = client.embeddings.create(model="hr", input=texts, **options)
        assert np.allclose([each.embedding for each in made.data], embedder.queries(texts))
    assert len(client.embeddings.create(model="ragq", input="one", dimensions=384).data) == 1


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"model": "text-embedding-3-small"}, 404, "text-embedding-3-small"),
        ({"input": [[9906, 1917]]}, 400, "token ids"),
        ({"input": [""]}, 400, "input"),
        ({"dimensions": 256}, 400, "384"),
        ({"input": ["x" * 1000] * 201}, 413, "batches"),
    ],
)
def test_embeddings_that_cannot_be_given(client, fields, status, words):
    with pytest.raises(openai.APIStatusError, match=words) as refusal:
        client.embeddings.create(**{"model": "ragq", "input": "one"} | fields)
    assert refusal.value.status_code == status


def test_only_an_allowed_site_may_read_replies_and_it_needs_a_key(service):
    def send(method, origin, **headers):
        return requests.request(
            method, f"{service.url}/v1/models", headers={"Origin": origin} | headers
        )

    asking = {"Access-Control-Request-Headers": "authorization,x-stainless-os"}
    preflight = send("OPTIONS", SITE, **asking)
    assert preflight.ok and "x-stainless-os" in preflight.headers["Access-Control-Allow-Headers"]
    keyless, with_key = send("GET", SITE), send("GET", SITE, Authorization=KEY)
    assert (keyless.status_code, with_key.status_code) == (401, 200)
    for response in (preflight, keyless, with_key):
        assert response.headers["Access-Control-Allow-Origin"] == SITE
    for method in ("OPTIONS", "GET"):
        other = send(method, SITE + ".other.example", Authorization=KEY)
        assert "Access-Control-Allow-Origin" not in other.headers


def test_a_ragent_client_logs_in_reads_a_document_and_logs_out(service):
    service.post("/people", username="li", password=PASSWORD)
    token = service.post("/auth/login", username="li", password=PASSWORD)["token"]

    def send(method, path):
        return requests.request(method, service.url + path, headers={"Authorization": token}).json()

    me = {"userId": "li", "username": "li", "role": "reader", "avatar": None}
    assert send("GET", "/user/me")["data"] == me
    page = send("GET", "/knowledge-base/hr/docs?pageNo=2&pageSize=1")["data"]
    assert (page["current"], page["pages"], len(page["records"])) == (2, 2, 1)
    (listed,) = send("GET", "/knowledge-base/docs/docs")["data"]["records"]
    assert send("GET", f"/knowledge-base/docs/{listed['id']}")["data"] == listed
    assert (listed["status"], listed["docName"]) == ("success", "log #1.md")
    assert send("POST", "/auth/logout")["code"] == "0"
    assert send("GET", "/user/me")["status_code"] == 4001


def test_an_agent_lists_collections_and_reads_the_document_of_a_hit(service):
    async def use():
        arguments = ["-m", "ragq", "mcp", "--url", service.url]
        env = {"RAGQ_API_KEY": KEY, "PYTHONPATH": ":".join(sys.path)}
        server = StdioServerParameters(command=sys.executable, args=arguments, env=env)
        async with McpClient(server) as agent:

            async def call(tool, **fields):
                return (await agent.call_tool(tool, fields)).structured_content

            listed = (await call("list_collections"))["collections"]
            assert {"docs": 1, "hr": 2}.items() <= {
                c["name"]: c["document_count"] for c in listed
            }.items()
            path = (await call("search", query="log", collections=["docs"]))["results"][0]["path"]
            count = (await call("read_document", path=path))["parts"]
            for fields in ({"path": path, "part": count + 1}, {"path": "hr/none.md"}):
                assert (await agent.call_tool("read_document", fields)).is_error
            return [await call("read_document", path=path, part=n + 1) for n in range(count)]

    parts = asyncio.run(use())
    assert len(parts) > 1
    texts = [part["text"].removeprefix("# Log") for part in parts]
    assert " ".join(texts).split() == LONG_DOCUMENT.removeprefix("# Log").split()
