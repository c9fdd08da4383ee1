"""Chunk rows, their embeddings, and the backlog of what the index still lacks."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from peewee import chunked

from ragq.passage import Passage
from ragq.store.batches import ROWS_AT_ONCE, batches
from ragq.store.database import array, db, rows, run_many
from ragq.store.tables import Allowed

Kind = Literal["terms", "vectors"]
"""One of the index's two tables."""
KINDS: tuple[Kind, ...] = ("terms", "vectors")

ANY_OF = "IN (SELECT value FROM json_each(?))"
"""SQL that matches any of the values in one `array` parameter."""

EMBEDDINGS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Chunk(Passage):
    """A stored passage, with its place in a document."""

    id: int = 0
    position: int = 0
    document_id: int = 0
    collection: str = ""
    path: str = ""

    @property
    def public_id(self) -> str:
        """An id that is the same wherever and whenever the same folder is indexed."""
        place = f"{self.path}\0{self.position}".encode()
        return hashlib.blake2b(place + self.digest, digest_size=8).hexdigest()

    @property
    def doc_name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def doc_id(self) -> str:
        return PurePosixPath(self.path).stem


@dataclass(frozen=True)
class Filter:
    """The collections and documents that a search covers. None means all of them."""

    collections: Allowed = None
    documents: Collection[int] | None = None

    def admits(self, chunk: Chunk) -> bool:
        in_collections = self.collections is None or chunk.collection in self.collections
        in_documents = self.documents is None or chunk.document_id in self.documents
        return in_collections and in_documents


def _select(condition: str, *parameters: object) -> list[Chunk]:
    query = f"""
        SELECT body, section, page, c.id, position, c.document_id, collection, path
        FROM chunk c JOIN document d ON d.id = c.document_id WHERE {condition}"""
    return [
        Chunk(body, section, page, id_, position, document_id, collection, path)
        for body, section, page, id_, position, document_id, collection, path in rows(
            query, *parameters
        )
    ]


def _ids(query: str, *parameters: object) -> list[int]:
    return [id_ for (id_,) in rows(query, *parameters)]


def by_ids(ids: Iterable[int]) -> list[Chunk]:
    """Return those of these chunks that still exist, in no set order."""
    return _select(f"c.id {ANY_OF}", array(ids))


def of_document(document_id: int, first: int = 0, last: int = 1 << 62) -> list[Chunk]:
    """Return a document's chunks in reading order, from position `first` to `last`."""
    condition = "c.document_id = ? AND position BETWEEN ? AND ? ORDER BY position"
    return _select(condition, document_id, first, last)


def ids_of(document_ids: Iterable[int]) -> list[int]:
    """Return the ids of these documents' chunks, in reading order."""
    query = f"""
        SELECT c.id FROM chunk c JOIN document d ON d.id = document_id
        WHERE d.id {ANY_OF} ORDER BY path, position"""
    return _ids(query, array(document_ids))


def in_batches(size: int) -> Iterator[list[Chunk]]:
    """Yield every chunk, in lists of this size."""
    last_id = 0
    while batch := _select("c.id > ? ORDER BY c.id LIMIT ?", last_id, size):
        yield batch
        last_id = batch[-1].id


def containing(terms: Sequence[str], allowed: Allowed, limit: int) -> dict[int, float]:
    """Score chunks by how many of the terms they hold. This reads every row, for want of an index."""
    query = """
        SELECT c.id, (SELECT count(*) FROM json_each(?1) WHERE instr(lower(body), value)) AS held
        FROM chunk c JOIN document d ON d.id = document_id
        WHERE held AND (?2 IS NULL OR collection IN (SELECT value FROM json_each(?2)))
        ORDER BY held DESC LIMIT ?3"""
    return dict(rows(query, array(terms), array(allowed), limit))


def count() -> int:
    return int(rows("SELECT count(*) FROM chunk")[0][0])


