"""Keep a model's <think> text apart from its answer, wherever the frames happen to break."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

OPEN, CLOSE = "<think>", "</think>"


class Piece(NamedTuple):
    """A fragment of a reply."""

    type: Literal["response", "think"]
    delta: str


def separate_thinking(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Drop the tags, and relabel what is between them. Only what could grow into a tag is held back."""
    held, is_thinking = "", False
    for piece in pieces:
        if piece.type == "think":
            yield piece
            continue
        held += piece.delta
        while held:
            if held.startswith(OPEN):
                held, is_thinking = held.removeprefix(OPEN), True
            elif held.startswith(CLOSE):
                held, is_thinking = held.removeprefix(CLOSE), False
            elif OPEN.startswith(held) or CLOSE.startswith(held):
                break
            else:
                next_bracket = held.find("<", 1)
                end = len(held) if next_bracket == -1 else next_bracket
                yield Piece("think" if is_thinking else "response", held[:end])
                held = held[end:]
    if held and not is_thinking:
        yield Piece("response", held)
