"""A new type of question takes one module and its place in the registry, and nothing else."""

import io
import shutil
from pathlib import Path

import docx

import ragq
from tests.support.service import Service
from tests.support.sitting import logged_in

MODULE = """
from ragq.questions.content import Headings, ObjectiveContent
from ragq.questions.moodle import MoodleAnswer, MoodleQuestion, as_html


class WholeNumber(ObjectiveContent):
    type_name = "whole_number"
    headings = Headings(en="Work it out", zh="计算题")
    default_marks = 3.0

    answer: str

    @classmethod
    def read_key(cls, given):
        return str(given.answer) if str(given.answer).isdecimal() else None

    def share_earned(self, said, *, partial_credit):
        return float(int(said) == int(self.answer)) if str(said).isdecimal() else None

    def shown_key(self, language):
        return self.answer

    def for_moodle(self, marks):
        answers = [MoodleAnswer(self.answer, 100, is_html=False)]
        return MoodleQuestion("numerical", as_html(self.stem), answers=answers)

    @classmethod
    def from_moodle(cls, question):
        return None
"""


def with_a_sixth_type(folder):
    """Copy the package, add the type, and give the environment that runs the copy."""
    package = shutil.copytree(Path(ragq.__file__).parent, folder / "ragq")
    (package / "questions/whole_number.py").write_text(MODULE)
    registry = package / "questions/registry.py"
    listed = registry.read_text().replace("Subjective]", "Subjective, WholeNumber]")
    registry.write_text(f"from ragq.questions.whole_number import WholeNumber\n{listed}")
    return {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}


def test_a_sixth_type_is_edited_sat_marked_and_exported_but_not_written(tmp_path, embedder):
    with Service(tmp_path / "data", with_a_sixth_type(tmp_path), api_key="master") as service:
        question = {"question_type": "whole_number", "content": {"stem": "6 x 7?", "answer": "41"}}
        exam = service.post("/exams", title="Sums", questions=[question])
        path, question_id = f"/exams/{exam['exam_id']}", exam["questions"][0]["question_id"]
        service.call("PUT", f"{path}/questions/{question_id}", json={"content": {"answer": "42"}})

        trainee = logged_in(service, "t1")
        made = service.post("/assignments", exam_id=exam["exam_id"], people=["t1"])
        started = trainee.post(f"/assignments/{made['assignment_id']}/attempts")
        attempt = f"/attempts/{started['attempt_id']}"
        trainee.call("PUT", f"{attempt}/answers", json={"answers": {question_id: "042"}})
        trainee.post(f"{attempt}/hand-in")
        assert service.get(attempt)["score"] == 3

        def exported(form):
            return service.raw("GET", f"{path}/export", params={"format": form}).content

        key = [each.text for each in docx.Document(io.BytesIO(exported("key"))).paragraphs]
        assert "Work it out" in key and any(line.endswith("42") for line in key)
        assert b'type="numerical"' in exported("moodle")
        again = service.call("POST", "/exams/import", files={"file": ("q.xlsx", exported("xlsx"))})
        (imported,) = service.get(f"/exams/{again['exam_id']}")["questions"]
        assert (imported["question_type"], imported["content"]["answer"]) == ("whole_number", "42")

        service.add("rules.txt", "Expense claims must be submitted within 30 days.")
        types = {"whole_number": 1, "fill_blank": 1}
        started = service.post("/exam/generate", file_path="rules.txt", question_types=types)
        assert service.finish(started)["actual_types"] == {"whole_number": 0, "fill_blank": 1}
