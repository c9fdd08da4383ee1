"""Writing the LanceDB index, which one process does. Rows are added or removed, never merged."""

import shutil
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
from lancedb.index import FTS, IvfSq
from peewee import chunked

from ragq.language import terms
from ragq.language.keywords import TERMS_VERSION
from ragq.store import chunks, facts
from ragq.store.chunks import KINDS, Chunk, Kind
from ragq.store.database import new_id
from ragq.store.index import SYNCED, Index

BATCH = 5000
DELETED_AT_ONCE = 20_000
RELABELLED_AT_ONCE = 2000
VECTOR_INDEX_FROM = 10_000
OLD_VERSIONS_KEPT = timedelta(seconds=30)  # a search may still be reading one

# Each commit makes a table one unit less tidy, and so does each so many rows.
TIDY_AT = 40
ROWS_AS_UNTIDY_AS_A_COMMIT = {"terms": 25, "vectors": 100}

# A table that passes its trial is rebuilt all the same if errors are reported this often.
REPORTS_TO_REBUILD = 5
REPORT_COUNTS_FOR_SECONDS = 600

# ragq makes its own terms, so LanceDB only splits them at spaces.
_OWN_TERMS = FTS(
    base_tokenizer="whitespace",
    stem=False,
    remove_stop_words=False,
    ascii_folding=False,
    lower_case=False,
    max_token_length=200,
)
_LABELS = pa.schema({"id": pa.int64(), "document": pa.int64(), "collection": pa.string()})


class EmbeddingModel(Protocol):
    """What the writer knows of the embedder. Asking may call Ollama, so it waits until it must."""

    @property
    def name(self) -> str: ...

    @property
    def dimension(self) -> int: ...


