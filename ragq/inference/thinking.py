"""Keep a model's <think> text apart from its answer, wherever the frames happen to break."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

OPEN, CLOSE = "<think>", "</think>"


class Piece(NamedTuple):
    type: Literal["response", "think"]
    delta: str


def separate_thinking(pieces: Iterable[Piece]) -> Iterator[Piece]:
    held, thinking = "", False
    for piece in pieces:
        if piece.type == "think":
            yield piece
            continue
        held += piece.delta
        while held:
            # Hold back only what could still grow into a tag.
            tag = next((tag for tag in (OPEN, CLOSE) if held.startswith(tag)), None)
            if tag:
                held, thinking = held[len(tag) :], tag == OPEN
            elif OPEN.startswith(held) or CLOSE.startswith(held):
                break
            else:
                end = held.find("<", 1) % (len(held) + 1)
                yield Piece("think" if thinking else "response", held[:end])
                held = held[end:]
    if held and not thinking:
        yield Piece("response", held)
