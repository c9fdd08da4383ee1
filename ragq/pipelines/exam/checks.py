"""What code can tell is wrong with a question."""

from collections.abc import Iterable

from ragq.language import squeeze, terms
from ragq.pipelines.exam.drafts import Draft
from ragq.pipelines.exam.material import LEANS_ON_TEXT
from ragq.questions import CONTENT_TYPES
from ragq.questions.choice import Choice
from ragq.questions.fill_blank import FillBlank
from ragq.questions.spelling import canonical

SAME_QUESTION = 0.8


def mentions(text: str, answer: str) -> bool:
    """As whole terms: 15 does not mention 5."""
    wanted, held = terms(answer), terms(text)
    return bool(wanted) and set(wanted) <= set(held) and squeeze(answer) in squeeze(text)


def right_answers(draft: Draft) -> list[str]:
    content = CONTENT_TYPES[draft.type].read(draft.content)
    if isinstance(content, FillBlank):
        return [accepted[0] for accepted in content.answer]
    return content.right_texts if isinstance(content, Choice) else []


def gist(draft: Draft) -> str:
    return " ".join([draft.content.stem, *(draft.claims or right_answers(draft))])


def fault(draft: Draft, earlier: Iterable[str]) -> str | None:
    """`earlier` has the gist of each question that the exam already holds."""
    stem, options = draft.content.stem, [option.content for option in draft.content.options]
    right = right_answers(draft)
    if not all(snippet and snippet in chunk.body for chunk, snippet in draft.snippets):
        return "the snippet is not in the source"
    if any(map(LEANS_ON_TEXT.search, [stem, *options])):
        return "it leans on text that the student cannot see"
    if len({canonical(option) for option in options}) < len(options) or not all(
        map(squeeze, options)
    ):
        return "two options are the same"
    if any(mentions(stem, answer) for answer in right):
        return "the stem gives the answer away"
    is_quoted = not (draft.needs_reasoning or draft.claims)
    if is_quoted and not all(mentions(draft.source, answer) for answer in right):
        return "the snippet does not support the key"
    own = set(terms(gist(draft)))
    for other in map(set, map(terms, earlier)):
        if (
            draft.type != "subjective" and len(own & other) > SAME_QUESTION * len(own | other)
        ) or own == other:
            return "it repeats another question"
    return None