class IndexWriter:
    """Brings the index into line with the chunks in SQLite. Several threads may use it at once."""

    def __init__(self, index: Index, model: EmbeddingModel) -> None:
        self.index = index
        self.model = model
        self.untidiness = dict.fromkeys(KINDS, 0)
        self._lock = threading.RLock()
        self._rebuilding = threading.Lock()
        # A table is not written to until the backlog has been checked against it.
        self._unchecked = set(KINDS)
        self._reported_at: dict[Kind, list[float]] = {kind: [] for kind in KINDS}

    def add(self, kind: Kind, batch: list[Chunk]) -> None:
        """Index the chunks that still lack an entry. For vectors, their embeddings must be stored."""
        new = self._rows(kind, batch)
        with self._writing(kind) as table:
            wanted = chunks.still_in_backlog(kind, (chunk.id for chunk in batch))
            self._append(kind, table, _only(new, wanted))
            chunks.mark_stale_if_moved(_paths(batch))
            chunks.strike_off(kind, wanted)
        if self.untidiness[kind] >= TIDY_AT:
            self.tidy(kind)

    def collect_dead(self) -> None:
        """Remove the rows of deleted chunks."""
        for ids in chunked(chunks.dead(), DELETED_AT_ONCE):
            for kind in KINDS:
                with self._writing(kind) as table:
                    table.delete(_one_of("id", ids))
                    self.untidiness[kind] += 1
            facts.index_holds_deleted_text.set(True)
            chunks.strike_off("dead", ids)

    def relabel(self) -> None:
        """Give the rows of moved documents their new collection and file name.

        During a rebuild this is left for later. Searches allow for stale labels meanwhile.
        """
        if not self._rebuilding.acquire(blocking=False):
            return
        try:
            for document_ids in chunked(chunks.stale_labels(), RELABELLED_AT_ONCE):
                paths: set[tuple[int, str]] = set()
                for ids in chunked(chunks.ids_of(document_ids), BATCH):
                    batch = chunks.by_ids(ids)
                    paths |= _paths(batch)
                    for kind in KINDS:
                        self._rewrite(kind, batch)
                chunks.mark_labels_fresh(document_ids, paths)
        finally:
            self._rebuilding.release()

    def tidy(self, kind: Kind) -> None:
        """Merge small files, take new rows into the search structures, and drop old versions."""
        with self._writing(kind) as table:
            table.optimize(cleanup_older_than=OLD_VERSIONS_KEPT, delete_unverified=True)
            if kind == "vectors":
                self._index_vectors(table)
            self.untidiness[kind] = 0
            if current := facts.index_table(kind).get():
                facts.index_table(kind).set(replace(current, revision=current.revision + 1))

    def check(self) -> None:
        """After a start, an error or a change of model, check each table and rebuild it if need be."""
        for kind in filter(self._needs_check, KINDS):
            with self._rebuilding:
                if not self._needs_check(kind):  # another thread has just seen to it
                    continue
                if self._is_sound(kind) and self._reconcile(kind):
                    facts.index_is_damaged(kind).set(False)
                else:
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

    def _needs_check(self, kind: Kind) -> bool:
        return kind in self._unchecked or facts.index_is_damaged(kind).get()

    def _is_sound(self, kind: Kind) -> bool:
        """Return whether a table exists, suits the model, and stands up to any reported error."""
        current = facts.index_table(kind).get()
        if current is None or current.model != self._made_by(kind):
            return False
        if not facts.index_is_damaged(kind).get():
            return True
        now = time.monotonic()
        recent = [at for at in self._reported_at[kind] if at > now - REPORT_COUNTS_FOR_SECONDS]
        self._reported_at[kind] = [*recent, now]
        return len(self._reported_at[kind]) < REPORTS_TO_REBUILD and self.index.is_searchable(kind)

    def _made_by(self, kind: Kind) -> str:
        """Name what makes a table's entries. When that changes, the table is rebuilt."""
        return TERMS_VERSION if kind == "terms" else self.model.name

    def _reconcile(self, kind: Kind) -> bool:
        """Make the backlog true of a table. Return False if the table cannot be read."""
        with self._lock:
            ids = self.index.ids(kind)
            if ids is None:
                return False
            chunks.reset_backlog(kind, ids)
            self._unchecked.discard(kind)
            return True

    def _rebuild(self, kind: Kind) -> None:
        """Make a new table. The old one serves searches and takes writes until the new is whole."""
        name = f"{kind}-{new_id()}"
        current = facts.IndexTable(name, self._made_by(kind))  # first, as the embedder may be down
        schema = self._rows(kind, []).schema
        table = self.index.connect().create_table(name, schema=schema, storage_options=SYNCED)
        for batch in chunks.in_batches(BATCH):
            new = self._rows(kind, batch)
            if len(new):
                table.add(new)
        if kind == "terms":
            table.create_index("terms", config=_OWN_TERMS)
        else:
            self._index_vectors(table)
        with self._lock:
            self._unchecked.add(kind)
            facts.index_table(kind).set(current)
            facts.index_is_damaged(kind).set(False)
            self._reported_at[kind] = []
            self._reconcile(kind)
            for folder in self.index.folder.glob(f"{kind}-*"):
                if folder.stem != name:
                    shutil.rmtree(folder)

    def _rewrite(self, kind: Kind, batch: list[Chunk]) -> None:
        """Replace the rows that these chunks have. The new go in first, so no search misses them."""
        if not batch:
            return
        new = self._rows(kind, batch)
        with self._writing(kind) as table:
            of_batch = table.search().where(_one_of("id", (chunk.id for chunk in batch)))
            old = of_batch.select(["id"]).with_row_id(True).limit(None).to_arrow()
            if len(old):
                self._append(kind, table, _only(new, old["id"].to_pylist()))
                table.delete(_one_of("_rowid", old["_rowid"].to_pylist()))

    def _append(self, kind: Kind, table: Any, new: pa.Table) -> None:
        if len(new):
            table.add(new)
            self.untidiness[kind] += 1 + len(new) // ROWS_AS_UNTIDY_AS_A_COMMIT[kind]

    @contextmanager
    def _writing(self, kind: Kind) -> Iterator[Any]:
        """Yield a table, to one thread at a time. After an error, it must be checked again."""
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
        """Train the vector index once it pays, and again when the table has doubled."""
        count = table.count_rows()
        trained_on = facts.vector_index_rows.get().get(table.name, 0)
        if count >= max(VECTOR_INDEX_FROM, 2 * trained_on):
            config = IvfSq(distance_type="l2", num_partitions=int(count**0.5 / 4), sample_rate=64)
            table.create_index("vector", config=config, replace=True)
            facts.vector_index_rows.set({table.name: count})

    def _rows(self, kind: Kind, batch: list[Chunk]) -> pa.Table:
        return _term_rows(batch) if kind == "terms" else self._vector_rows(batch)

    def _vector_rows(self, batch: list[Chunk]) -> pa.Table:
        """Return a row for each window of each chunk whose embedding is stored."""
        stored = chunks.embeddings(self.model.name, [chunk.digest for chunk in batch])
        blobs = [stored.get(chunk.digest, b"") for chunk in batch]
        window_bytes = self.model.dimension * np.dtype(np.float16).itemsize
        owners: list[Chunk] = []
        for chunk, blob in zip(batch, blobs, strict=True):
            owners += [chunk] * (len(blob) // window_bytes)
        values = np.frombuffer(b"".join(blobs), np.float16).astype(np.float32)
        vectors = pa.FixedSizeListArray.from_arrays(values, self.model.dimension)
        return _labels(owners).append_column("vector", vectors)


def _term_rows(batch: list[Chunk]) -> pa.Table:
    """Return a row for each chunk, with the terms of its file's name and its text."""
    texts = (" ".join(terms(f"{chunk.doc_id}\n{chunk.text}")) for chunk in batch)
    return _labels(batch).append_column("terms", pa.array(texts, pa.string()))


def _labels(batch: list[Chunk]) -> pa.Table:
    labels = [
        {"id": chunk.id, "document": chunk.document_id, "collection": chunk.collection}
        for chunk in batch
    ]
    return pa.Table.from_pylist(labels, _LABELS)


def _paths(batch: list[Chunk]) -> set[tuple[int, str]]:
    return {(chunk.document_id, chunk.path) for chunk in batch}


def _only(new: pa.Table, ids: Iterable[int]) -> pa.Table:
    return new.filter(np.isin(new["id"].to_numpy(), list(ids)))


def _one_of(column: str, numbers: Iterable[int]) -> str:
    return f"{column} IN ({','.join(map(str, numbers))})"