def count_up_to(most: int, only: Filter) -> int:
    """Return how many chunks a search covers, without counting far beyond `most`."""
    if only.documents is not None:
        condition, among = f"id {ANY_OF}", array(only.documents)
    elif only.collections is not None:
        condition, among = f"collection {ANY_OF}", array(only.collections)
    else:
        condition, among = "? IS NULL", None
    query = f"""
        SELECT total(chunk_count)
        FROM (SELECT chunk_count FROM document WHERE {condition} LIMIT ?)"""
    return min(int(rows(query, among, most)[0][0]), most)


# Replacing a document's chunks


class _Added(NamedTuple):
    position: int
    page: int | None
    digest: bytes
    section: str
    body: str
    document_id: int


class _Place(NamedTuple):
    position: int
    page: int | None
    chunk_id: int


@dataclass(frozen=True)
class Edit:
    """Changes to a document's chunks that are few enough for one transaction."""

    added: list[_Added] = field(default_factory=list)
    moved: list[_Place] = field(default_factory=list)
    removed: list[int] = field(default_factory=list)

    def apply(self) -> None:
        # Selecting from `document` adds nothing if the document was deleted meanwhile.
        insert = """
            INSERT INTO chunk (position, page, digest, section, body, document_id)
            SELECT ?, ?, ?, ?, ?, id FROM document WHERE id = ?"""
        run_many("DELETE FROM chunk WHERE id = ?", ((id_,) for id_ in self.removed))
        run_many("UPDATE chunk SET position = ?, page = ? WHERE id = ?", self.moved)
        run_many(insert, self.added)


def plan_replacement(document_id: int, passages: list[Passage]) -> list[Edit]:
    """Return one or more edits that make these the document's chunks. Nothing is written yet.

    Rows whose text is unchanged keep their ids, and so their entries in the index.
    """
    unmatched: dict[bytes, deque[_Place]] = defaultdict(deque)
    query = "SELECT digest, position, page, id FROM chunk WHERE document_id = ? ORDER BY position"
    for digest, position, page, chunk_id in rows(query, document_id):
        unmatched[digest].append(_Place(position, page, chunk_id))

    added, moved = [], []
    for position, passage in enumerate(passages):
        digest, page = passage.digest, passage.page
        if unmatched.get(digest):
            old = unmatched[digest].popleft()
            if (old.position, old.page) != (position, page):
                moved.append(_Place(position, page, old.chunk_id))
        else:
            added.append(_Added(position, page, digest, passage.section, passage.body, document_id))
    removed = [place.chunk_id for places in unmatched.values() for place in places]

    if len(added) + len(moved) + len(removed) <= ROWS_AT_ONCE:
        return [Edit(added, moved, removed)]
    # The old text goes last, so that it is searched for as long as possible.
    return [
        *(Edit(added=part) for part in chunked(added, ROWS_AT_ONCE)),
        *(Edit(moved=part) for part in chunked(moved, ROWS_AT_ONCE)),
        *(Edit(removed=part) for part in chunked(removed, ROWS_AT_ONCE)),
    ]


def delete(ids: Iterable[int]) -> None:
    rows(f"DELETE FROM chunk WHERE id {ANY_OF}", array(ids))


# The backlog. Triggers add a chunk to it when the chunk is stored, and again when it is deleted.


def backlog(kind: Kind, task_id: str) -> list[int]:
    """Return the chunks of a task's documents that one of the index's tables lacks."""
    query = """
        SELECT chunk_id FROM claim c
        CROSS JOIN backlog b INDEXED BY backlog_by_document ON b.document_id = c.document_id
        WHERE task_id = ? AND kind = ?"""
    return _ids(query, task_id, kind)


def still_in_backlog(kind: Kind, ids: Iterable[int]) -> set[int]:
    """Return those of these chunks that one of the index's tables lacks."""
    query = f"SELECT chunk_id FROM backlog WHERE kind = ? AND chunk_id {ANY_OF}"
    return set(_ids(query, kind, array(ids)))


def dead() -> list[int]:
    """Return the deleted chunks that the index may still hold."""
    return _ids("SELECT chunk_id FROM backlog WHERE kind = 'dead'")


