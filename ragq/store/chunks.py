"""Chunk rows, their embeddings, and the backlog of what the index still lacks."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from ragq.passage import Passage
from ragq.store.database import array, db, rows, run_many
from ragq.store.tables import Allowed

Kind = Literal["terms", "vectors"]
KINDS: tuple[Kind, ...] = ("terms", "vectors")
_ANY_OF = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, slots=True)
class Chunk(Passage):
    id: int = 0
    position: int = 0
    document_id: int = 0
    collection: str = ""
    path: str = ""

    @property
    def public_id(self) -> str:
        """The same wherever and whenever the same folder is indexed."""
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
    collections: Allowed = None
    documents: Collection[int] | None = None

    def admits(self, chunk: Chunk) -> bool:
        return (self.collections is None or chunk.collection in self.collections) and (
            self.documents is None or chunk.document_id in self.documents
        )


def _select(condition: str, *parameters: object) -> list[Chunk]:
    query = (
        "SELECT body, section, page, c.id, position, c.document_id, collection, path "
        f"FROM chunk c JOIN document d ON d.id = c.document_id WHERE {condition}"
    )
    return [Chunk(*row) for row in rows(query, *parameters)]


def by_ids(ids: Iterable[int]) -> list[Chunk]:
    return _select(f"c.id {_ANY_OF}", array(ids))


def of_document(document_id: int, first: int = 0, last: int = 1 << 62) -> list[Chunk]:
    condition = "c.document_id = ? AND position BETWEEN ? AND ? ORDER BY position"
    return _select(condition, document_id, first, last)


def ids_of(document_ids: Iterable[int]) -> list[int]:
    """In reading order."""
    query = (
        "SELECT c.id FROM chunk c JOIN document d ON d.id = document_id "
        f"WHERE d.id {_ANY_OF} ORDER BY path, position"
    )
    return [id_ for (id_,) in rows(query, array(document_ids))]


def in_batches(size: int) -> Iterator[list[Chunk]]:
    last = 0
    while batch := _select("c.id > ? ORDER BY c.id LIMIT ?", last, size):
        yield batch
        last = batch[-1].id


def containing(terms: Sequence[str], allowed: Allowed, limit: int) -> dict[int, float]:
    """Chunks by how many of the terms they hold. It reads every row: for want of an index."""
    query = (
        "SELECT c.id, (SELECT count(*) FROM json_each(?1) WHERE instr(lower(body), value)) AS n "
        "FROM chunk c JOIN document d ON d.id = document_id WHERE n "
        "AND (?2 IS NULL OR collection IN (SELECT value FROM json_each(?2))) ORDER BY n DESC LIMIT ?3"
    )
    return dict(rows(query, array(terms), array(allowed), limit))


def replace(document_id: int, passages: list[Passage]) -> None:
    """Rows whose text is unchanged keep their ids, and so their entries in the index."""
    old: dict[bytes, deque[tuple[int, int, int | None]]] = defaultdict(deque)
    query = "SELECT digest, id, position, page FROM chunk WHERE document_id = ? ORDER BY position"
    for digest, id_, position, page in rows(query, document_id):
        old[digest].append((id_, position, page))
    added, moved = [], []
    for position, passage in enumerate(passages):
        digest, page = passage.digest, passage.page
        if not old.get(digest):
            added.append((document_id, position, page, digest, passage.section, passage.body))
        elif (kept := old[digest].popleft())[1:] != (position, page):
            moved.append((position, page, kept[0]))
    run_many("DELETE FROM chunk WHERE id = ?", (row[:1] for left in old.values() for row in left))
    run_many("UPDATE chunk SET position = ?, page = ? WHERE id = ?", moved)
    run_many("INSERT INTO chunk VALUES (NULL, ?, ?, ?, ?, ?, ?)", added)


def backlog(kind: Kind, task_id: str) -> list[int]:
    query = (
        "SELECT chunk_id FROM claim c CROSS JOIN backlog b INDEXED BY backlog_by_document "
        "ON b.document_id = c.document_id WHERE task_id = ? AND kind = ?"
    )
    return [id_ for (id_,) in rows(query, task_id, kind)]


def still_in_backlog(kind: Kind, ids: Iterable[int]) -> set[int]:
    query = f"SELECT chunk_id FROM backlog WHERE kind = ? AND chunk_id {_ANY_OF}"
    return {id_ for (id_,) in rows(query, kind, array(ids))}


def dead() -> list[int]:
    return [id_ for (id_,) in rows("SELECT chunk_id FROM backlog WHERE kind = 'dead'")]


def strike_off(kind: Kind | Literal["dead"], ids: Iterable[int]) -> None:
    rows(f"DELETE FROM backlog WHERE kind = ? AND chunk_id {_ANY_OF}", kind, array(ids))


def reset_backlog(kind: Kind, indexed: Sequence[int]) -> None:
    """Make the backlog true of an index that holds exactly these chunks."""
    ids = array(indexed)
    with db.atomic():
        rows("DELETE FROM backlog WHERE kind = ?", kind)
        rows(
            f"INSERT INTO backlog SELECT ?, id, document_id FROM chunk WHERE id NOT {_ANY_OF}",
            kind,
            ids,
        )
        rows(
            "INSERT OR IGNORE INTO backlog SELECT 'dead', value, 0 FROM json_each(?) "
            "WHERE value NOT IN (SELECT id FROM chunk)",
            ids,
        )


def count() -> int:
    return int(rows("SELECT count(*) FROM chunk")[0][0])


def count_up_to(most: int, only: Filter) -> int:
    """How many chunks a search covers, without counting far beyond `most`."""
    query = f"SELECT total(chunk_count) FROM (SELECT chunk_count FROM document WHERE {_among(only)} LIMIT ?)"
    among = only.documents if only.documents is not None else only.collections
    return min(int(rows(query, array(among), most)[0][0]), most)


def _among(only: Filter) -> str:
    if only.documents is not None:
        return f"id {_ANY_OF}"
    return "? IS NULL" if only.collections is None else f"collection {_ANY_OF}"


def embeddings(model: str, digests: Sequence[bytes]) -> dict[bytes, bytes]:
    marks = ",".join("?" * len(digests))
    query = f"SELECT digest, vectors FROM embedding WHERE model = ? AND digest IN ({marks})"
    return dict(rows(query, model, *digests))


def embeddings_of(model: str, ids: Iterable[int]) -> dict[int, bytes]:
    query = f"SELECT id, vectors FROM chunk JOIN embedding USING (digest) WHERE model = ? AND id {_ANY_OF}"
    return dict(rows(query, model, array(ids)))


def save_embeddings(model: str, vectors: dict[bytes, bytes]) -> None:
    with db.atomic():
        run_many(
            "REPLACE INTO embedding VALUES (?, ?, ?)", ((d, model, v) for d, v in vectors.items())
        )


def drop_unused_embeddings(model: str) -> None:
    rows(
        "DELETE FROM embedding WHERE model != ? OR digest NOT IN (SELECT digest FROM chunk)", model
    )
