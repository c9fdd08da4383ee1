"""Searching the LanceDB index. It holds ids and is derived from SQLite; see `index_writer`."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from typing import Any

import lancedb
import numpy as np
from lancedb.expr import col
from lancedb.query import MatchQuery

from ragq.store import chunks, facts
from ragq.store.chunks import Filter, Kind

log = logging.getLogger(__name__)
SYNCED = {"local_fsync": "true"}
PROBES = 32


class Index:
    """Two tables, `terms` and `vectors`. A fact names the current one of each and its model."""

    def __init__(self, state: Path) -> None:
        self.folder = state / "index"
        self.connection = lancedb.connect(
            self.folder,
            read_consistency_interval=timedelta(0),
            session=lancedb.Session(
                index_cache_size_bytes=2 << 30, metadata_cache_size_bytes=32 << 20
            ),
        )
        self.threads = ThreadPoolExecutor(8, "index")
        self._open: dict[Kind, Any] = {}

    def table(self, kind: Kind) -> Any:
        current = facts.index_table(kind).get()
        if current is None:
            raise FileNotFoundError(f"the {kind} table has not been made yet")
        name = current.table
        table = self._open.get(kind)
        if table is None or table.name != name:
            table = self._open[kind] = self.connection.open_table(name, storage_options=SYNCED)
        return table

    def ids(self, kind: Kind) -> list[int] | None:
        """The chunks that a table holds; None if it is damaged or missing."""
        try:
            self._open.pop(kind, None)
            found = self.table(kind).search().select(["id"]).limit(None).to_arrow()
        except Exception as error:  # LanceDB reports damage under many types
            log.warning("The %s index cannot be read: %s", kind, error)
            return None
        return list(np.unique(found["id"].to_numpy()).tolist())

    def by_terms(self, terms: Sequence[str], only: Filter, limit: int) -> dict[int, float]:
        """BM25 scores of the best chunks."""
        if not terms:
            return {}
        match = MatchQuery(" ".join(terms), "terms")  # type: ignore[call-arg]
        found = self._search("terms", lambda table: table.search(match), "_score", only, limit)
        return chunks.containing(terms, only.collections, limit) if found is None else found

    def by_vector(self, vector: np.ndarray, model: str, only: Filter, limit: int) -> list[int]:
        current = facts.index_table("vectors").get()
        if current is None or current.model != model:
            return []

        def nearest(table: Any) -> Any:
            return table.search(vector, "vector").distance_type("l2").nprobes(PROBES)

        return list(self._search("vectors", nearest, "_distance", only, limit) or ())

    def _search(
        self, kind: Kind, start: Callable[[Any], Any], score: str, only: Filter, limit: int
    ) -> dict[int, float] | None:
        """None while the table is damaged or not yet made."""
        if facts.index_table(kind).get() is None or facts.index_is_damaged(kind).get():
            return None
        for _ in range(2):  # the first failure may only mean that the table was just replaced
            try:
                query = start(self.table(kind)).select(["id", score]).limit(limit)
                if only.documents is not None:
                    query = query.where(col("document").isin(list(only.documents)))
                elif only.collections is not None:
                    query = query.where(col("collection").isin(list(only.collections)))
                found = query.to_arrow()
                return dict(zip(found["id"].to_pylist(), found[score].to_pylist(), strict=True))
            except Exception as error:  # LanceDB reports damage under many types
                log.warning("The %s index cannot be searched: %s", kind, error)
                self._open.pop(kind, None)
        facts.index_is_damaged(kind).set(True)
        return None
