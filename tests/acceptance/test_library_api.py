"""Browsing, viewing and changing the library, and the history of conversations, over HTTP."""

import json
import re

import pytest

from ragq.errors import RagqError
from tests.support.files import pdf, prose
from tests.support.office import run, word
from tests.support.service import eventually


@pytest.fixture
def service(shared_service):
    return shared_service


def upload(service, files, **fields):
    parts = [("files", each) for each in files.items()]
    reply = service.call("POST", "/documents/batch-upload", files=parts, data=fields)
    if "task_id" in reply:
        service.ended(reply)
    return reply["results"]


def names(service, **query):
    shelf = service.get("/library", **query)
    return [f"{each['name']}/" for each in shelf["folders"]] + [
        each["filename"] for each in shelf["documents"]
    ]


def marked(view):
    return re.findall("<mark>(.*?)</mark>", "".join(chunk["html"] for chunk in view["chunks"]))


def test_folders_are_browsed_searched_paged_and_deleted(service):
    upload(service, {"b.txt": "Bee.", "Fee 報銷.txt": "Fees.", "bad.pdf": "no"}, collection="仓库")
    upload(service, {"c.txt": "Sea."}, collection="仓库", folder="a/deep")
    upload(service, {"d.txt": "Dee."}, collection="仓库", folder="a-b")

    assert "仓库/" in names(service)
    assert names(service, folder="仓库") == ["a/", "a-b/", "b.txt", "bad.pdf", "Fee 報銷.txt"]
    assert names(service, folder="仓库", limit=2, offset=1) == ["a-b/", "b.txt"]
    assert names(service, folder="仓库/a") == ["deep/"]
    assert names(service, q="报销 fee") == ["Fee 報銷.txt"]
    assert names(service, folder="仓库", q=".txt", newest_first=True)[:2] == ["d.txt", "c.txt"]
    assert names(service, folder="仓库", status="failed") == ["bad.pdf"]
    assert service.get("/library", folder="仓库")["by_status"] == {"ready": 4, "failed": 1}

    assert service.post("/library/delete", paths=["仓库/a", "仓库/b.txt"])["count"] == 2
    assert names(service, folder="仓库") == ["a-b/", "bad.pdf", "Fee 報銷.txt"]
    assert [item["path"] for item in service.get("/trash", q="deep")] == ["仓库/a/deep/c.txt"]
    with pytest.raises(RagqError):
        service.post("/library/delete", paths=[""])


@pytest.mark.parametrize(
    ("folder", "named"),
    [
        ("..", ".."),
        ("a/../..", ".."),
        (".git", ".git"),
        ("link", "link"),
        ("link/in", "link"),
        ("file.txt", "file.txt"),
    ],
)
def test_an_upload_stays_inside_its_collection(service, tmp_path, folder, named):
    upload(service, {"file.txt": "A file."}, collection="fenced")
    link = service.documents / "fenced/link"
    link.unlink(missing_ok=True)
    link.symlink_to(tmp_path)
    with pytest.raises(RagqError, match=re.escape(named)):
        upload(service, {"x.txt": "x"}, collection="fenced", folder=folder)
    assert not list(tmp_path.iterdir())


def test_replacing_can_be_refused_and_a_failed_replacement_is_reported(service):
    def replace(content, **fields):
        (outcome,) = upload(service, {"rules.pdf": content}, collection="swap", **fields)
        eventually(lambda: not service.is_busy())
        return outcome, service.get("/library", paths="swap/rules.pdf")["documents"][0]

    replace(pdf("The first rule."))
    outcome, _ = replace(pdf("The second rule."), replace=False)
    assert outcome["reason"] == "upload_would_replace" and service.finds("first rule")

    _, document = replace(b"not a PDF")
    assert document["status"] == "ready" and "PDF" in document["failed_replacement"]
    assert names(service, folder="swap", status="failed") == ["rules.pdf"]
    assert "to replace it could not be read" in service.cli("list", "-c", "swap").stdout
    service.post("/library/dismiss", paths="swap/rules.pdf")
    assert names(service, folder="swap", status="failed") == []

    assert replace(b"not a PDF")[1]["failed_replacement"]
    assert "failed_replacement" not in replace(pdf("The third rule."))[1]


def test_a_cited_passage_is_marked_even_after_an_edit_above_it(service):
    fact = "The zeppelin hangar closes at noon."
    sections = [f"# Part {number}\n\n{prose(number, 1)}" for number in range(12)]
    text = "\n\n".join([*sections, f"# Hangar\n\nWear a helmet. {fact}"])
    service.add("long.md", text, "view")
    hit = service.search("zeppelin hangar", collection="view")[0]
    place = {"path": hit["path"], "chunk_id": hit["chunk_id"], "limit": 5}

    assert marked(service.post("/library/view", **place)) == ["Wear a helmet. ", fact]
    assert marked(service.post("/library/view", **place, offset=0)) == []

    service.add("long.md", f"# New\n\nA preface.\n\n{text}", "view")
    view = service.post("/library/view", **place, excerpt=fact)
    assert marked(view) == [fact] and view["offset"] == 10

    service.add("long.md", text.replace("noon", "six"), "view")
    assert not service.post("/library/view", **place, excerpt=fact)["is_found"]


FACT = "The gondola is greased every nine weeks."
FORMATS = {
    "txt": f"Visitors sign in.\n\n{FACT}",
    "html": f"<h1>Upkeep</h1><ul><li>Visitors sign in.</li><li>{FACT}</li></ul>",
    "csv": f"Part,Upkeep\nDoor,It is oiled.\nGondola,{FACT}",
    "eml": f"Subject: Upkeep\nFrom: a@example.test\n\n{FACT}",
    "pdf": pdf("Visitors sign in.", FACT),
    "docx": word(run("Visitors sign in."), run(FACT)),
}


@pytest.mark.parametrize("extension", FORMATS)
def test_an_answers_source_is_marked_in_its_document(service, extension):
    service.add(f"upkeep.{extension}", FORMATS[extension], "formats")
    path = f"formats/upkeep.{extension}"
    question = {"question": "How often is the gondola greased?", "paths": [path]}
    events = service.raw("POST", "/rag/v3/chat", json=question).text
    source = json.loads(re.search("event: finish\ndata: (.*)", events)[1])["sources"][0]
    place = {"path": path, "chunk_id": source["chunkId"], "excerpt": source["excerpt"]}
    assert FACT in "".join(marked(service.post("/library/view", **place)))


def test_conversations_keep_their_scope_and_are_searched_and_renamed(service):
    def titles(words):
        return [each["title"] for each in service.get("/conversations", q=words)["conversations"]]

    service.add("pump.txt", "The pump is oiled every ninety days.", "plant")
    question = {"question": "How often is the pump oiled?", "paths": ["plant/pump.txt"]}
    reply = service.raw("POST", "/rag/v3/chat", json=question | {"conversationId": "c1"})
    assert "event: finish" in reply.text and "html" not in reply.text
    service.call("PUT", "/conversations/c1", json={"title": " Upkeep "})

    (turn,) = service.get("/conversations/c1")["messages"]
    assert turn["scope"]["paths"] == ["plant/pump.txt"] and 'data-source="1"' in turn["html"]
    assert titles("upkeep OFTEN ninety") == ["Upkeep"]
    assert titles("pump zebra") == titles("%") == titles("excerpt") == []
