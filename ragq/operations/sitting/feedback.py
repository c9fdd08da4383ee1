"""What a person is told about one question, once they may see its key."""

from urllib.parse import quote

from pydantic import BaseModel

from ragq.operations.access import Caller
from ragq.operations.sitting.papers import Slot
from ragq.pipelines.grading.records import Result
from ragq.questions import Source
from ragq.questions.content import Key


class Passage(Source):
    link: str
    """The document's address, at the page if it has pages."""


class Verdict(BaseModel):
    """Whether a written answer made one of its question's scoring points."""

    point: str
    status: str
    quote: str
    """The words of the answer that decided it."""


class Feedback(BaseModel):
    answer: Key
    """The key, in the letters that this attempt showed."""
    explanation: str
    sources: list[Passage]
    """Those in collections that the caller may read."""
    score: float | None
    """Null until it is marked, and for a void question."""
    max_score: float
    correct: bool | None
    """Whether it earned full marks. Null until its mark is final."""
    void: bool
    comment: str
    """What the trainer wrote in setting the mark."""
    points: list[Verdict]
    """For a written answer whose mark is final, unless a trainer's own mark replaced ragq's."""


def feedback_on(slot: Slot, result: Result | None, caller: Caller) -> Feedback:
    question = slot.shown
    score = result.score if result and not slot.void else None
    is_final = result is not None and result.grading_status == "success" and not slot.void
    readable = [each for each in question.source_trace.sources if caller.covers(each.collection)]
    return Feedback(
        answer=question.content.answer,
        explanation=question.content.explanation,
        sources=[_passage(source) for source in readable],
        score=score,
        max_score=0 if slot.void else question.max_score,
        correct=(score or 0) >= round(question.max_score, 2) if is_final else None,
        void=slot.void,
        comment=result.history[-1].comment if result and result.history else "",
        points=_verdicts(result) if result and is_final and not result.history else [],
    )


def _verdicts(result: Result) -> list[Verdict]:
    return [Verdict.model_validate(each) for each in result.details.get("scoring_breakdown", [])]


def _passage(source: Source) -> Passage:
    page = f"#page={source.page}" if source.page else ""
    return Passage(**dict(source), link=f"/documents/{quote(source.path)}{page}")
