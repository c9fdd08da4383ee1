"""Make the answer: written by the model from the evidence, or with no model, quoted from it."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

from ragq.errors import ModelDown, ModelError, PromptTooLong
from ragq.inference.chat import ChatModel, Usage, dialogue
from ragq.inference.thinking import Piece
from ragq.language import language_of
from ragq.language.catalog import joined
from ragq.pipelines.answer import overview, prompts, quoting
from ragq.pipelines.answer.calculations import Calculations, left_to_answer
from ragq.pipelines.answer.job import SummaryJob
from ragq.pipelines.answer.prompts import Recipe
from ragq.pipelines.answer.sources import gather, room_for_evidence
from ragq.pipelines.answer.summary import readings_of
from ragq.pipelines.answer.trace import StoredTrace, trace_of
from ragq.pipelines.answer.understand import Understanding
from ragq.pipelines.answer.writing import Writing
from ragq.store.chunks import Chunk
from ragq.store.conversations import Turn
from ragq.store.intents import Kind

READINGS_IN_CHAT = 3
"""A summary that takes more prompts than this is left to a task."""

StartSummary = Callable[[SummaryJob], str | None]
"""Submits a summary task and gives its id, or None if there is no model to run it."""


@dataclass(frozen=True)
class Responder:
    chat: ChatModel
    is_refusal: Callable[[str], bool]

    def respond(
        self,
        understood: Understanding,
        turn: Turn,
        deep: bool,
        start_summary: StartSummary | None = None,
    ) -> "Response":
        """Choose the evidence. The model is called only when the response's pieces are read."""
        return Response(self, understood, turn, deep, start_summary)

    def warm_up(self) -> None:
        """Load the model, and have it read the part of the prompt that never changes."""
        self.chat.text(dialogue(prompts.SYSTEM, "Sources:"), 1)


