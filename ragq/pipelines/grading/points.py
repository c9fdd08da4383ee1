"""The scoring points of a question: those that it gives, or else the parts of its reference."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

from ragq.language import language_of
from ragq.pipelines.grading.reference import STEP_OPENER, Part, parts_of
from ragq.pipelines.grading.wording import as_sentence
from ragq.questions import GivenContent, spelling

MOST_POINTS = 12

Order = Literal["free", "perhaps", "fixed"]
"""Whether the points are steps whose order counts. "What steps can you take?" leaves it open."""

_ANY_ORDER = re.compile(r"(?i)\bany order\b|不分(?:先后|顺序)|顺序不限")
_ASKS_FOR_ORDER = re.compile(
    r"(?i)\bin (?:the \w+ |what |which )?(?:order|sequence)\b(?! to)|按.{0,4}顺序|依次"
)
_ASKS_FOR_STEPS = re.compile(r"(?i)\b(?:steps|procedure|sequence)\b|顺序|步骤|流程")
# "Secondly" and 其次 also count off reasons, so they do not show that one thing follows another.
_SUCCESSION = re.compile("(?i)then|next|after|然后|接着|随后|之后|再|步")


@dataclass(frozen=True)
class Point:
    text: str
    weight: float
    lead_in: str = ""
    """For an item of a list, the words that introduce the list."""
    is_item: bool = False
    """Whether it is a term in a list, and so no statement of its own."""
    opener: str = ""
    """For a step, the "first" or "then" that its text begins with."""

    @property
    def claim(self) -> str:
        """Its own words, without any opener. The order of steps is checked apart."""
        return self.text.removeprefix(self.opener) or self.text

    @property
    def statement(self) -> str:
        """What an answer must state to meet the point."""
        return self.lead_in + self.claim


@dataclass(frozen=True)
class Rubric:
    """All that the answers to one question are marked against."""

    question: str
    reference: str
    points: list[Point]
    all_points: str
    """The points as one text. It is the reference, if they were taken from that."""
    order: Order

    @property
    def key_text(self) -> str:
        """All the words that are known to be right."""
        return f"{self.reference}\n{self.all_points}"


def rubric_of(content: GivenContent) -> Rubric:
    """Return a question's rubric, which has no points if the question has no key of either kind."""
    lines = content.answer if isinstance(content.answer, list) else [content.answer]
    reference = "" if spelling.is_blank(content.answer) else "\n".join(map(str, lines))
    parts = list(parts_of(reference, content.stem))
    given = content.data.scoring_points if content.data else []
    if any(each.weight for each in given):
        points = [Point(each.point, each.weight) for each in given]
        all_points = " ".join(as_sentence(each.text) for each in points)
    else:
        points = _equal_points(parts, language_of(reference).list_separator)
        all_points = reference

    texts = [each.text for each in points] + [each.text for each in parts]
    order = _order(content.stem, reference, texts) if len(points) > 1 else "free"
    if order != "free":
        points = [replace(each, opener=_opener(each.text)) for each in points]
    if len(points) > 2 and all(_is_a_term(each.text) for each in points):
        points = [replace(each, is_item=True) for each in points]
    return Rubric(content.stem, reference or all_points, points, all_points, order)


def _equal_points(parts: list[Part], separator: str) -> list[Point]:
    """Make points of equal weight, joining neighbours until there are few enough to judge."""
    if len(parts) > MOST_POINTS:
        step = math.ceil(len(parts) / MOST_POINTS)
        groups = [parts[start : start + step] for start in range(0, len(parts), step)]
        parts = [
            Part(separator.join(each.text for each in group), group[0].lead_in) for group in groups
        ]
    return [
        Point(each.text, round(1 / len(parts), 4), each.lead_in, each.is_item) for each in parts
    ]


def _order(question: str, reference: str, texts: list[str]) -> Order:
    if _ANY_ORDER.search(question):
        return "free"
    has_succession = "→" in reference or any(_SUCCESSION.search(_opener(text)) for text in texts)
    if has_succession or _ASKS_FOR_ORDER.search(question):
        return "fixed"
    return "perhaps" if _ASKS_FOR_STEPS.search(question) else "free"


def _opener(text: str) -> str:
    found = STEP_OPENER.match(text)
    return found[0] if found else ""


def _is_a_term(text: str) -> bool:
    return text.isascii() and len(text.split()) <= 2
