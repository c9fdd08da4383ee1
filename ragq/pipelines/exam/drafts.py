"""Objective questions made by rule from the document's own sentences, with keys that code knows to be right."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations
from random import Random
from string import ascii_uppercase

from ragq.language import is_chinese, localised, squeeze
from ragq.pipelines.exam.distractors import Distractors, bound, figures_around, opposite
from ragq.pipelines.exam.material import Fact, Material, heading_of
from ragq.pipelines.exam.targets import WORTH, Target
from ragq.questions import BLANK, Data, GivenContent, Option, QuestionType
from ragq.store.chunks import Chunk

UNDERSTANDING, APPLICATION = 3, 4
OPTIONS = 4
_AN_EXAMPLE = re.compile(r"(?:such as|including|includes?|like|例如|比如|包括)[^.;。；]*$")


@dataclass(frozen=True)
class Draft:
    type: QuestionType
    content: GivenContent
    snippets: list[tuple[Chunk, str]]
    uses: frozenset[str]
    """The keys of the statements that it gives away, and that no other question may use."""
    asks_for: tuple[Fact, Target] | None = None
    """Set where the model may put the stem into its own words."""
    needs_reasoning: bool = False
    claims: dict[str, bool] = field(default_factory=dict)
    """Statements whose truth is the question."""
    facts: tuple[Fact, ...] = ()

    @property
    def stated(self) -> list[str]:
        """What the snippets say, with a table's cells as statements."""
        return [fact.text for fact in self.facts] or [text for _, text in self.snippets]

    @property
    def source(self) -> str:
        return "\n".join(self.stated)


def titled(chunk: Chunk, stem: str, *secrets: str) -> str:
    """A stem says what it is about, unless that would give its answer away."""
    title = heading_of(chunk)
    if (
        not title
        or squeeze(title) in squeeze(stem)
        or any(squeeze(s) in squeeze(title) for s in secrets)
    ):
        return stem
    return localised(stem, f"【{title}】{stem}", f"[{title}] {stem}")


def choice(
    stem: str, right: Sequence[str], wrong: Sequence[str], random: Random, why: str
) -> GivenContent:
    shuffled = random.sample([*right, *wrong], len(right) + len(wrong))
    options = [
        Option(key=key, content=text) for key, text in zip(ascii_uppercase, shuffled, strict=False)
    ]
    keys = [option.key for option in options if option.content in right]
    return GivenContent(
        stem=stem,
        data=Data(options=options),
        answer=keys if len(right) > 1 else keys[0],
        explanation=why,
    )


def because(*texts: str) -> str:
    said = ("" if is_chinese(texts[0]) else " ").join(texts)
    return localised(said, f"依据：{said}", f"The document says: {said}")


def _from(type_: QuestionType, content: GivenContent, *facts: Fact) -> Draft:
    snippets = [(fact.chunk, fact.snippet) for fact in facts]
    return Draft(type_, content, snippets, frozenset(fact.key for fact in facts), facts=facts)