class Response:
    """One answer. `turn` has its evidence at once, and the rest as its pieces are read."""

    def __init__(
        self,
        responder: Responder,
        understood: Understanding,
        turn: Turn,
        deep: bool,
        start_summary: StartSummary | None,
    ) -> None:
        self.turn = turn
        self.usage = Usage()
        self._responder = responder
        self._understood = understood
        self._deep = deep
        self._start_summary = start_summary
        self._language = language_of(turn.question)
        self._recipes: list[Recipe] = []
        self._sent: list[Recipe] = []
        self._quotation = ""
        turn.resolved = f"{understood.context} {understood.question}".strip()
        turn.chunk_ids = [hit.chunk.public_id for hit in understood.hits]
        turn.notice = joined(" ", understood.problems) or None
        with understood.timing("evidence"):
            covered = (chunk for part in understood.parts for chunk in part.research.covered)
            if whole_text := list(dict.fromkeys(covered)):
                self._plan_summary(whole_text)
            else:
                self._plan_answer()
        self._calculations = Calculations(understood, turn)

    def pieces(self) -> Generator[Piece, None, None]:
        started = time.perf_counter()
        for piece in self._calculations.after(self._pieces()):
            if piece.delta:
                waited = round(1000 * (time.perf_counter() - started), 1)
                self._understood.milliseconds.setdefault("firstToken", waited)
                self.turn.answer += piece.delta if piece.type == "response" else ""
                yield piece

    def trace(self) -> StoredTrace:
        return trace_of(self._understood, self._sent, self.usage)

    def _plan_answer(self) -> None:
        understood, depth = self._understood, 2 if self._deep else 1
        gathered = gather(understood, self._room(depth), depth)
        self.turn.evidence = gathered.sources
        if gathered.is_partial:
            self._add_notice(self._language.message("list_too_long"))
        if gathered.sources or all(part.kind == Kind.SYSTEM for part in understood.parts):
            instructions = [p.leaf.prompt_template for p in understood.parts if p.leaf]
            self._recipes = [
                prompts.for_answer(
                    left_to_answer(understood),
                    gathered.sources,
                    context=understood.context,
                    instructions=list(filter(None, instructions)),
                )
            ]
            quotation = quoting.quotation(self.turn.resolved, gathered.leaders)
            self._quotation = quotation or self._language.message("greeting")

    def _plan_summary(self, covered: list[Chunk]) -> None:
        question, room = self._understood.question, self._room()
        readings = readings_of(covered, room, READINGS_IN_CHAT + 1)
        if len(readings) > READINGS_IN_CHAT:
            readings = readings_of(overview.openings(covered), room, READINGS_IN_CHAT)
            self._leave_to_task(covered)
        else:
            self._recipes = prompts.for_summary(question, readings)
        self.turn.evidence = [source for reading in readings for source in reading]
        self._quotation = quoting.outline(self.turn.evidence)

    def _leave_to_task(self, covered: list[Chunk]) -> None:
        job = SummaryJob(
            question=self._understood.question,
            chunk_ids=[chunk.id for chunk in covered],
            collections=sorted({chunk.collection for chunk in covered}),
            message_id=self.turn.message_id,
        )
        if task_id := self._start_summary and self._start_summary(job):
            self.turn.summary_task_id = task_id
            self._add_notice(self._language.message("summary_is_a_task", task_id=task_id))
        else:
            self._add_notice(self._language.message("summary_is_an_outline"))

    def _room(self, depth: int = 1) -> int:
        return room_for_evidence(self._responder.chat.context_tokens, self.turn.resolved, depth)

    def _pieces(self) -> Iterator[Piece]:
        if self._recipes:
            try:
                with self._understood.timing("generation"):
                    yield from self._written()
                return
            except ModelError as error:
                if self.turn.answer:
                    raise
                self._explain_missing_model(error)
        self.turn.mode = "extractive"
        self.turn.sources = self.turn.evidence
        self.turn.refused = not self._quotation
        refusal = self.turn.notice or self._language.message("no_evidence")
        yield Piece("response", self._quotation or refusal)

    def _written(self) -> Iterator[Piece]:
        turn, writings = self.turn, []
        turn.mode = "model"
        for recipe in self._recipes:
            self._sent.append(recipe)
            writing = self._writing(recipe)
            writings.append(writing)
            gap = "\n\n" if turn.answer else ""
            for piece in writing.pieces(deep=self._deep):
                if piece.type == "response" and piece.delta:
                    piece, gap = Piece("response", gap + piece.delta), ""
                yield piece
            self.usage.prompt_tokens += writing.usage.prompt_tokens
            self.usage.answer_tokens += writing.usage.answer_tokens
            if writing.usage.cut_off:
                self._add_notice(self._language.message("answer_cut_off"))
        turn.refused = all(writing.is_refusal for writing in writings)
        if turn.refused:
            yield Piece("response", "" if turn.answer else self._language.message("no_evidence"))
            return
        if not turn.answer:
            raise ModelDown(self._language.message("answer_empty"))
        if any(writing.check.unsupported for writing in writings):
            self._add_notice(self._language.message("answer_has_unsupported_figures"))
        cited = {index for writing in writings for index in writing.check.cited}
        turn.sources = [each for each in turn.evidence if each.index in cited] or turn.evidence

    def _writing(self, recipe: Recipe) -> Writing:
        found = [part.research for part in self._understood.parts]
        return Writing(
            self._responder.chat,
            recipe,
            self.turn.evidence,
            self._responder.is_refusal,
            has_parts=sum(len(research.sides) or 1 for research in found) > 1,
            is_doubtful=found[0].is_doubtful,
        )

    def _explain_missing_model(self, error: ModelError) -> None:
        if not isinstance(error, PromptTooLong):
            self._sent.clear()
            model = self._responder.chat.model
            self._add_notice(
                joined("", [self._language.message("no_model_notice", model=model), "."])
            )
        self._add_notice(joined("", ["(", str(error), ")"]))

    def _add_notice(self, text: str) -> None:
        if text not in (self.turn.notice or ""):
            self.turn.notice = joined(" ", filter(None, [self.turn.notice, text]))
