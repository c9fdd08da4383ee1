"""Put the answers that were calculated over tables into a response."""

from collections.abc import Iterator

from ragq.inference.thinking import Piece
from ragq.language.catalog import joined
from ragq.pipelines.answer.understand import Understanding
from ragq.store.conversations import Turn


def left_to_answer(understood: Understanding) -> str:
    """Give the question without the parts that were calculated."""
    rest = [part.asked for part in understood.parts if not part.calculated]
    return understood.question if len(rest) == len(understood.parts) else " ".join(rest)


class Calculations:
    """The calculated parts of one answer. Making it adds their tables to the turn's evidence."""

    def __init__(self, understood: Understanding, turn: Turn) -> None:
        self._turn = turn
        self._results = [part.calculated for part in understood.parts if part.calculated]
        self._is_whole_answer = len(self._results) == len(understood.parts)
        self._first_table = len(turn.evidence)
        self._texts = []
        for result in self._results:
            citation = ""
            if result.source:
                index = len(turn.evidence) + 1
                turn.evidence = [*turn.evidence, result.source.model_copy(update={"index": index})]
                citation = f" [{index}]"
            self._texts.append(result.text + citation)

    def after(self, other_pieces: Iterator[Piece]) -> Iterator[Piece]:
        """Give the answer to the question's other parts, if it has any, and then these."""
        turn = self._turn
        if not self._is_whole_answer:
            yield from other_pieces
        if not self._results:
            return
        tables = turn.evidence[self._first_table :]
        turn.sources = [each for each in turn.sources if each not in tables] + tables
        turn.refused = not turn.sources
        if tables and self._is_whole_answer:
            turn.mode = "model"
        notices = dict.fromkeys([turn.notice, *(result.notice for result in self._results)])
        turn.notice = joined(" ", filter(None, notices)) or None
        for text in self._texts:
            yield Piece("response", f"\n\n{text}" if turn.answer else text)
