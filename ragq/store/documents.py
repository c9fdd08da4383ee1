"""Document rows: what was last seen of each file, and how it is listed."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ragq.errors import NoSuchFile
from ragq.language import message
from ragq.language.catalog import pack, unpack
from ragq.store import chunks
from ragq.store.batches import batches, paced
from ragq.store.chunks import ANY_OF
from ragq.store.database import array, db, rows, run_many
from ragq.store.folders import Entry
from ragq.store.tables import Allowed

Status = Literal["pending", "indexing", "ready", "failed"]

WRITTEN_AT_ONCE = 200
DELETED_AT_ONCE = 50
MANY_CHUNKS = 100

# In every query here, `d` is the document table.
STATUS = """
    CASE WHEN unread THEN 'pending'
         WHEN d.error IS NOT NULL THEN 'failed'
         WHEN awaits_pictures AND NOT outdated THEN 'indexing'
         WHEN EXISTS (SELECT 1 FROM backlog WHERE document_id = d.id) THEN 'indexing'
         ELSE 'ready' END"""
_STOPPED_TASK = """
    (SELECT max(t.id) FROM claim JOIN task t ON t.id = task_id WHERE document_id = d.id
     GROUP BY document_id HAVING min(t.status = 'failed'))"""
AS_SEEN = "id = ? AND location = ? AND signature = ?"


class Known(NamedTuple):
    """A file as it was last seen."""

    id: int
    location: str
    path: str
    size: int
    signature: str
    device: str
    digest: str | None
    """The hash of the version that is searched; None if none has been read."""
    chunk_count: int
    unread: bool
    missing: bool
    failed: bool
    reader_version: int | None
    """The version of the reader that last tried the file."""
    is_unfinished: bool
    """Whether it waits for its pictures to be read, or for a newer reader."""

    @property
    def as_seen(self) -> tuple[int, str, str]:
        """The parameters of `AS_SEEN`, which matches unless the file has since changed or moved."""
        return self.id, self.location, self.signature


@dataclass(frozen=True)
class Document:
    """A document as users see it."""

    id: int
    collection: str
    path: str
    location: str
    size: int
    chunk_count: int
    status: Status
    error: str | None
    notes: list[str]
    """What the file holds that was not read."""
    modified_at: float
    failed_replacement: str | None
    """Why the file that was last uploaded in its place could not be read."""


class Outline(NamedTuple):
    """Enough of a document to sort, count and search a whole library by."""

    id: int
    path: str
    status: Status
    modified_at: float


def under(column: str) -> str:
    """Return a FROM clause for the documents at or below any of the places in the array ?1."""
    # The range lets SQLite use an index: '0' is the character after '/'. The last line drops
    # what else is in that range, such as 'a-b' for the place 'a'.
    return f"""
        json_each(?1) place CROSS JOIN document d
        ON {column} >= place.value
        AND {column} < iif(place.value = '', char(1114111), place.value || '0')
        AND (place.value IN ('', {column}) OR {column} > place.value || '/')"""


def select_known(source: str, parameter: object) -> list[Known]:
    """Return the documents that a FROM clause with one parameter selects."""
    query = f"""
        SELECT d.id, location, d.path, size, signature, device, digest, chunk_count,
               unread, missing, d.error IS NOT NULL, reader_version, awaits_pictures OR outdated
        FROM {source}"""
    return [Known._make(row) for row in rows(query, parameter)]


def known(scopes: Iterable[str]) -> list[Known]:
    """Return the documents in these scopes."""
    return select_known(under("location"), array(scopes))


def with_signatures(signatures: Iterable[str]) -> list[Known]:
    """Return the documents, anywhere, whose files had one of these signatures."""
    return select_known(f"document d WHERE signature {ANY_OF}", array(signatures))


def note(entries: Iterable[Entry], *, unread: bool) -> None:
    """Record files as they are now. The chunks of an earlier version stay until one is read."""
    upsert = """
        INSERT INTO document (collection, path, location, size, modified_at, signature, device,
                              error, unread, missing, chunk_count)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)
        ON CONFLICT (location) DO UPDATE SET
            size = excluded.size, modified_at = excluded.modified_at,
            signature = excluded.signature, device = excluded.device, error = excluded.error,
            unread = excluded.unread OR (unread AND excluded.error IS NULL), missing = 0,
            awaits_pictures = awaits_pictures AND NOT excluded.unread AND excluded.error IS NULL"""
    for batch in batches(entries, WRITTEN_AT_ONCE):
        with db.atomic():
            run_many(upsert, (_columns(entry, unread) for entry in batch))


def _columns(entry: Entry, unread: bool) -> tuple[object, ...]:
    """An entry's fields are in the order of the first eight columns."""
    stored = entry._replace(problem=entry.problem and pack(entry.problem))
    return *stored, unread and not entry.problem


def mark_missing(ids: Iterable[int]) -> None:
    """Record that these documents' files are out of reach. They are still searched."""
    for batch in batches(ids):
        rows(f"UPDATE document SET missing = 1 WHERE id {ANY_OF}", array(batch))


def mark_outdated(ids: Iterable[int]) -> None:
    """Have these documents read again by a newer reader. Their status stays as it is meanwhile."""
    for batch in batches(ids):
        rows(f"UPDATE document SET outdated = 1 WHERE id {ANY_OF}", array(batch))


