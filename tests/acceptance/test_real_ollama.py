"""Each model feature on a real Ollama. The model is tiny, so these ask that it works, not that it is wise."""

import json

import pytest
import requests

from ragq.errors import PromptTooLong
from ragq.inference.chat import dialogue
from ragq.pipelines.answer.tools import Tools
from ragq.questions import QUESTION_TYPES
from tests.support.files import ENGLISH, SAMPLE, pdf, prose
from tests.support.service import Service, eventually, ragq


@pytest.fixture(scope="module")
def service(tmp_path_factory, real_ollama, embedder):
    with Service(tmp_path_factory.mktemp("data"), **real_ollama) as running:
        yield running


def test_a_dropped_pdf_is_answered_from_with_its_name_and_page(service):
    (service.documents / "pumps.pdf").write_bytes(
        pdf("An introduction.", "The pump is oiled every ninety days.")
    )
    eventually(lambda: service.finds("ninety"))
    answer = service.ask("How often is the pump oiled?")
    assert (answer["mode"], answer["sources"][0]["docName"], answer["sources"][0]["page"]) == (
        "model",
        "pumps.pdf",
        2,
    )
    assert "[1]" in answer["answer"]
    assert (
        service.ask("Is it noisy?", conversationId=answer["conversationId"], deepThinking=True)[
            "messageStatus"
        ]
        == "NORMAL"
    )


def test_a_backend_syncs_generates_and_grades(service):
    def run(path, body=None):
        return service.finish(requests.post(service.url + path, json=body).json()["data"])

    (service.documents / "handbook.md").write_text(ENGLISH)
    assert run("/sync")["documents_processed"] >= 1
    types = dict.fromkeys(QUESTION_TYPES, 1)
    exam = run(
        "/exam/generate",
        {
            "file_path": "handbook.md",
            "collection": "public_kb",
            "question_types": types,
            "difficulty": 4,
        },
    )
    assert (exam["mode"], exam["actual_types"]) == ("model", types)
    answers = [
        {
            "question_id": str(n),
            "question_type": q["question_type"],
            "question_content": q["content"],
            "max_score": 2,
        }
        | {
            "student_answer": q["content"]["answer"][0][0]
            if q["question_type"] == "fill_blank"
            else q["content"]["answer"]
        }
        for n, q in enumerate(exam["questions"])
    ]
    graded = run(
        "/exam/grade",
        {"answers": [*answers, answers[-1] | {"student_answer": "Pelicans nest on cliffs."}]},
    )
    assert (graded["mode"], [each["score"] for each in graded["results"]]) == (
        "model",
        [2] * 5 + [0],
    )
    assert run("/exam/generate-smart", {"file_path": "handbook.md", "total": 2})["ai_analysis"][
        "summary"
    ]


def test_the_judge(service, real_ollama, tmp_path):
    service.add("staff-handbook.md", ENGLISH)
    (tmp_path / "set.jsonl").write_text((SAMPLE / "evaluation.jsonl").read_text().splitlines()[1])
    done = ragq(
        "eval",
        "run",
        tmp_path / "set.jsonl",
        "--out",
        tmp_path,
        "--judge",
        "--top-k",
        2,
        "--json",
        url=service.url,
        **real_ollama,
    )
    scores = json.loads(done.stdout)
    judged = (
        "faithfulness",
        "answer_relevancy",
        "answer_correctness",
        "support_precision",
        "context_recall",
    )
    entailment_model, chat_model = scores["judge"].split(", ")
    assert "mnli" in entailment_model and chat_model == "smol"
    assert all(0 <= scores["overall"][name] <= 1 for name in judged)


def test_a_long_prompt_is_refused_and_arguments_fit_their_schema(box, real_ollama):
    box.restart(**real_ollama)
    with pytest.raises(PromptTooLong):
        box.app.ollama.text(dialogue("Summarise.", prose(1, 200)), 5)
    schema = {
        "type": "object",
        "properties": {"day": {"enum": ["Monday", "Friday"]}},
        "required": ["day"],
    }
    assert Tools({}, box.app.ollama)._arguments(
        "Fill in the day as JSON.", schema, "Friday please"
    )["day"] in (
        "Monday",
        "Friday",
    )


def test_the_ollama_embedder_covers_text_beyond_its_window(box, real_ollama):
    box.restart(**real_ollama, embed_model="ollama:minilm")
    box.write("a/pets.txt", "Dogs and cats must be kept on a lead.")
    box.add("a/wide.csv", "Name,Notes\nx," + prose(1, 1, 70))
    assert {each.status for each in box.listing().values()} == {"ready"}
    assert box.search("animals")[0].chunk.doc_id == "pets"
