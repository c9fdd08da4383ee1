"""Summarise a text that may be longer than one prompt: part by part, as a task if it is long."""

from collections.abc import Callable, Sequence
from functools import partial

from pydantic import BaseModel

from ragq.inference.chat import ChatModel, estimate_tokens
from ragq.language import message
from ragq.pipelines.answer import prompts
from ragq.pipelines.answer.job import SummaryJob, SummaryResult
from ragq.pipelines.answer.prompts import Recipe, origin_of
from ragq.pipelines.answer.sources import room_for_evidence, source_of
from ragq.pipelines.answer.writing import Writing
from ragq.pipelines.progress import Progress
from ragq.store import chunks, conversations
from ragq.store.chunks import Chunk
from ragq.store.conversations import Source


class _PartSummary(BaseModel):
    text: str
    cited: list[int]


def readings_of(
    covered: Sequence[Chunk], budget: int, most: int | None = None
) -> list[list[Source]]:
    """Number the chunks as sources, and group them into `most` prompts of `budget` tokens."""
    readings: list[list[Source]] = []
    room = 0
    for index, chunk in enumerate(covered, 1):
        source = source_of(chunk, chunk.body, index)
        tokens = estimate_tokens(f"{origin_of(source)}\n{source.excerpt}")
        if tokens > room:
            if len(readings) == most:
                break
            readings.append([])
            room = budget
        readings[-1].append(source)
        room -= tokens
    return readings


class Summarising:
    """The pipeline of a summary task."""

    def __init__(self, chat: ChatModel, is_refusal: Callable[[str], bool]) -> None:
        self._chat = chat
        self._is_refusal = is_refusal

    def run(self, job: SummaryJob, progress: Progress) -> SummaryResult:
        covered = sorted(chunks.by_ids(job.chunk_ids), key=lambda c: (c.document_id, c.position))
        readings = readings_of(covered, room_for_evidence(self._chat.context_tokens, job.question))
        evidence = [source for reading in readings for source in reading]
        parts = []
        for number, recipe in enumerate(prompts.for_summary(job.question, readings)):
            progress.report(message("stage_summarising"), number, len(readings))
            write = partial(self._write, recipe, evidence)
            parts.append(progress.once(f"part {number}", _PartSummary, write))
        cited = {index for part in parts for index in part.cited}
        result = SummaryResult(
            summary="\n\n".join(part.text for part in parts if part.text),
            sources=[source for source in evidence if source.index in cited],
        )
        if result.summary:
            conversations.replace_answer(job.message_id, result.summary, result.sources)
        return result

    def _write(self, recipe: Recipe, evidence: list[Source]) -> _PartSummary:
        writing = Writing(self._chat, recipe, evidence, self._is_refusal)
        text = "".join(piece.delta for piece in writing.pieces())
        return _PartSummary(
            text="" if writing.is_refusal else text, cited=list(writing.check.cited)
        )
