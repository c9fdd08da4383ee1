"""The exam task: gather the material, plan, then write and store one question at a time."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from pydantic import BaseModel

from ragq.errors import BadRequest
from ragq.inference.embedder import Embedder
from ragq.inference.judge import Judge, JudgeMissing
from ragq.inference.turns import Turns
from ragq.language import Language, message
from ragq.language.translatable import Translatable
from ragq.pipelines.answer.retrieval import Retriever
from ragq.pipelines.exam.job import ExamJob, ExamResult, Mode
from ragq.pipelines.exam.levels import level_of
from ragq.pipelines.exam.material import Material
from ragq.pipelines.exam.plan import Plan, Slot, slots_for
from ragq.pipelines.exam.writer import Outcome, Writer
from ragq.pipelines.progress import KillsTheWorker, Progress
from ragq.questions import Question, QuestionType
from ragq.store import exam_writing, exams, tasks
from ragq.store.database import db

FAILURES_TO_GIVE_UP = 2
"""After this many empty slots of one type in a row, the material has no more of that type."""


class Start(BaseModel):
    """What is decided once, so that a task that resumes writes the same exam."""

    chunk_ids: list[int]
    mode: Mode
    notice: Translatable | None
    """Why the chat model is not used, if it is not."""


class ExamWriting:
    def __init__(
        self, retriever: Retriever, embedder: Embedder, turns: Turns, judge: Judge
    ) -> None:
        self._material = Material(retriever, embedder)
        self._turns = turns
        self._judge = judge

    def run(self, job: ExamJob, progress: Progress) -> ExamResult:
        start = progress.once("start", Start, partial(self._start, job))
        progress.report(message("stage_planning"), 0, 0)
        worth = self._material.points(job, start.chunk_ids)
        plan = Plan(worth, level_of(job.difficulty), job.seed)
        if not plan.points:
            raise BadRequest(message("exam_nothing_to_ask"))
        wanted = job.question_types or plan.mix(job.total)
        chat = self._turns.background if start.mode == "model" else None
        writer = Writer(plan, chat, self._judge, job.difficulty, job.seed)

        exam_id = exams.question(job.replaces).exam_id if job.replaces else progress.task_id
        if job.replaces:
            for row in exams.questions(exam_id):
                writer.note(Outcome(question=Question.model_validate(row.data)))
        questions: list[Question] = []
        point_texts: set[str] = set()
        for slot, outcome in _outcomes(writer, slots_for(wanted, job.seed), job, progress):
            if outcome.question:
                _store_once(outcome.question, slot, job, start.mode, progress.task_id)
                questions.append(outcome.question)
                point_texts.update(outcome.point_texts)
        if not questions:
            key = "exam_none_passed" if start.mode == "model" else "exam_none_by_rule"
            raise BadRequest(message(key, types=", ".join(name for name in wanted if wanted[name])))

        questions.sort(key=lambda question: question.question_id)
        counts = Counter(question.question_type for question in questions)
        traces = [question.source_trace for question in questions]
        return ExamResult(
            exam_id=exam_id,
            mode=start.mode,
            notice=start.notice,
            total=len(questions),
            source_chunks_used=len({id_ for trace in traces for id_ in trace.chunk_ids}),
            requested_types=wanted,
            actual_types={name: counts[name] for name in wanted},
            warnings=list(_warnings(plan.language, job, wanted, questions)),
            coverage=plan.coverage([[each.snippet for each in trace.sources] for trace in traces]),
            questions=questions,
            ai_analysis=None if job.question_types else plan.analysis(wanted, point_texts),
        )

    def _start(self, job: ExamJob) -> Start:
        chunk_ids = self._material.chunk_ids(job)
        if not self._turns.has_model():
            return Start(chunk_ids=chunk_ids, mode="rules", notice=self._turns.how_to_add_a_model)
        try:
            self._judge.check()
        except JudgeMissing as missing:
            notice = message("exam_needs_judge", remedy=str(missing))
            return Start(chunk_ids=chunk_ids, mode="rules", notice=notice)
        return Start(chunk_ids=chunk_ids, mode="model", notice=None)


def _outcomes(
    writer: Writer, slots: list[Slot], job: ExamJob, progress: Progress
) -> Iterator[tuple[Slot, Outcome]]:
    failures = Counter[QuestionType]()
    for done, slot in enumerate(slots):
        progress.report(message("stage_writing"), done, len(slots))
        if failures[slot.type] >= FAILURES_TO_GIVE_UP:
            continue
        question_id = job.replaces or f"{progress.task_id}-{slot.number:03}"
        try:
            write = partial(writer.write, slot, question_id)
            outcome = progress.once(f"slot {slot.number}", Outcome, write)
        except KillsTheWorker:
            continue
        writer.note(outcome)
        failures[slot.type] = 0 if outcome.question else failures[slot.type] + 1
        yield slot, outcome


def _store_once(question: Question, slot: Slot, job: ExamJob, mode: Mode, task_id: str) -> None:
    """A task that resumes must not undo what a trainer has since edited, dropped or deleted."""
    with db.atomic():
        if tasks.saved(task_id, f"stored {slot.number}"):
            return
        tasks.save(task_id, f"stored {slot.number}", "true")
        if job.replaces:
            question.max_score = exams.question(job.replaces).data["max_score"]
            exams.update_question(job.replaces, question.model_dump())
            return
        if not tasks.saved(task_id, "exam created"):
            tasks.save(task_id, "exam created", "true")
            exam_writing.create(task_id, job.title, job.collections, mode, job.model_dump())
        exam_writing.add_question(task_id, slot.number, question.model_dump())


def _warnings(
    language: Language, job: ExamJob, wanted: dict[QuestionType, int], questions: list[Question]
) -> Iterator[str]:
    counts = Counter(question.question_type for question in questions)
    for name, count in wanted.items():
        if counts[name] < count:
            yield language.message("exam_shortfall", type=name, asked=count, made=counts[name])
    plainer = sum(question.difficulty < job.difficulty for question in questions)
    if plainer and level_of(job.difficulty) == "apply":
        yield language.message("exam_plainer", count=plainer)
