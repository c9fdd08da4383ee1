"""Mark a written answer: does it state each scoring point, contradict it, or leave it out?

The judge gives the first opinion, and code overrules it on quantities and order. Where that is
unsure the chat model gives a second, and what is still unsure goes to a person.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal

from ragq import __version__
from ragq.inference.embedder import Embedder
from ragq.inference.judge import Judge, JudgeMissing
from ragq.language import Message, language_of, message, squeeze
from ragq.language.quantities import respelled
from ragq.pipelines.grading import feedback, screening, teaching, wording
from ragq.pipelines.grading.evidence import EvidenceReader
from ragq.pipelines.grading.findings import Finding, findings_from, needs_confirming
from ragq.pipelines.grading.likeness import Likeness
from ragq.pipelines.grading.memory import remembered
from ragq.pipelines.grading.order import with_order_checked
from ragq.pipelines.grading.points import rubric_of
from ragq.pipelines.grading.records import Answer, Mark, Result, result_of
from ragq.pipelines.grading.second_opinion import SecondOpinion
from ragq.questions import GivenContent

REVIEW_FROM = 0.3
"""An answer is unsure when its unsure points carry this share of its marks."""
NOTES_FROM = 0.2
"""The entailment from which bare keywords may be a right answer."""
LARGE_LESSON = 0.25
"""A mark that overrides move by this share goes to review, unless one of them is much alike."""
MUCH_ALIKE = 0.6


@dataclass(frozen=True)
class _Opinion:
    findings: list[Finding]
    share: float
    doubt: Message | None = None
    summary: Message | None = None
    """Feedback to give in place of what the findings say."""

    @property
    def fault_code(self) -> int:
        """A number that answers share if they are plainly wrong in the same way. Otherwise 0."""
        faults = [
            (each.point.text, each.fault, each.wrong_quantity and each.wrong_quantity[0].text)
            for each in self.findings
            if each.is_plain_fault
        ]
        summary = self.summary and self.summary.translated("en")
        return zlib.crc32(repr((faults, summary)).encode()) if faults or summary else 0


class Marker:
    """Marks the answers to one question. `overrides` are the trainer's own marks for it."""

    def __init__(
        self,
        content: GivenContent,
        overrides: Sequence[Mark],
        judge: Judge,
        embedder: Embedder,
        second_opinion: SecondOpinion | None,
    ) -> None:
        self._rubric = rubric_of(content)
        self._judge = judge
        self._embedder = embedder
        self._second_opinion = second_opinion
        self._likeness = Likeness(embedder, self._rubric)
        self._reader = EvidenceReader(judge, self._likeness, self._rubric)
        self._trainers_shares = {
            self._text_of(mark.answer): (mark.result.score or 0) / mark.result.max_score
            for mark in overrides
            if mark.result.max_score
        }
        self._opinion = cache(self._form_opinion)  # A class gives some answers many times.

    def grade(self, answer: Answer) -> Result:
        rubric = self._rubric
        if not rubric.points:
            return result_of(answer, None, {}, message("written_no_key"))
        text = self._text_of(answer)
        try:
            opinion = self._taught(text, self._opinion(text))
        except JudgeMissing as missing:
            opinion = self._without_judge(text, missing)
        if text in self._trainers_shares:
            summary = message("written_marked_by_trainer")
            opinion = _Opinion(opinion.findings, self._trainers_shares[text], summary=summary)

        trainers_language = language_of(rubric.question or rubric.reference)
        students_language = feedback.student_language(text, rubric.question or rubric.reference)
        summary_text = opinion.summary.translated(students_language.code) if opinion.summary else ""
        details = feedback.details(opinion.findings, students_language, summary_text)
        reason = opinion.doubt.translated(trainers_language.code) if opinion.doubt else None
        return result_of(answer, opinion.share, details, reason)

    def _text_of(self, answer: Answer) -> str:
        said = answer.student_answer
        lines = said if isinstance(said, list) else [said]
        text = "\n".join(str(line) for line in lines if line is not None)
        return screening.without_demands(text, self._rubric.reference)

    def _form_opinion(self, text: str) -> _Opinion:
        rubric = self._rubric
        if screening.says_nothing(text, rubric):
            return _Opinion(self._all_missing(), 0, summary=message("written_says_nothing"))
        self._judge.check()
        if screening.is_bare_keywords(text, rubric):
            return self._on_keywords(text)

        evidence = self._reader.read(text)
        findings = findings_from(evidence)
        if self._unsure_share(findings) >= REVIEW_FROM:
            findings = [self._reconsidered(each, text) for each in findings]
        if rubric.order != "free":
            findings = with_order_checked(findings, [each.fits for each in evidence], rubric.order)
        share = _in_steps(self._weighted([each.achieved for each in findings]))
        doubt = self._doubt(findings, share)
        if share == 1 and not doubt and needs_confirming(evidence):
            doubt = message("written_unconfirmed")
        return _Opinion(findings, share, doubt)

    def _on_keywords(self, text: str) -> _Opinion:
        """Keywords earn nothing. A person decides if they could be a right answer in note form."""
        rubric = self._rubric
        reply = f"{rubric.question} {wording.as_sentence(text)}"
        verdict = self._judge.verdict(reply, wording.as_sentence(rubric.all_points))
        may_be_notes = verdict.entailment > NOTES_FROM or screening.follows_order(text, rubric)
        summary = message("written_keywords")
        return _Opinion(self._all_missing(), 0, summary if may_be_notes else None, summary)

    def _reconsidered(self, finding: Finding, text: str) -> Finding:
        """Add the chat model's opinion to an unsure finding."""
        if finding.is_sure or not self._second_opinion:
            return finding
        statement = finding.point.statement
        weight = self._second_opinion.weight_for(
            self._rubric.question, statement, respelled(text, statement)
        )
        return finding.with_opinion(weight)

    def _doubt(self, findings: Sequence[Finding], share: float) -> Message | None:
        """Say why a person should look at a mark, if they should."""
        unsure_share = self._unsure_share(findings)
        if unsure_share >= REVIEW_FROM or (unsure_share and share == 1):
            unsure = [each for each in findings if not each.is_sure]
            points = feedback.listed(unsure, language_of(self._rubric.reference))
            return message("written_unsure", points=points)
        if share and any(each.fault == "order" for each in findings):
            return message("written_out_of_order")
        if share and any(each.fault == "opposite" and each.is_plain_fault for each in findings):
            return message("written_mixed")
        return None

    def _taught(self, text: str, opinion: _Opinion) -> _Opinion:
        """Move a mark towards the trainer's marks for other answers.

        A plainly wrong answer learns only from answers with the same fault, and teaches only them.
        """
        examples = self._examples_by_fault.get(opinion.fault_code)
        if not examples:
            return opinion
        lesson = teaching.as_the_trainer_would(text, opinion.share, examples, self._likeness)
        share, doubt = _in_steps(lesson.share), opinion.doubt
        is_much_alike = lesson.nearest >= MUCH_ALIKE and not opinion.fault_code
        if is_much_alike and opinion.share == share == 1:
            doubt = None  # The trainer has confirmed an answer much like this one.
        if not is_much_alike and abs(share - opinion.share) >= LARGE_LESSON:
            doubt = doubt or message("written_moved_by_overrides")
        return replace(opinion, share=share, doubt=doubt)

    @cached_property
    def _examples_by_fault(self) -> dict[float, list[teaching.Example]]:
        examples = defaultdict(list)
        for text, trainers in list(self._trainers_shares.items())[-teaching.MOST_EXAMPLES :]:
            if not screening.says_nothing(text, self._rubric):
                example = teaching.Example(text, self._recalled(text, "share"), trainers)
                examples[self._recalled(text, "fault_code")].append(example)
        return examples

    def _recalled(self, text: str, field: Literal["share", "fault_code"]) -> float:
        """Return part of our opinion of an example. It is stored, as every later paper needs it."""
        chat_version = self._second_opinion.version if self._second_opinion else ""
        markers = (__version__, self._judge.name, self._embedder.name, chat_version)
        about = (markers, self._rubric, text, field)
        return remembered(about, lambda: getattr(self._opinion(text), field))

    def _without_judge(self, text: str, missing: JudgeMissing) -> _Opinion:
        """Give provisional marks only to an answer that is nothing but points, word for word."""
        rubric = self._rubric
        is_copy = all(wording.contains(rubric.key_text, clause) for clause in wording.clauses(text))
        findings = [
            Finding(point, 1, point.claim)
            if is_copy and squeeze(point.claim) and wording.contains(text, point.claim)
            else Finding(point, 0)
            for point in rubric.points
        ]
        share = self._weighted([each.achieved for each in findings])
        doubt = message("written_no_judge", remedy=missing.args[0])
        return _Opinion(findings, _in_steps(share), doubt, message("written_awaits_trainer"))

    def _all_missing(self) -> list[Finding]:
        return [Finding(point, 0) for point in self._rubric.points]

    def _unsure_share(self, findings: Sequence[Finding]) -> float:
        return self._weighted([not each.is_sure for each in findings])

    def _weighted(self, by_point: Sequence[float]) -> float:
        weights = [point.weight for point in self._rubric.points]
        return sum(w * value for w, value in zip(weights, by_point, strict=True)) / sum(weights)


def _in_steps(share: float) -> float:
    """Round a share to a twentieth, which is half a mark in ten."""
    return round(20 * share) / 20
