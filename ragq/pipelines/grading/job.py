"""The grading task, and what happens to a grading afterwards."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cache, partial

from pydantic import BaseModel

from ragq.errors import BadRequest
from ragq.pipelines.grading import objective
from ragq.pipelines.grading.records import (
    Answer,
    GivenAnswer,
    GradingResult,
    Mark,
    Override,
    Result,
    result_of,
    totals,
)
from ragq.pipelines.progress import KillsTheWorker, Progress
from ragq.questions import CONTENT_TYPES, Question
from ragq.services import Services
from ragq.store import exams, gradings
from ragq.store.database import db
from ragq.store.tables import Allowed


class GradingJob(BaseModel):
    answers: list[Answer]
    exam_id: str | None
    collections: list[str] | None
    owner: str


def prepare(given: Sequence[GivenAnswer], allowed: Allowed, owner: str) -> GradingJob:
    """Fill in stored questions now, so that a later edit cannot change what was asked."""
    exam_ids: set[str | None] = set()

    @cache
    def stored(question_id: str) -> Question:
        row = exams.question(question_id, allowed)
        exam_ids.add(row.exam_id)
        return Question.model_validate(row.data)

    answers = []
    for each in given:
        type_, content, marks = each.question_type, each.question_content, each.max_score
        if content and type_:
            exam_ids.add(None)
        elif not each.question_id:
            raise BadRequest(
                "An answer needs question_type and question_content, or a stored question_id."
            )
        else:
            question = stored(each.question_id)
            type_ = question.question_type
            content = content or question.content.as_given()
            marks = question.max_score if marks is None else marks
        answers.append(
            Answer(
                question_id=each.question_id,
                question_type=type_,
                question_content=content,
                student_answer=each.student_answer,
                max_score=CONTENT_TYPES[type_].default_marks if marks is None else marks,
                student=each.student,
            )
        )
    # Questions sent whole belong to no collection, so they count as belonging to all the caller's.
    collections = None if allowed is None else sorted(allowed)
    if None not in exam_ids:
        collections = sorted(
            {name for id_ in exam_ids for name in exams.get(str(id_), allowed).collections}
        )
    exam_id = exam_ids.pop() if len(exam_ids) == 1 else None
    return GradingJob(answers=answers, exam_id=exam_id, collections=collections, owner=owner)


def run(services: Services, job: GradingJob, progress: Progress) -> GradingResult:
    written: dict[str, list[int]] = defaultdict(list)
    for number, answer in enumerate(job.answers):
        if not objective.is_objective(answer):
            written[answer.question_key].append(number)
    results: dict[int, Result] = {}
    has_model = False
    if written:
        progress.take_time()
        has_model = services.turns.has_model()
        results = _grade_written(services, job, written, has_model, progress)
    keys = {number: key for key, numbers in written.items() for number in numbers}
    marks = [
        Mark(
            answer=answer,
            result=results.get(number) or objective.grade(answer, services.settings.partial_credit),
        )
        for number, answer in enumerate(job.answers)
    ]
    rows = [
        (keys.get(n, ""), mark.result.grading_status, mark.model_dump_json())
        for n, mark in enumerate(marks)
    ]
    progress.report("保存", len(marks), len(marks))
    gradings.save(progress.task_id, job.exam_id, job.collections, job.owner, rows)
    ordered = [mark.result for mark in marks]
    return GradingResult(
        **dict(totals(progress.task_id, ordered)),
        mode="model" if has_model else "rules",
        notice=services.turns.how_to_add_a_model if written and not has_model else None,
        results=ordered,
    )


def _grade_written(
    services: Services,
    job: GradingJob,
    written: dict[str, list[int]],
    has_model: bool,
    progress: Progress,
) -> dict[int, Result]:
    """A question at a time, so that a class shares the part of the prompt that Ollama has read."""
    from ragq.pipelines.grading.subjective import Marker
    from ragq.pipelines.judging import Judge

    results: dict[int, Result] = {}
    total = sum(map(len, written.values()))
    judge = Judge(services) if has_model else None
    for key, numbers in written.items():
        examples = [
            Mark.model_validate_json(each) for each in gradings.overrides(key, job.collections)
        ]
        marker = Marker(services, job.answers[numbers[0]].question_content, examples, judge)
        for number in numbers:
            progress.report("批阅", len(results), total)
            answer = job.answers[number]
            try:
                results[number] = progress.once(
                    f"answer {number}", Result, partial(marker.grade, answer)
                )
            except KillsTheWorker as error:
                results[number] = result_of(answer, None, {}, str(error))
    return results


def marks_of(grading_id: str) -> list[Mark]:
    return [Mark.model_validate_json(each) for each in gradings.marks(grading_id)]


def override(grading_id: str, position: str, score: float, comment: str, by: str) -> Result:
    with db.atomic():
        row = gradings.mark(grading_id, position)
        mark = Mark.model_validate_json(row.data)
        result, now = mark.result, datetime.now().isoformat(timespec="seconds")
        if score > result.max_score:
            raise BadRequest(f"score: this question has only {result.max_score:g} marks.")
        result.history.append(
            Override(score_before=result.score, score=score, comment=comment, by=by, at=now)
        )
        result.score, result.grading_status, result.reason = score, "success", None
        gradings.override(row, mark.model_dump_json())
    return result
