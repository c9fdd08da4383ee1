"""A backup in each stored format opens whole. The archives beside this file never change."""

from pathlib import Path

import pytest

from ragq.client import Client
from tests.support.service import Service, ragq
from tests.support.sitting import PASSWORD

pytestmark = pytest.mark.usefixtures("embedder")


def restored(name, data):
    assert ragq("restore", Path(__file__).with_name(name), "--data", data).returncode == 0
    return Service(data, api_key="k")


def test_the_first_stored_format_opens_whole(tmp_path):
    with restored("format-1.tar.gz", tmp_path) as service:
        service.settle()
        assert service.finds("Receipts") == ["hr/rules.md"]

        (exam,) = service.get("/exams")["exams"]
        question = service.get(f"/exams/{exam['exam_id']}")["questions"][0]
        assert question["content"]["answer"][0][0] == "7"

        (grading,) = service.get("/gradings")["gradings"]
        mark = service.get(f"/gradings/{grading['grading_id']}")["marks"][0]
        assert mark["result"]["history"][0]["score"] == 3

        (conversation,) = service.get("/conversations")["conversations"]
        turn = service.get(f"/conversations/{conversation['conversationId']}")["messages"][0]
        assert "7 years" in turn["answer"]

        assert [each["path"] for each in service.get("/trash")] == ["hr/old.md"]
        assert service.get("/intent-tree/trees")[0]["intentCode"] == "records"
        assert "trainer" in ragq("keys", "list", "--data", tmp_path).stdout


def test_the_second_stored_format_opens_whole(tmp_path):
    with restored("format-2.tar.gz", tmp_path) as service:
        service.settle()
        assert service.finds("Receipts") == ["hr/rules.md"]
        assert [each["path"] for each in service.get("/trash")] == ["hr/old.md"]
        assert service.get("/intent-tree/trees")[0]["intentCode"] == "records"
        assert [each["name"] for each in service.get("/eval/runs")] == ["Receipts"]
        assert "backend" in ragq("keys", "list", "--data", tmp_path).stdout

        (group,) = service.get("/unanswered")["groups"]
        assert group["questions"] == ["How long are receipts kept?"] and group["voted_down"] == 1

        service.http.headers["Accept-Language"] = "zh"
        failed = service.listing()["hr/broken.pdf"]
        assert failed["status"] == "failed" and not failed["error"].isascii()

        (assignment,) = service.get("/assignments")["assignments"]
        results = service.get(f"/assignments/{assignment['assignment_id']}/results")
        standings = {
            each["username"]: (each["status"], each["score"]) for each in results["people"]
        }
        assert standings == {"finished": ("marked", 9), "unfinished": ("open", None)}

        sitter = Client(service.url)
        sitter.login("unfinished", PASSWORD)
        attempt = sitter.post(f"/assignments/{assignment['assignment_id']}/attempts")
        assert list(attempt["answers"].values()) == [True]
        (conversation,) = sitter.get("/conversations")["conversations"]
        turn = sitter.get(f"/conversations/{conversation['conversationId']}")["messages"][0]
        assert "7 years" in turn["answer"] and turn["sources"][0]["path"] == "hr/rules.md"
