"""Fill one place in an exam: draft, check, and replace what fails."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from pydantic import BaseModel

from ragq.inference.embedder import Embedder
from ragq.pipelines.exam import checks
from ragq.pipelines.exam.distractors import Distractors, bound
from ragq.pipelines.exam.drafts import APPLICATION, OPTIONS, UNDERSTANDING, Draft, Drafter
from ragq.pipelines.exam.essays import essays
from ragq.pipelines.exam.examiner import Examiner
from ragq.pipelines.exam.material import Fact, Material
from ragq.questions import CONTENT_TYPES, Question, QuestionType, Source, SourceTrace

MODEL_TRIES = 8
FACTS_TRIED = 200


@dataclass(frozen=True)
class Slot:
    question_id: str
    type: QuestionType
    place: float
    """Where in the material to look first, from 0 to 1."""
    truth: bool = True
    """The key, if it is a true-or-false question."""
    questions_to_come: int = 0


class Written(BaseModel):
    question: Question | None = None
    uses: list[str] = []
    gist: str = ""


@dataclass
class Writer:
    embedder: Embedder
    material: Material
    difficulty: int
    seed: int
    examiner: Examiner | None
    used: set[str] = field(default_factory=set)
    gists: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.distractors = Distractors(self.material, self.embedder)

    def write(self, slot: Slot, number: int) -> Written:
        drafts = self._drafts(slot, Random(f"{self.seed} {number}"))
        for draft in islice(drafts, MODEL_TRIES):
            if examiner := self.examiner:
                worded = examiner.word(draft) if self.difficulty >= UNDERSTANDING else None
                if worded and not checks.fault(worded, self.gists):
                    draft = worded
                elif not examiner.agrees(draft):
                    continue
            return Written(
                question=self._question(slot, draft),
                uses=sorted(draft.uses),
                gist=checks.gist(draft),
            )
        return Written()

    def accept(self, written: Written) -> None:
        self.used.update(written.uses)
        self.gists += filter(None, [written.gist])

    def _drafts(self, slot: Slot, random: Random) -> Iterator[Draft]:
        """At most one from each fact, so that a fact the model stumbles on is soon left."""
        drafter = Drafter(self.material, self.distractors, self.difficulty, random)
        free, seen = self._nearest_and_best(slot, random), set[frozenset[str]]()
        for number, fact in enumerate(free[:FACTS_TRIED]):
            for draft in self._from(drafter, slot, fact, free, may_author=number < 2):
                if not (
                    draft.uses & self.used or draft.uses in seen or checks.fault(draft, self.gists)
                ):
                    seen |= set() if draft.needs_reasoning else {draft.uses}
                    yield draft

    def _from(
        self, drafter: Drafter, slot: Slot, fact: Fact, free: list[Fact], may_author: bool
    ) -> Iterator[Draft]:
        if slot.type == "single_choice":
            if self.examiner and may_author and self.difficulty >= UNDERSTANDING:
                yield from filter(
                    None, [self.examiner.author(fact, self.difficulty, drafter.random)]
                )
            yield from drafter.single_choice(fact)
        elif slot.type == "multiple_choice":
            can_spare = len(free) - OPTIONS >= 2 * slot.questions_to_come
            near = (
                [f for f in free if f is not fact and f.chunk.path == fact.chunk.path]
                if can_spare
                else []
            )
            near.sort(key=lambda other: abs(other.chunk.position - fact.chunk.position))
            yield from drafter.multiple_choice(fact, near[: OPTIONS - 1])
        elif slot.type == "true_false":
            yield from drafter.true_false(fact, slot.truth)
        elif slot.type == "fill_blank":
            yield from drafter.fill_blank(fact)
        else:
            spare = len(free) - slot.questions_to_come
            for draft in essays(self.material, fact):
                if len(draft.uses) <= spare or spare < 0:
                    yield draft

    def _nearest_and_best(self, slot: Slot, random: Random) -> list[Fact]:
        facts = self.material.facts
        procedures = {each.chunk.id for each in self.material.listings}
        wants_lists = slot.type == "subjective" or self.difficulty >= APPLICATION

        def appeal(number: int) -> float:
            fact = facts[number]
            bonus = 2 * (wants_lists and fact.chunk.id in procedures)
            if slot.type == "fill_blank":  # a name may have other forms, which the key would lack
                bonus = 4 * any(target.kind not in ("name", "phrase") for target in fact.targets)
            elif self.difficulty >= APPLICATION and slot.type == "true_false":
                bonus = 2 * any(bound(fact, target) for target in fact.targets)
            return (
                fact.worth
                + bonus
                + random.random()
                - 12 * abs((number + 0.5) / len(facts) - slot.place)
            )

        ranked = sorted(range(len(facts)), key=appeal, reverse=True)
        return [facts[number] for number in ranked if facts[number].key not in self.used]

    def _question(self, slot: Slot, draft: Draft) -> Question:
        sources = [
            Source(
                chunk_id=chunk.public_id,
                path=chunk.path,
                page=chunk.page,
                section=chunk.section,
                snippet=snippet,
            )
            for chunk, snippet in dict.fromkeys(draft.snippets)
        ]
        trace = SourceTrace(
            document_name=draft.snippets[0][0].doc_name,
            chunk_ids=list(dict.fromkeys(source.chunk_id for source in sources)),
            page_numbers=sorted({source.page for source in sources if source.page}),
            sources=sources,
        )
        return Question(
            question_id=slot.question_id,
            question_type=slot.type,
            difficulty=self.difficulty,
            max_score=CONTENT_TYPES[slot.type].default_marks,
            content=CONTENT_TYPES[slot.type].read(draft.content),
            source_trace=trace,
        )