class Drafter:
    """Each method gives the questions of its type that a fact allows, best first."""

    def __init__(
        self, material: Material, distractors: Distractors, difficulty: int, random: Random
    ) -> None:
        self.material = material
        self.distractors = distractors
        self.difficulty = difficulty
        self.random = random
        self.close = difficulty >= UNDERSTANDING

    def single_choice(self, fact: Fact) -> Iterator[Draft]:
        if self.difficulty >= APPLICATION:
            yield from self._next_step(fact)
        for target in self._sole_targets(fact):
            if target.figure and bound(fact, target) and not fact.is_rule:
                continue  # where "over 500 came" is true, so is "over 400"
            wrong = self.distractors.wrong(fact, target, OPTIONS - 1, self.close, self.random)
            if len(wrong) == OPTIONS - 1:
                stem = titled(fact.chunk, fact.with_blank(target, BLANK), target.text)
                content = choice(stem, [target.text], wrong, self.random, because(fact.text))
                yield replace(_from("single_choice", content, fact), asks_for=(fact, target))

    def multiple_choice(self, fact: Fact, spare: Sequence[Fact]) -> Iterator[Draft]:
        """`spare` are facts near this one that the exam can afford to spend on it."""
        yield from self._statements([fact, *spare])
        for pair in combinations(sorted(self._sole_targets(fact)[:3], key=lambda t: t.start), 2):
            wrong = [
                w for t in pair for w in self.distractors.wrong(fact, t, 1, self.close, self.random)
            ]
            if len(wrong) == len(pair):
                text = fact.with_blank(pair[1], BLANK)
                text = text[: pair[0].start] + BLANK + text[pair[0].end :]
                stem = localised(
                    text, f"哪两项应填入空格？{text}", f"Which two options fill the blanks? {text}"
                )
                right = [target.text for target in pair]
                content = choice(
                    titled(fact.chunk, stem, *right), right, wrong, self.random, because(fact.text)
                )
                lies = (
                    fact.with_blank(target, filling)
                    for target, filling in zip(pair, wrong, strict=True)
                )
                yield replace(
                    _from("multiple_choice", content, fact), claims=dict.fromkeys(lies, False)
                )

    def true_false(self, fact: Fact, truth: bool) -> Iterator[Draft]:
        if self.difficulty >= APPLICATION:
            yield from self._within_limit(fact, truth)
        for text in [fact.text] if truth else self._falsehoods(fact):
            content = GivenContent(
                stem=titled(fact.chunk, text), answer=truth, explanation=because(fact.text)
            )
            yield replace(_from("true_false", content, fact), claims={text: truth})

    def fill_blank(self, fact: Fact) -> Iterator[Draft]:
        for target in self._sole_targets(fact):
            is_example = not target.figure and _AN_EXAMPLE.search(fact.text[: target.start])
            if is_example or (target.kind == "phrase" and not is_chinese(target.text)):
                continue  # too many other words would do as well
            answer = target.figure or target.text
            text = fact.with_blank(target, target.text.replace(answer, BLANK, 1))
            content = GivenContent(
                stem=titled(fact.chunk, text, answer),
                data=Data(blank_count=1),
                answer=[list(dict.fromkeys([answer, target.text]))],
                explanation=because(fact.text),
            )
            yield replace(_from("fill_blank", content, fact), asks_for=(fact, target))

    def _sole_targets(self, fact: Fact) -> list[Target]:
        """None where another statement has the same words around its own, different, filling."""
        return [
            t
            for t in fact.targets
            if not self.material.says_elsewhere(fact, fact.with_blank(t, " "))
        ]

    def _falsehoods(self, fact: Fact) -> Iterator[str]:
        made = (
            self.distractors.falsehood(fact, t, self.close, self.random)
            for t in self._sole_targets(fact)
        )
        return filter(None, chain(made, [opposite(fact.text)]))

    def _statements(self, facts: Sequence[Fact]) -> Iterator[Draft]:
        if len(facts) < OPTIONS:
            return
        facts = facts[:OPTIONS]
        lies = dict[Fact, str]()
        wanted = self.random.choice((1, 2, 2))
        shuffled = self.random.sample(facts, OPTIONS)
        for fact in sorted(shuffled, key=lambda each: each.worth < WORTH["name"]):
            if len(lies) < wanted and (lie := next(self._falsehoods(fact), None)):
                lies[fact] = lie
        if lies:
            shared = len({fact.chunk.section for fact in facts}) == 1
            texts = {fact: lies.get(fact, fact.text) for fact in facts}
            shown = {f: text if shared else titled(f.chunk, text) for f, text in texts.items()}
            stem = localised(
                facts[0].text,
                "下列说法中，哪些是正确的？",
                "Which of these statements are correct?",
            )
            right = [shown[fact] for fact in facts if fact not in lies]
            wrong = [shown[fact] for fact in facts if fact in lies]
            why = because(*(fact.text for fact in facts))
            content = choice(
                titled(facts[0].chunk, stem) if shared else stem, right, wrong, self.random, why
            )
            claims = {text: fact not in lies for fact, text in texts.items()}
            yield replace(_from("multiple_choice", content, *facts), claims=claims)

    def _next_step(self, fact: Fact) -> Iterator[Draft]:
        for listing in self.material.listings_in(fact.chunk):
            if listing.is_procedure and len(steps := listing.items) > OPTIONS:
                at = self.random.randrange(len(steps) - 1)
                done = steps[at].rstrip(".。；;")
                stem = localised(
                    done,
                    f"刚完成“{done}”这一步，下一步应当做什么？",
                    f"This step has just been done: “{done}”. What comes next?",
                )
                wrong = self.random.sample([*steps[:at], *steps[at + 2 :]], OPTIONS - 1)
                content = choice(
                    titled(fact.chunk, stem),
                    [steps[at + 1]],
                    wrong,
                    self.random,
                    because(*steps[at : at + 2]),
                )
                snippets = [(fact.chunk, step) for step in steps[at : at + 2]]
                yield Draft(
                    "single_choice",
                    content,
                    snippets,
                    frozenset(map(squeeze, steps[at : at + 2])),
                    needs_reasoning=True,
                )

    def _within_limit(self, fact: Fact, truth: bool) -> Iterator[Draft]:
        """The limit is not shown: it has to be recalled, then applied to a case."""
        for target in self._sole_targets(fact):
            if target.kind == "number" and (side := bound(fact, target)):
                below, above = figures_around(fact, target, self.close)
                for case in (above if (side > 0) == truth else below)[:1]:
                    rule = fact.with_blank(target, BLANK)
                    stem = localised(
                        rule,
                        f"“{rule}”{case}在这条规定所指的范围内。",
                        f"“{rule}” A case of {case} is in the range that this describes.",
                    )
                    stem, why = titled(fact.chunk, stem), because(fact.text)
                    content = GivenContent(stem=stem, answer=truth, explanation=why)
                    draft = _from("true_false", content, fact)
                    yield replace(draft, needs_reasoning=True, claims={stem: truth})
