"""Questions made by rule from the document's own sentences, with keys that code knows to be right."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations
from random import Random
from string import ascii_uppercase

from ragq.language import NEGATION, is_chinese, localised, squeeze
from ragq.pipelines.exam.distractors import Distractors, bound, figures_around, opposite
from ragq.pipelines.exam.material import Fact, Listing, Material, heading_of, statements
from ragq.pipelines.exam.targets import DEFINITION, WORTH, Target
from ragq.pipelines.questions import BLANK, Content, Data, Option, QuestionType, ScoringPoint
from ragq.store.chunks import Chunk

RECALL, UNDERSTANDING, APPLICATION = 1, 3, 4
OPTIONS = 4
_CAUSE = re.compile(
    r"(?P<effect>.{15,}?)[,，]? ?(?P<cause>(?:(?<= )because|是?因为|是由于|是为了).{10,})"
)
_AN_EXAMPLE = re.compile(r"(?:such as|including|includes?|like|例如|比如|包括)[^.;。；]*$")
_BEFORE_A_SUBJECT = re.compile(r"(?:^(?:The )?|^[^,，]{0,30}[,，] ?(?:the )?)$")


@dataclass(frozen=True)
class Draft:
    type: QuestionType
    content: Content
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
) -> Content:
    shuffled = random.sample([*right, *wrong], len(right) + len(wrong))
    options = [
        Option(key=key, content=text) for key, text in zip(ascii_uppercase, shuffled, strict=False)
    ]
    keys = [option.key for option in options if option.content in right]
    return Content(
        stem=stem,
        data=Data(options=options),
        answer=keys if len(right) > 1 else keys[0],
        explanation=why,
    )


def because(*texts: str) -> str:
    said = ("" if is_chinese(texts[0]) else " ").join(texts)
    return localised(said, f"依据：{said}", f"The document says: {said}")


def _from(type_: QuestionType, content: Content, *facts: Fact) -> Draft:
    snippets = [(fact.chunk, fact.snippet) for fact in facts]
    return Draft(type_, content, snippets, frozenset(fact.key for fact in facts), facts=facts)


class Drafter:
    """Each method gives the questions of its type that a fact allows, best first."""

    def __init__(
        self, material: Material, distractors: Distractors, difficulty: int, random: Random
    ) -> None:
        self.material, self.distractors, self.difficulty, self.random = (
            material,
            distractors,
            difficulty,
            random,
        )
        self.close = difficulty >= UNDERSTANDING

    def single_choice(self, fact: Fact) -> Iterator[Draft]:
        if self.difficulty >= APPLICATION:
            yield from self._next_step(fact)
        for target in self._sole_targets(fact):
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
            content = Content(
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
            content = Content(
                stem=titled(fact.chunk, text, answer),
                data=Data(blank_count=1),
                answer=[list(dict.fromkeys([answer, target.text]))],
                explanation=because(fact.text),
            )
            yield replace(_from("fill_blank", content, fact), asks_for=(fact, target))

    def subjective(self, fact: Fact) -> Iterator[Draft]:
        chunk, title, like = fact.chunk, heading_of(fact.chunk), fact.text
        for listing in self._listings_of(fact):
            about = listing.lead.rstrip(":：") or title
            stem = localised(
                like, f"请列出各项：{about}。", f"Complete this with every item. {about}: …"
            )
            if listing.is_procedure:
                about = title or about
                stem = localised(
                    like,
                    f"请按顺序说明“{about}”的各个步骤。",
                    f"Describe, in order, the steps for “{about}”.",
                )
            yield self._open(chunk, titled(chunk, stem), listing.items)
        if defined := DEFINITION.match(fact.text):
            term = defined["en"] or defined["zh"]
            yield self._open(
                chunk,
                localised(like, f"请解释什么是“{term}”。", f"Explain what is meant by “{term}”."),
                [fact.snippet],
            )
        if (cause := _CAUSE.fullmatch(fact.snippet)) and not NEGATION.search(cause["effect"][-5:]):
            effect = cause["effect"]
            stem = localised(like, f"{effect}。请说明原因。", f"{effect}. Explain why.")
            yield replace(
                self._open(chunk, titled(chunk, stem), [cause["cause"].strip()]),
                uses=frozenset([fact.key]),
            )
        in_section = [
            each
            for each in self.material.chunks
            if (each.path, each.section) == (chunk.path, chunk.section)
        ]
        said = statements(chunk)
        if (
            title
            and len(in_section) == 1
            and 2 <= len(said) <= 6
            and fact.snippet in said
            and "| " not in chunk.body
        ):
            stem = localised(
                like,
                f"请简述关于“{title}”的要点（{len(said)}点）。",
                f"State the {len(said)} main points on “{title}”.",
            )
            yield self._open(chunk, stem, said)
        for target in (t for t in fact.targets if t.kind in ("name", "term") and not fact.is_cell):
            # The key must be all that the document has to say, or a right answer could miss it.
            told = [
                (c, text)
                for c in self.material.chunks
                if target.text in c.body
                for text in statements(c)
                if target.text in text
            ]
            if (
                1 <= len(told) <= 3
                and all(c is chunk for c, _ in told)
                and _BEFORE_A_SUBJECT.match(fact.text[: target.start])
            ):
                stem = localised(
                    like,
                    f"根据所学内容，说明与“{target.text}”有关的情况。",
                    f"What have you learned about {target.text}? Give the main facts.",
                )
                yield self._open(chunk, titled(chunk, stem), [text for _, text in told])

    def _open(self, chunk: Chunk, stem: str, points: Sequence[str]) -> Draft:
        keywords = [
            f.targets[0].text
            for f in self.material.facts
            if f.chunk is chunk and f.targets and f.snippet in points
        ]
        weighted = [ScoringPoint(point=point, weight=1 / len(points)) for point in points]
        data = Data(
            scoring_points=weighted, keywords=keywords or [heading_of(chunk) or chunk.doc_id]
        )
        content = Content(
            stem=stem, data=data, answer="\n".join(points), explanation=because(*points)
        )
        return Draft(
            "subjective",
            content,
            [(chunk, point) for point in points],
            frozenset(map(squeeze, points)),
        )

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
        facts, lies, wanted = facts[:OPTIONS], dict[Fact, str](), self.random.choice((1, 2, 2))
        shuffled = self.random.sample(facts, OPTIONS)
        for fact in sorted(shuffled, key=lambda each: each.worth < WORTH["name"]):
            if len(lies) < wanted and (lie := next(self._falsehoods(fact), None)):
                lies[fact] = lie
        if lies:
            shared = len({fact.chunk.section for fact in facts}) == 1
            said = {
                lies.get(f, f.text) if shared else titled(f.chunk, lies.get(f, f.text)): f
                not in lies
                for f in facts
            }
            stem = localised(
                facts[0].text,
                "下列说法中，哪些是正确的？",
                "Which of these statements are correct?",
            )
            right, wrong = (
                [text for text, truth in said.items() if truth == side] for side in (True, False)
            )
            why = because(*(fact.text for fact in facts))
            content = choice(
                titled(facts[0].chunk, stem) if shared else stem, right, wrong, self.random, why
            )
            claims = {lies.get(fact, fact.text): fact not in lies for fact in facts}
            yield replace(_from("multiple_choice", content, *facts), claims=claims)

    def _listings_of(self, fact: Fact) -> list[Listing]:
        return [each for each in self.material.listings if each.chunk is fact.chunk]

    def _next_step(self, fact: Fact) -> Iterator[Draft]:
        for listing in self._listings_of(fact):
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
                    content = Content(stem=stem, answer=truth, explanation=why)
                    draft = _from("true_false", content, fact)
                    yield replace(draft, needs_reasoning=True, claims={stem: truth})