def strike_off(kind: Kind | Literal["dead"], ids: Iterable[int]) -> None:
    """Take chunks out of the backlog, now that the index has caught up with them."""
    for batch in batches(ids, 5 * ROWS_AT_ONCE):
        rows(f"DELETE FROM backlog WHERE kind = ? AND chunk_id {ANY_OF}", kind, array(batch))


def reset_backlog(kind: Kind, indexed: Sequence[int]) -> None:
    """Make the backlog true of a table that holds exactly these chunks.

    Only the differences are written, and after an ordinary start there are none.
    """
    held = set(indexed)
    live = set(_ids("SELECT id FROM chunk"))
    listed = set(_ids("SELECT chunk_id FROM backlog WHERE kind = ?", kind))
    add_lacking = f"""
        INSERT OR IGNORE INTO backlog SELECT ?, id, document_id FROM chunk WHERE id {ANY_OF}"""
    add_dead = "INSERT OR IGNORE INTO backlog SELECT 'dead', value, 0 FROM json_each(?)"
    strike_off(kind, sorted(listed & held))
    for batch in batches(sorted(live - held - listed)):
        rows(add_lacking, kind, array(batch))
    for batch in batches(sorted(held - live)):
        rows(add_dead, array(batch))


# Labels. The index labels each chunk with its collection and file name, which a move can change.


def stale_labels() -> dict[int, str]:
    """Return the true collection of each document that the index may have wrongly labelled."""
    query = "SELECT id, collection FROM stale_label CROSS JOIN document ON id = document_id"
    return dict(rows(query))


def mark_labels_stale(document_ids: Iterable[int]) -> None:
    insert = f"INSERT OR IGNORE INTO stale_label SELECT id FROM document WHERE id {ANY_OF}"
    rows(insert, array(document_ids))


def mark_stale_if_moved(paths: set[tuple[int, str]]) -> None:
    """Given the ids and paths that documents were labelled by, mark those now somewhere else."""
    query = f"SELECT id, path FROM document WHERE id {ANY_OF}"
    current = set(rows(query, array(document_id for document_id, _ in paths)))
    if moved := paths - current:
        mark_labels_stale(document_id for document_id, _ in moved)


def mark_labels_fresh(document_ids: Iterable[int], paths: set[tuple[int, str]]) -> None:
    """Record that documents were labelled by these paths. One that has moved again stays stale."""
    with db.atomic():
        rows(f"DELETE FROM stale_label WHERE document_id {ANY_OF}", array(document_ids))
        mark_stale_if_moved(paths)


# Embeddings, which are kept by model and by the hash of the text.


def embeddings(model: str, digests: Sequence[bytes]) -> dict[bytes, bytes]:
    """Return the stored vectors of these texts, by digest."""
    marks = ",".join("?" * len(digests))
    query = f"SELECT digest, vectors FROM embedding WHERE model = ? AND digest IN ({marks})"
    return dict(rows(query, model, *digests))


def embeddings_of(model: str, ids: Iterable[int]) -> dict[int, bytes]:
    """Return the stored vectors of these chunks, by id."""
    query = f"""
        SELECT id, vectors FROM chunk JOIN embedding USING (digest)
        WHERE model = ? AND id {ANY_OF}"""
    return dict(rows(query, model, array(ids)))


def save_embeddings(model: str, vectors: dict[bytes, bytes]) -> None:
    """Store the vectors of texts, given by digest."""
    new_rows = ((digest, model, blob) for digest, blob in vectors.items())
    with db.atomic():
        run_many("REPLACE INTO embedding VALUES (?, ?, ?)", new_rows)


def drop_unused_embeddings(model: str) -> None:
    """Delete the vectors of other models, and of texts that no chunk has."""
    is_unused = "(model != ? OR NOT EXISTS (SELECT 1 FROM chunk WHERE digest = embedding.digest))"
    unused = _ids(f"SELECT rowid FROM embedding WHERE {is_unused}", model)
    for batch in batches(unused, EMBEDDINGS_AT_ONCE):
        # The test is repeated, as a text may have come back meanwhile.
        rows(f"DELETE FROM embedding WHERE rowid {ANY_OF} AND {is_unused}", array(batch), model)
