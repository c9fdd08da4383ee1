"""Fill one slot of an exam: try the plan's points in turn until a draft passes the checks."""

import logging
from dataclasses import replace
from random import Random

from pydantic import BaseModel

from ragq.inference.chat import ChatModel
from ragq.inference.judge import Judge
from ragq.pipelines.exam import checks
from ragq.pipelines.exam.by_model import ModelWriter
from ragq.pipelines.exam.checks import Draft
from ragq.pipelines.exam.grammar import share_kept
from ragq.pipelines.exam.items import Items
from ragq.pipelines.exam.levels import difficulty_reached, level_of
from ragq.pipelines.exam.plan import Plan, Slot
from ragq.pipelines.exam.points import Point
from ragq.pipelines.exam.recipes import RECIPES, Workbench
from ragq.questions import Question, Source, SourceTrace

log = logging.getLogger(__name__)


class Outcome(BaseModel):
    """What came of one slot. It is saved, so that a task goes on the same way after a restart."""

    question: Question | None = None
    gist: str = ""
    point_texts: list[str] = []
    tried_snippets: list[str] = []
    """The points that the chat model was asked about. It would only say the same again."""


class Writer:
    """Writes the questions of one exam. With no chat model, rules write them all."""

    def __init__(
        self, plan: Plan, chat: ChatModel | None, judge: Judge, difficulty: int, seed: int
    ) -> None:
        self._plan = plan
        self._difficulty = difficulty
        self._level = level_of(difficulty)
        self._seed = seed
        self._chat = chat
        self._judge = judge
        self._items = Items(plan.all_points, self._level)
        self._has_several_documents = len({point.chunk.path for point in plan.points}) > 1
        self._asked: list[str] = []
        self._gists: list[str] = []
        self._tried: set[str] = set()

    def note(self, outcome: Outcome) -> None:
        """Take account of a slot that is done, so that later questions are about other points."""
        self._tried.update(outcome.tried_snippets)
        if outcome.question:
            self._asked += [source.snippet for source in outcome.question.source_trace.sources]
            self._gists.append(outcome.gist or outcome.question.content.stem)

    def write(self, slot: Slot, question_id: str) -> Outcome:
        model = ModelWriter(self._chat, self._judge, skip=self._tried)
        draft = self._best_draft(slot, model)
        if not draft:
            return Outcome(tried_snippets=model.asked)
        return Outcome(
            question=self._question(draft, question_id),
            gist=draft.gist,
            point_texts=[point.text for point in draft.points],
            tried_snippets=model.asked,
        )

    def _best_draft(self, slot: Slot, model: ModelWriter) -> Draft | None:
        """Take the first sound draft. At `apply`, go on a little for one that has a situation."""
        recipe = RECIPES[slot.type]
        case_tries = recipe.case_tries if self._level == "apply" else 0
        points = self._plan.candidates(slot, self._asked)
        random = Random(f"{self._seed} {slot.number}")
        bench = Workbench(slot.turn, self._items, model, points, random)
        plain: Draft | None = None
        for point in points:
            draft = next(filter(self._is_sound, recipe.drafts(point, bench)), None)
            if draft and case_tries and (case := self._as_case(draft, model)):
                return case
            plain = plain or draft
            if plain and (len(model.asked) >= case_tries or not model.may_be_asked):
                break
        return plain

    def _as_case(self, draft: Draft, model: ModelWriter) -> Draft | None:
        stem = model.as_case(draft.points[0], draft.content.stem) if draft.may_be_a_case else ""
        content = draft.content.model_copy(update={"stem": stem})
        case = replace(draft, content=content, level="apply")
        return case if stem and self._is_sound(case) else None

    def _is_sound(self, draft: Draft) -> bool:
        if fault := checks.fault(draft, self._gists):
            log.debug("Dropped a draft because %s: %s", fault, draft.content.stem)
        return not fault

    def _question(self, draft: Draft, question_id: str) -> Question:
        sources = [
            Source(
                chunk_id=point.chunk.public_id,
                path=point.chunk.path,
                page=point.chunk.page,
                section=point.chunk.section,
                snippet=point.snippet,
            )
            for point in draft.points
        ]
        # An explanation names no option's letter, since options may be shuffled.
        explanation = "\n".join(map(_quotation, draft.points))
        finished = {"stem": self._full_stem(draft), "explanation": explanation}
        content = draft.content.model_copy(update=finished)
        return Question(
            question_id=question_id,
            question_type=content.type_name,
            difficulty=difficulty_reached(draft.level, self._difficulty),
            max_score=content.default_marks,
            content=content,
            source_trace=SourceTrace(
                document_name=draft.points[0].chunk.doc_name,
                chunk_ids=list(dict.fromkeys(source.chunk_id for source in sources)),
                page_numbers=sorted({source.page for source in sources if source.page}),
                sources=sources,
            ),
        )

    def _full_stem(self, draft: Draft) -> str:
        """Open a stem with what its rule leaves to its heading, or to the sentence before it."""
        point = draft.points[0]
        stem = point.language.space.join(filter(None, [draft.background, draft.content.stem]))
        heading = point.heading if len({each.place for each in draft.points}) == 1 else ""
        title = point.title if self._has_several_documents or not heading else ""
        names = [
            name
            for name in (title, heading)
            if name
            and share_kept(name, stem) < 1
            and not any(checks.mentions(name, secret) for secret in draft.secrets)
        ]
        if not names:
            return stem
        return point.language.message("labelled_stem", label=" · ".join(names), stem=stem)


def _quotation(point: Point) -> str:
    said = point.language.message("source_says", place=point.place, quote=point.snippet)
    # A table's row means nothing without its header.
    return point.language.space.join([point.text, said]) if point.cell else said
