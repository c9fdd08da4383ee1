"""Fill one slot of an exam: try the plan's points in turn until a draft passes the checks."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from pydantic import BaseModel

from ragq.inference.chat import ChatModel
from ragq.inference.judge import Judge
from ragq.pipelines.exam import by_rule, drafts
from ragq.pipelines.exam.by_model import ModelWriter
from ragq.pipelines.exam.checks import Checker, mentions, share_kept
from ragq.pipelines.exam.drafts import Draft, Item
from ragq.pipelines.exam.levels import difficulty_reached, level_of
from ragq.pipelines.exam.plan import Plan, Slot
from ragq.pipelines.exam.points import Point
from ragq.questions import Question, Source, SourceTrace

log = logging.getLogger(__name__)

MODEL_TRIES = 4
"""How often the chat model is asked for one slot. After that only rules are tried."""
CASE_TRIES = {"single_choice": 3}
"""After this many tries at a case, a plain question will do. Other types get one try."""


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
        self, plan: Plan, chat: ChatModel | None, judge: Judge | None, difficulty: int, seed: int
    ) -> None:
        self._plan = plan
        self._difficulty = difficulty
        self._level = level_of(difficulty)
        self._seed = seed
        self._checker = Checker(judge)
        self._model = ModelWriter(chat, self._checker, self._level) if chat else None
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
        tried: list[str] = []
        draft = self._best_draft(slot, tried)
        if not draft:
            return Outcome(tried_snippets=tried)
        return Outcome(
            question=self._question(draft, question_id),
            gist=draft.gist,
            point_texts=[point.text for point in draft.points],
            tried_snippets=tried,
        )

    def _best_draft(self, slot: Slot, tried: list[str]) -> Draft | None:
        """Find a sound draft, and add to `tried` each point that the model is asked about."""
        random = Random(f"{self._seed} {slot.number}")
        candidates = self._plan.candidates(slot, self._asked)
        wants_case = self._model is not None and self._level == "apply"
        plain: Draft | None = None
        for point in candidates:
            by_rules = self._by_rule(slot, point, candidates, random)
            # The rule's own sentence makes a better statement or blank than a model's wording.
            is_quoted = slot.type in ("true_false", "fill_blank") and not wants_case
            draft = self._first_sound(by_rules) if is_quoted else None
            may_ask = len(tried) < MODEL_TRIES and point.snippet not in self._tried
            if not draft and may_ask and self._model:
                tried.append(point.snippet)
                draft = self._first_sound(self._by_model(self._model, slot, point, random))
            draft = draft or self._first_sound(by_rules)
            if draft and (draft.level == "apply" or not wants_case):
                return draft
            plain = plain or draft
            if plain and len(tried) >= CASE_TRIES.get(slot.type, 1):
                break
        return plain

    def _first_sound(self, made: Iterable[Draft]) -> Draft | None:
        for draft in made:
            if not (fault := self._checker.fault(draft, self._gists)):
                return draft
            log.debug("Dropped a draft because %s: %s", fault, draft.content.stem)
        return None

    def _by_model(
        self, model: ModelWriter, slot: Slot, point: Point, random: Random
    ) -> Iterator[Draft]:
        if slot.type == "subjective":
            return model.written(point)
        if slot.type == "multiple_choice":
            return model.multiple_choice(point, random)
        return _as_type(model.items(point), slot, random)

    def _by_rule(
        self, slot: Slot, point: Point, free: Sequence[Point], random: Random
    ) -> Iterator[Draft]:
        if slot.type == "subjective":
            return by_rule.written(point)
        if slot.type == "multiple_choice":
            return by_rule.multiple_choice(point, free, random)
        return _as_type(by_rule.items(point, self._level), slot, random)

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
        content = draft.content.model_copy(update={"stem": self._labelled_stem(draft)})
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

    def _labelled_stem(self, draft: Draft) -> str:
        """Put the subject before a stem, since a rule often leaves that to its heading."""
        point, stem = draft.points[0], draft.content.stem
        heading = point.heading if len({each.place for each in draft.points}) == 1 else ""
        title = point.title if self._has_several_documents or not heading else ""
        names = [
            name
            for name in (title, heading)
            if name
            and share_kept(name, stem) < 1
            and not any(mentions(name, secret) for secret in draft.secrets)
        ]
        if not names:
            return stem
        return point.language.message("labelled_stem", label=" · ".join(names), stem=stem)


def _as_type(items: Iterable[Item], slot: Slot, random: Random) -> Iterator[Draft]:
    for item in items:
        if slot.type == "single_choice":
            yield from drafts.single_choice(item, slot.key_place, random)
        elif slot.type == "true_false":
            yield from drafts.true_false(item, slot.truth, random)
        else:
            yield from drafts.fill_blank(item)
