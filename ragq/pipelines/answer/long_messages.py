"""Messages that are too long to search for, such as a question with an email pasted under it.

People and front ends put the question before what they paste, or after it.
"""

from dataclasses import dataclass

from ragq.language import sentences, size

END_CHARACTERS = 400
MOST_QUESTIONS = 3
SIZE_FOR_EACH_TOKEN = 1.5
"""A message of this size for each token of the model's window takes about a third of it."""
GAP = "\n[…]\n"


@dataclass(frozen=True)
class Gist:
    """What to search for. It is searched alone, and with its context."""

    question: str
    context: str


def gist_of(text: str) -> Gist:
    """Take the questions at a message's two ends, or with none there, the ends themselves."""
    opening, ending = sentences(text[:END_CHARACTERS]), sentences(text[-END_CHARACTERS:])
    questions = [each for each in opening + ending if each.endswith(("?", "？"))]
    if not questions:
        return Gist(" ".join(opening + ending), context="")
    context = [each for each in opening if each not in questions]
    return Gist(" ".join(questions[-MOST_QUESTIONS:]), " ".join(context))


def fitted(text: str, context_tokens: int) -> str:
    """Give the whole message if the model has room for it beside the evidence, or else its ends."""
    share = SIZE_FOR_EACH_TOKEN * context_tokens / size(text)
    if share >= 1:
        return text
    each_end = int(len(text) * share / 2)
    return text[:each_end] + GAP + text[-each_end:]
