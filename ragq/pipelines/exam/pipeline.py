"""The exam task: gather the material, plan, and write one question at a time."""

from collections import Counter
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from ragq.errors import BadRequest, NoSuchFile, Unreadable
from ragq.inference.embedder import Embedder
from ragq.inference.turns import Turns
from ragq.language import localised, squeeze
from ragq.pipelines.answer.retrieval import Retriever, bearing_on
from ragq.pipelines.exam import plan
from ragq.pipelines.exam.examiner import CAN_VETO, Examiner
from ragq.pipelines.exam.job import Analysis, ExamJob, ExamResult, Mode
from ragq.pipelines.exam.material import Material
from ragq.pipelines.exam.writer import Slot, Writer, Written
from ragq.pipelines.progress import KillsTheWorker, Progress, Wait
from ragq.questions import Question, QuestionType
from ragq.store import chunks, documents, exams
from ragq.store.chunks import Chunk, Filter

MOST_CHUNKS = 400
TOPIC_CHUNKS = 20


class Sources(BaseModel):
    ids: list[int]
    has_model: bool


class ExamWriting:
    def __init__(self, retriever: Retriever, embedder: Embedder, turns: Turns) -> None:
        self.retriever = retriever
        self.embedder = embedder
        self.turns = turns

    def run(self, job: ExamJob, progress: Progress) -> ExamResult:
        sources = progress.once(
            "sources", Sources, partial(_sources, self.retriever, self.turns, job)
        )
        material = Material(_load(sources.ids))
        examiner = Examiner(self.turns.background) if sources.has_model else None
        writer = Writer(self.embedder, material, job.difficulty, job.seed, examiner)
        analysis, wanted, exam_id = None, job.question_types, progress.task_id
        if wanted is None:
            analysis = progress.once(
                "plan", Analysis, partial(plan.analyse, material, job.total, examiner)
            )
            wanted = analysis.question_types
        slots = plan.slots(exam_id, wanted, job.seed)
        if job.replaces:
            exam_id = exams.question(job.replaces).exam_id
            slots = [replace(slots[0], question_id=job.replaces)]
            _avoid_stored(writer, exam_id)
        questions = sorted(
            _write(writer, slots, progress), key=lambda question: question.question_id
        )
        actual = Counter(question.question_type for question in questions)
        mode: Mode = "model" if examiner else "rules"
        warnings = _warnings(material, wanted, actual, examiner)
        stored = [question.model_dump() for question in questions]
        if not job.replaces:
            exams.save(exam_id, job.title, job.collections, mode, job.model_dump(), stored)
        elif stored:
            exams.update_question(job.replaces, stored[0])
        return ExamResult(
            exam_id=exam_id,
            mode=mode,
            notice=None if examiner else self.turns.how_to_add_a_model,
            total=len(questions),
            source_chunks_used=len(
                {id_ for each in questions for id_ in each.source_trace.chunk_ids}
            ),
            requested_types=wanted,
            actual_types={type_: actual[type_] for type_ in wanted},
            warnings=warnings,
            questions=questions,
            ai_analysis=analysis,
        )


def _write(writer: Writer, slots: list[Slot], progress: Progress) -> list[Question]:
    questions, failures = list[Question](), Counter[tuple[str, bool]]()
    for number, slot in enumerate(slots):
        progress.report("出题", number, len(slots))
        if failures[slot.type, slot.truth] >= 2:
            continue  # the material has no more of this type
        try:
            written = progress.once(
                f"question {number}", Written, partial(writer.write, slot, number)
            )
        except KillsTheWorker:
            continue
        writer.accept(written)
        questions += filter(None, [written.question])
        failures[slot.type, slot.truth] += written.question is None
    return questions


def _sources(retriever: Retriever, turns: Turns, job: ExamJob) -> Sources:
    found = [documents.find(job.path)] if job.path else documents.listing(job.collections)[0]
    # A topic is looked for with vectors too; otherwise the text is enough.
    unfinished = ("pending", "indexing") if job.topic else ("pending",)
    if any(document.status in unfinished and not document.error for document in found):
        raise Wait("等待文档索引 (waiting for the documents to be indexed)")
    if job.path and not found[0].chunk_count:
        raise Unreadable(f"{job.path} cannot be used: {found[0].error}")
    ids = chunks.ids_of(document.id for document in found)
    if not ids:
        raise NoSuchFile(f"{', '.join(job.collections)} holds no readable document. Add one first.")
    if job.topic:
        only = Filter(job.collections, {found[0].id} if job.path else None)
        hits = retriever.search(job.topic, only, TOPIC_CHUNKS)
        ids = [hit.chunk.id for hit in bearing_on(hits, only) if hit.score > hits[0].score / 2]
        if not ids:
            raise BadRequest(f"Nothing in these documents is about “{job.topic}”. Try other words.")
    elif len(ids) > MOST_CHUNKS:
        ids = [ids[number * len(ids) // MOST_CHUNKS] for number in range(MOST_CHUNKS)]
    return Sources(ids=ids, has_model=turns.has_model())


def _load(ids: list[int]) -> list[Chunk]:
    if found := sorted(chunks.by_ids(ids), key=lambda chunk: (chunk.path, chunk.position)):
        return found
    raise NoSuchFile("The documents were changed or deleted meanwhile. Ask for the exam again.")


def _avoid_stored(writer: Writer, exam_id: str) -> None:
    stored = [Question.model_validate(row.data) for row in exams.questions(exam_id)]
    snippets = {source.snippet for question in stored for source in question.source_trace.sources}
    writer.used |= {fact.key for fact in writer.material.facts if fact.snippet in snippets}
    writer.used |= set(map(squeeze, snippets))


def _warnings(
    material: Material,
    wanted: dict[QuestionType, int],
    actual: Counter[QuestionType],
    examiner: Examiner | None,
) -> list[str]:
    like = material.chunks[len(material.chunks) // 2].text
    warnings = [
        localised(
            like,
            f"{type_}: 要求 {count} 题，材料只够出 {actual[type_]} 道通过检查的题。",
            f"{type_}: {count} were asked for, but the material gave {actual[type_]} that passed the checks.",
        )
        for type_, count in wanted.items()
        if actual[type_] < count
    ]
    if examiner and examiner.judge.skill(like) < CAN_VETO:
        weak = (
            "该模型的判断力不足以复核答案，答案仅经规则检查。",
            "This model is too weak to check keys, so code alone checked them.",
        )
        warnings.append(localised(like, *weak))
    return warnings