def forget(gone: list[Known]) -> None:
    """Delete these documents, except any that has been seen to change or move since."""
    for document in paced(each for each in gone if each.chunk_count > MANY_CHUNKS):
        _delete_chunks_in_steps(document)
    for batch in batches(gone, DELETED_AT_ONCE):
        with db.atomic():
            run_many(f"DELETE FROM document WHERE {AS_SEEN}", (each.as_seen for each in batch))


def _delete_chunks_in_steps(document: Known) -> None:
    # Marked so, it is read again if this is cut short and the file comes back.
    mark = f"UPDATE document SET unread = 1, missing = 1 WHERE {AS_SEEN} RETURNING id"
    for batch in batches(chunks.ids_of([document.id])):
        with db.atomic():
            if not rows(mark, *document.as_seen):
                return
            chunks.delete(batch)


class _Row(NamedTuple):
    """What `_select` reads of a document."""

    id: int
    collection: str
    path: str
    location: str
    size: int
    chunk_count: int
    status: Status
    error: str | None
    missing: bool
    older_version: float | None
    stopped_task: str | None
    notes: str
    modified_at: float
    failed_replacement: str | None

    def document(self) -> Document:
        return Document(
            id=self.id,
            collection=self.collection,
            path=self.path,
            location=self.location,
            size=self.size,
            chunk_count=self.chunk_count,
            status=self.status,
            error=self.explanation(),
            notes=list(map(unpack, json.loads(self.notes))),
            modified_at=self.modified_at,
            failed_replacement=self.failed_replacement and unpack(self.failed_replacement),
        )

    def explanation(self) -> str | None:
        if self.missing:
            return message("file_out_of_reach")
        error = self.error and unpack(self.error)
        if error and self.older_version:
            saved = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(self.older_version))
            return message("file_earlier_version", error=error, saved=saved)
        if self.stopped_task and self.status in ("pending", "indexing"):
            return message("file_task_stopped", task_id=self.stopped_task)
        return error


def _select(condition: str, *parameters: object) -> list[Document]:
    query = f"""
        SELECT id, collection, path, location, size, chunk_count, {STATUS}, error, missing,
               nullif(searched_version, modified_at), {_STOPPED_TASK}, notes, modified_at,
               failed_replacement
        FROM document d WHERE {condition}"""
    return [_Row._make(row).document() for row in rows(query, *parameters)]


def _among(collections: Allowed) -> str:
    """Return a condition on the collection, which takes `array(collections)` as ?1."""
    if collections is None:
        return "?1 IS NULL"
    return "collection IN (SELECT value FROM json_each(?1))"


def listing(
    collections: Allowed, limit: int = -1, offset: int = 0, status: Status | None = None
) -> tuple[list[Document], int]:
    """Return a page of documents in the order of their paths, and how many match in all."""
    has_status = f"{STATUS} = ?2" if status else "?2 IS NULL"
    matching = f"FROM document d WHERE {_among(collections)} AND {has_status}"
    on_page = f"id IN (SELECT id {matching} ORDER BY collection, path LIMIT ?3 OFFSET ?4)"
    names = array(collections)
    page = _select(f"{on_page} ORDER BY collection, path", names, status, limit, offset)
    total = rows(f"SELECT count(*) {matching}", names, status)[0][0]
    return page, total


def find(key: str | int, allowed: Allowed = None) -> Document:
    """Return the document with this path or id."""
    column = "id" if isinstance(key, int) else "path"
    if found := _select(f"{column} = ?2 AND {_among(allowed)}", array(allowed), key):
        return found[0]
    raise NoSuchFile(message("file_not_listed", path=key))


def with_ids(ids: list[int]) -> list[Document]:
    """Return those of these documents that still exist, in the same order."""
    by_id = {document.id: document for document in _select(f"id {ANY_OF}", array(ids))}
    return [by_id[each] for each in ids if each in by_id]


def outlines(paths: Iterable[str], collections: Allowed) -> list[Outline]:
    """Return the documents at or below these paths. "" stands for every collection."""
    query = f"""
        SELECT DISTINCT d.id, d.path, iif(failed_replacement IS NULL, {STATUS}, 'failed'), modified_at
        FROM {under("d.path")}
        WHERE ?2 IS NULL OR collection IN (SELECT value FROM json_each(?2))"""
    return [Outline._make(row) for row in rows(query, array(paths), array(collections))]


def ending_with(name: str, collections: Allowed) -> list[Document]:
    """Return the documents whose paths end with these whole steps."""
    condition = f"{_among(collections)} AND substr('/' || path, -length(?2)) = ?2"
    return _select(condition, array(collections), f"/{name}")


def ids_under(paths: Iterable[str]) -> list[int]:
    """Return the ids of the documents at or below these paths."""
    places = array(path.strip("/") for path in paths)
    return [id_ for (id_,) in rows(f"SELECT d.id FROM {under('d.path')}", places)]


def counts() -> dict[str, int]:
    """Return the number of documents in each collection."""
    return dict(rows("SELECT collection, count(*) FROM document GROUP BY collection"))


def counts_by_status() -> dict[str, int]:
    """Return the number of documents with each status."""
    return dict(rows(f"SELECT {STATUS}, count(*) FROM document d GROUP BY 1"))
