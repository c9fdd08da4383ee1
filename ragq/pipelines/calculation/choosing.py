"""Choose the table that a question is about, among those that its search found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from ragq.errors import TooLarge, Unavailable
from ragq.inference.embedder import Embedder
from ragq.language import message
from ragq.passage import is_row
from ragq.pipelines.calculation.columns import Column
from ragq.pipelines.calculation.mentions import Mentions, content_terms, mentions_in
from ragq.pipelines.calculation.tables import Table, tables_in
from ragq.store import chunks, documents
from ragq.store.chunks import Chunk
from ragq.store.documents import Known

MOST_DOCUMENTS = 3
MOST_TABLES = 6
MOST_CHUNKS = 60_000
MOST_COLUMNS = 16
RANK_WEIGHT = 0.05


@dataclass(frozen=True)
class Candidate:
    table: Table
    title: str
    """What the model is told that the table is."""
    chunk: Chunk
    """The best of its chunks in the search."""
    mentions: Mentions
    coverage: float
    """The share of the question's words that are in its name, columns or values."""
    is_unfinished: bool

    @property
    def name(self) -> str:
        """What an answer calls the table."""
        file, title = self.chunk.doc_name, self.table.title
        return file if title in file else f"{file} ({title})"

    @property
    def named_row_count(self) -> int | None:
        """How many rows have the values that the question names, if it names any."""
        by_place: dict[tuple[int, int], np.ndarray] = {}
        by_column: dict[Column, np.ndarray] = {}
        for each in self.mentions.sure_values:
            if (each.start, each.end) not in by_place:
                rows = by_place[each.start, each.end] = np.isin(each.column.codes, each.codes)
                by_column[each.column] = by_column.get(each.column, rows) | rows
        return int(np.all(list(by_column.values()), axis=0).sum()) if by_column else None


def has_rows(text: str) -> bool:
    return any(map(is_row, text.split("\n")))


class Shelf:
    """Reads the tables of documents, and keeps those of the last few."""

    def __init__(self) -> None:
        self._tables_of = lru_cache(maxsize=MOST_DOCUMENTS)(_Tables)

    def candidates(
        self, question: str, earlier: str, found: Sequence[Chunk], today: date
    ) -> list[Candidate]:
        """List the tables that these chunks are in, the likeliest first. `found` is best first."""
        asked = content_terms(f"{earlier} {question}")
        candidates = []
        for document, table, chunk in self._tables(found):
            title = f"{chunk.doc_id} {table.title}".strip()
            mentions = mentions_in(question, earlier, title, table.columns, today)
            said = [mentions.words(each) for each in mentions.sure_values]
            names = [column.name for column in table.columns]
            own = content_terms(" ".join([title, *names, *said]))
            coverage = len(asked & own) / max(len(asked), 1)
            candidates.append(
                Candidate(table, title, chunk, mentions, coverage, document.is_unfinished)
            )
            if len(candidates) == MOST_TABLES:
                break
        scores = [each.coverage - RANK_WEIGHT * rank for rank, each in enumerate(candidates)]
        return [candidates[index] for index in np.argsort(np.negative(scores), kind="stable")]

    def _tables(self, found: Sequence[Chunk]) -> Iterator[tuple[Known, Table, Chunk]]:
        ids = list(dict.fromkeys(chunk.document_id for chunk in found))[:MOST_DOCUMENTS]
        for document in filter(None, map(_known, ids)):
            own = [chunk for chunk in found if chunk.document_id == document.id]
            try:
                tables = list(self._tables_of(document).holding(own))
            except (TooLarge, Unavailable):
                if document.id == ids[0]:
                    raise
                continue
            yield from ((document, table, chunk) for table, chunk in tables)


def _known(document_id: int) -> Known | None:
    return next(iter(documents.select_known("document d WHERE id = ?", document_id)), None)


class _Tables:
    """The tables of one version of a document. Each is typed when a question first comes to it."""

    def __init__(self, document: Known) -> None:
        if document.chunk_count > MOST_CHUNKS:
            raise TooLarge(message("calculation_too_large"))
        whole = chunks.of_document(document.id)
        # A large change is stored in several steps, between which old and new rows are mixed.
        is_whole = [chunk.position for chunk in whole] == list(range(document.chunk_count))
        if document.unread or not is_whole or _known(document.id) != document:
            raise Unavailable(message("calculation_being_read", path=document.path))
        self._written = tables_in(whole)

    def holding(self, found: list[Chunk]) -> Iterator[tuple[Table, Chunk]]:
        seen = set()
        for chunk in found:
            for number, written in enumerate(self._written):
                if chunk.position in written.positions and number not in seen:
                    seen.add(number)
                    if written.typed:
                        yield written.typed, chunk


def columns_for(candidate: Candidate, embedder: Embedder) -> list[Column]:
    """Cut a wide table down to its first column, those that the question names, and their like."""
    columns, mentions = candidate.table.columns, candidate.mentions
    if len(columns) <= MOST_COLUMNS:
        return columns
    asked = content_terms(mentions.text)
    shared = np.array([len(asked & content_terms(column.name)) for column in columns], float)
    holders = {each.column for each in mentions.sure_values} | {columns[0]}
    if mentions.periods:
        holders.update([column for column in columns if column.kind == "date"][:2])
    scores = shared + [100 * (column in holders) for column in columns]
    near = np.argsort(-scores, kind="stable")[: 10 * MOST_COLUMNS]
    question, *names = embedder.queries([mentions.text, *(columns[index].name for index in near)])
    scores[near] += 1 + np.array(names) @ question
    return [columns[index] for index in sorted(np.argsort(-scores)[:MOST_COLUMNS])]
