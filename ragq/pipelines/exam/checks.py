"""The checks that every question passes, whoever wrote it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ragq.errors import BadRequest
from ragq.language import size, squeeze, terms
from ragq.pipelines.exam import grammar
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.points import Point
from ragq.questions import Content
from ragq.questions.choice import Choice
from ragq.questions.spelling import canonical

SAME_QUESTION = 0.8
LONGER_KEY = 1.4
"""A key may be this many times as long as the longest wrong option, and one word more."""


@dataclass(frozen=True)
class Draft:
    """A question that has not yet been checked, and has no label or explanation."""

    content: Content
    points: Sequence[Point]
    level: Level
    secrets: Sequence[str] = ()
    """The answers that the stem must not give away."""
    may_be_a_case: bool = False
    """Whether a situation can be put before it without touching what is asked."""

    @property
    def gist(self) -> str:
        return " ".join([self.content.stem, *self.secrets])

    @property
    def background(self) -> str:
        return self.points[0].background


def fault(draft: Draft, earlier_gists: Iterable[str]) -> str | None:
    """Say why a draft cannot be used, for the log."""
    content = draft.content
    try:
        content.check()
    except BadRequest as error:
        return str(error)
    options = [option.content for option in content.options]
    if any(map(grammar.refers_elsewhere, [content.stem, *options])):
        return "it refers to text that the trainee cannot see"
    if len(set(map(canonical, options))) < len(options):
        return "two options are the same"
    if any(mentions(f"{draft.background} {content.stem}", secret) for secret in draft.secrets):
        return "the stem gives the answer away"
    if isinstance(content, Choice) and _key_stands_out(content):
        return "the key's length gives it away"
    if any(_is_same_question(draft.gist, earlier) for earlier in earlier_gists):
        return "it repeats another question"
    return None


def mentions(text: str, answer: str) -> bool:
    """Whether a text has an answer in whole terms: 15 does not mention 5."""
    wanted = set(terms(answer))
    return bool(wanted) and wanted <= set(terms(text)) and squeeze(answer) in squeeze(text)


def _key_stands_out(choice: Choice) -> bool:
    wrong = [each.content for each in choice.options if each.key not in choice.right_keys]
    longest_wrong = max(map(size, wrong), default=0)
    return min(map(size, choice.right_texts)) > LONGER_KEY * longest_wrong + len(" word ")


def _is_same_question(one: str, other: str) -> bool:
    ours, theirs = set(terms(one)), set(terms(other))
    return len(ours & theirs) > SAME_QUESTION * len(ours | theirs)
