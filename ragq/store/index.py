"""Searching the LanceDB index. It holds ids and is derived from SQLite; see `index_writer`."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from typing import Any

import lancedb
import numpy as np
from lancedb.expr import Expr, col
from lancedb.query import MatchQuery

from ragq.process import release_freed_memory
from ragq.store import chunks, facts
from ragq.store.chunks import Filter, Kind
from ragq.store.facts import IndexTable

log = logging.getLogger(__name__)
SYNCED = {"local_fsync": "true"}
PROBES = 32
INDEX_CACHE_BYTES = 1 << 30
METADATA_CACHE_BYTES = 16 << 20
ATTEMPTS = 2  # the first failure may only mean that the table was just replaced


class Index:
    """Two tables, `terms` and `vectors`. A fact names the current one of each, and its model."""

    def __init__(self, state: Path) -> None:
        self.folder = state / "index"
        self.threads = ThreadPoolExecutor(8, "index")
        self._open: dict[Kind, tuple[IndexTable, Any]] = {}

    def connect(self) -> Any:
        """Return a new connection to LanceDB, with empty caches of its own."""
        caches = lancedb.Session(INDEX_CACHE_BYTES, METADATA_CACHE_BYTES)
        return lancedb.connect(self.folder, read_consistency_interval=timedelta(0), session=caches)

    def table(self, kind: Kind) -> Any:
        """Return the current LanceDB table of this kind.

        Each revision is opened anew, since LanceDB's cache would keep all the earlier ones.
        """
        current = _current(kind)
        opened_as, table = self._open.get(kind, (None, None))
        if opened_as != current:
            table = self.connect().open_table(current.table, storage_options=SYNCED)
            self._open[kind] = (current, table)
            release_freed_memory()  # before the new cache's large, sparse buffers can claim it
        return table

    def ids(self, kind: Kind) -> list[int] | None:
        """Return the chunks that a table holds, or None if it is damaged or missing."""
        for _ in range(ATTEMPTS):
            try:
                self._open.pop(kind, None)
                found = self.table(kind).search().select(["id"]).limit(None).to_arrow()
                return list(np.unique(found["id"].to_numpy()).tolist())
            except Exception as error:  # LanceDB reports damage under many types
                log.warning("The %s index cannot be read: %s", kind, error)
        return None

    def is_searchable(self, kind: Kind) -> bool:
        """Search a table for its own first row, on a new connection so that no cache hides damage."""
        for _ in range(ATTEMPTS):
            try:
                table = self.connect().open_table(_current(kind).table)
                for row in table.search().limit(1).to_list():
                    if kind == "terms":
                        _matching(table, row["terms"]).select(["id", "_score"]).to_arrow()
                    else:
                        _nearest(table, row["vector"]).select(["id", "_distance"]).to_arrow()
                return True
            except Exception as error:  # LanceDB reports damage under many types
                log.warning("The %s index fails a trial search: %s", kind, error)
        return False

    def by_terms(self, terms: Sequence[str], only: Filter, limit: int) -> dict[int, float]:
        """Return the BM25 scores of the best chunks. Without the table, the database is scanned."""
        if not terms:
            return {}
        text = " ".join(terms)
        found = self._search("terms", lambda table: _matching(table, text), "_score", only, limit)
        return chunks.containing(terms, only.collections, limit) if found is None else found

    def by_vector(self, vector: np.ndarray, model: str, only: Filter, limit: int) -> list[int]:
        """Return the nearest chunks. There are none while the table holds another model's vectors."""
        current = facts.index_table("vectors").get()
        if current is None or current.model != model:
            return []
        found = self._search(
            "vectors", lambda table: _nearest(table, vector), "_distance", only, limit
        )
        return list(found or ())

    def _search(
        self, kind: Kind, start: Callable[[Any], Any], score: str, only: Filter, limit: int
    ) -> dict[int, float] | None:
        """Return scores by chunk id, or None if the table fails or is not yet made.

        A failure is reported to the indexer, which finds out whether the table is really damaged.
        """
        if facts.index_table(kind).get() is None:
            return None
        condition = _condition(only)
        for _ in range(ATTEMPTS):
            try:
                query = start(self.table(kind)).select(["id", score]).limit(limit)
                if condition is not None:
                    query = query.where(condition)
                found = query.to_arrow()
                return dict(zip(found["id"].to_pylist(), found[score].to_pylist(), strict=True))
            except Exception as error:  # LanceDB reports damage under many types
                log.warning("The %s index cannot be searched: %s", kind, error)
                self._open.pop(kind, None)
        facts.index_is_damaged(kind).set(True)
        return None


def _current(kind: Kind) -> IndexTable:
    current = facts.index_table(kind).get()
    if current is None:
        raise FileNotFoundError(f"the {kind} table has not been made yet")
    return current


def _matching(table: Any, text: str) -> Any:
    return table.search(MatchQuery(text, "terms"))  # type: ignore[call-arg]


def _nearest(table: Any, vector: np.ndarray) -> Any:
    return table.search(vector, "vector").distance_type("l2").nprobes(PROBES)


def _condition(only: Filter) -> Expr | None:
    """Return the rows to search. A document that has just moved counts in its new collection."""
    if only.documents is not None:
        return col("document").isin(list(only.documents))
    if only.collections is None:
        return None
    condition = col("collection").isin(list(only.collections))
    moved = chunks.stale_labels()
    if outside := [id_ for id_, collection in moved.items() if collection not in only.collections]:
        condition &= ~col("document").isin(outside)
    if inside := [id_ for id_, collection in moved.items() if collection in only.collections]:
        condition |= col("document").isin(inside)
    return condition
