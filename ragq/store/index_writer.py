"""Writing the LanceDB index, which one process does. Rows are added or removed, never merged."""

import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from lancedb.index import FTS, IvfSq
from peewee import chunked

from ragq.language import terms
from ragq.store import chunks, facts
from ragq.store.chunks import KINDS, Chunk, Kind
from ragq.store.database import new_id
from ragq.store.index import SYNCED, Index

BATCH = 5000
VECTOR_INDEX_FROM = 10_000
TIDY_AT = 40
ROWS_AS_UNTIDY_AS_A_COMMIT = {"terms": 25, "vectors": 100}
OLD_VERSIONS_KEPT = timedelta(seconds=30)  # a search may still be reading one
_OWN_TERMS = FTS(
    base_tokenizer="whitespace",
    stem=False,
    remove_stop_words=False,
    ascii_folding=False,
    lower_case=False,
    max_token_length=200,
)


class IndexWriter:
    def __init__(self, index: Index, model: str, dimension: int) -> None:
        self.index, self.model, self.dimension = index, model, dimension
        self.untidiness = dict.fromkeys(KINDS, 0)
        self._lock = threading.RLock()
        self._rebuilding = threading.Lock()
        self._unchecked = set(KINDS)

    def add(self, kind: Kind, batch: list[Chunk]) -> None:
        """Index those that still lack an entry. For vectors, their embeddings must be stored."""
        new = self._rows(kind, batch)
        with self._writing(kind) as table:
            wanted = chunks.still_in_backlog(kind, (chunk.id for chunk in batch))
            new = new.filter(np.isin(new["id"].to_numpy(), list(wanted)))
            if len(new):
                table.add(new)
                self.untidiness[kind] += 1 + len(new) // ROWS_AS_UNTIDY_AS_A_COMMIT[kind]
            chunks.strike_off(kind, wanted)
        if self.untidiness[kind] >= TIDY_AT:
            self.tidy(kind)

    def collect_dead(self) -> None:
        for ids in chunked(chunks.dead(), 20_000):
            for kind in KINDS:
                with self._writing(kind) as table:
                    table.delete(f"id IN ({','.join(map(str, ids))})")
                    self.untidiness[kind] += 1
            facts.index_holds_deleted_text.set(True)
            chunks.strike_off("dead", ids)

    def tidy(self, kind: Kind) -> None:
        """Merge small files, take new rows into the search structures, drop old versions."""
        with self._writing(kind) as table:
            table.optimize(cleanup_older_than=OLD_VERSIONS_KEPT, delete_unverified=True)
            if kind == "vectors":
                self._index_vectors(table)
            self.untidiness[kind] = 0

    def check(self) -> None:
        """Bring the backlog into line with the tables after a start, a fault or a new model."""
        for kind in KINDS:
            if kind not in self._unchecked and not facts.index_is_damaged(kind).get():
                continue
            with self._rebuilding:
                current = facts.index_table(kind).get()
                usable = current and (kind == "terms" or current.model == self.model)
                if not (
                    usable and not facts.index_is_damaged(kind).get() and self._reconcile(kind)
                ):
                    self._rebuild(kind)

    def rebuild(self) -> None:
        """Start both tables afresh, which alone removes every trace of deleted text."""
        with self._rebuilding:
            facts.index_holds_deleted_text.set(False)
            try:
                for kind in KINDS:
                    self._rebuild(kind)
            except BaseException:
                facts.index_holds_deleted_text.set(True)
                raise

    def _rebuild(self, kind: Kind) -> None:
        """The old table serves searches and takes writes until the new one is whole."""
        name = f"{kind}-{new_id()}"
        schema = self._rows(kind, []).schema
        table = self.index.connection.create_table(name, schema=schema, storage_options=SYNCED)
        for batch in chunks.in_batches(BATCH):
            if len(new := self._rows(kind, batch)):
                table.add(new)
        if kind == "terms":
            table.create_index("terms", config=_OWN_TERMS)
        else:
            self._index_vectors(table)
        with self._lock:
            self._unchecked.add(kind)
            facts.index_table(kind).set(facts.IndexTable(name, self.model))
            facts.index_is_damaged(kind).set(False)
            self._reconcile(kind)
            for old in self.index.folder.glob(f"{kind}-*"):
                if old.stem != name:
                    shutil.rmtree(old)

    def _reconcile(self, kind: Kind) -> bool:
        with self._lock:
            if (ids := self.index.ids(kind)) is None:
                return False
            chunks.reset_backlog(kind, ids)
            self._unchecked.discard(kind)
            return True

    @contextmanager
    def _writing(self, kind: Kind) -> Iterator[Any]:
        with self._lock:
            if kind in self._unchecked:
                raise OSError(f"the {kind} index is being checked")
            try:
                yield self.index.table(kind)
            except Exception as error:
                self._unchecked.add(kind)  # the rows may be in without being struck off
                if "No space left" not in str(error):
                    facts.index_is_damaged(kind).set(True)
                raise OSError(f"the {kind} index cannot be written: {error}") from error

    def _index_vectors(self, table: Any) -> None:
        """Train the vector index once it pays, and again when the table has outgrown it."""
        count = table.count_rows()
        trained = facts.vector_index_rows.get().get(table.name, 0)
        if count >= max(VECTOR_INDEX_FROM, 2 * trained):
            config = IvfSq(distance_type="l2", num_partitions=int(count**0.5 / 4), sample_rate=64)
            table.create_index("vector", config=config, replace=True)
            facts.vector_index_rows.set({table.name: count})

    def _rows(self, kind: Kind, batch: list[Chunk]) -> pa.Table:
        if kind == "terms":
            texts = (" ".join(terms(f"{chunk.doc_id}\n{chunk.text}")) for chunk in batch)
            return _owners(batch).append_column("terms", pa.array(texts, pa.string()))
        stored = chunks.embeddings(self.model, [chunk.digest for chunk in batch])
        blobs = [stored.get(chunk.digest, b"") for chunk in batch]
        windows = [len(blob) // (2 * self.dimension) for blob in blobs]
        values = np.frombuffer(b"".join(blobs), np.float16).astype(np.float32)
        owners = _owners(c for c, count in zip(batch, windows, strict=True) for _ in range(count))
        return owners.append_column(
            "vector", pa.FixedSizeListArray.from_arrays(values, self.dimension)
        )


def _owners(batch: Iterable[Chunk]) -> pa.Table:
    schema = pa.schema({"id": pa.int64(), "document": pa.int64(), "collection": pa.string()})
    listed = [{"id": c.id, "document": c.document_id, "collection": c.collection} for c in batch]
    return pa.Table.from_pylist(listed, schema)
