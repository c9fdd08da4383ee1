"""Document rows: what was last seen of each file, and which task is seeing to it."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from peewee import chunked

from ragq.errors import NoSuchFile
from ragq.passage import Passage
from ragq.store import chunks
from ragq.store.database import array, db, rows, run_many
from ragq.store.folders import Entry
from ragq.store.tables import Allowed

Status = Literal["pending", "indexing", "ready", "failed"]

_BEHIND = "EXISTS (SELECT 1 FROM backlog WHERE document_id = d.id)"
_STATUS = (
    "CASE WHEN unread THEN 'pending' WHEN d.error IS NOT NULL THEN 'failed' "
    f"WHEN {_BEHIND} THEN 'indexing' ELSE 'ready' END"
)
_STOPPED = (
    "(SELECT max(t.id) FROM claim JOIN task t ON t.id = task_id WHERE document_id = d.id "
    "GROUP BY document_id HAVING min(t.status = 'failed'))"
)


def _under(column: str) -> str:
    """Documents at or below any of the places in the array ?1. '0' is the character after '/'."""
    return (
        f"json_each(?1) j CROSS JOIN document d ON {column} >= j.value "
        f"AND {column} < iif(j.value = '', char(127), j.value || '0') "
        f"AND (j.value IN ('', {column}) OR {column} > j.value || '/')"
    )


class Known(NamedTuple):
    """A file as it was last seen."""

    id: int
    location: str
    path: str
    size: int
    signature: str
    device: str
    digest: str | None
    missing: bool
    failed: bool


_KNOWN = "d.id, location, d.path, size, signature, device, digest, missing, d.error IS NOT NULL"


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


def known(scopes: Iterable[str]) -> list[Known]:
    return list(map(Known._make, rows(f"SELECT {_KNOWN} FROM {_under('location')}", array(scopes))))


def note(entries: Iterable[Entry], *, unread: bool) -> None:
    """Record files as they are now. The chunks of an earlier version stay until one is read."""
    for batch in chunked(entries, 200):
        with db.atomic():
            run_many(
                "INSERT INTO document (collection, path, location, size, modified_at, signature, "
                "device, error, unread, missing, chunk_count) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0) "
                "ON CONFLICT (location) DO UPDATE SET size = ?4, modified_at = ?5, signature = ?6, "
                "device = ?7, error = ?8, unread = ?9 OR unread AND ?8 IS NULL, missing = 0",
                ((*entry, unread and not entry.problem) for entry in batch),
            )


def mark_missing(ids: Iterable[int]) -> None:
    rows("UPDATE document SET missing = 1 WHERE id IN (SELECT value FROM json_each(?))", array(ids))


def remove(ids: Iterable[int]) -> None:
    for batch in chunked(ids, 50):  # short transactions keep submissions quick
        rows("DELETE FROM document WHERE id IN (SELECT value FROM json_each(?))", array(batch))


def claim(task_id: str, scopes: Iterable[str]) -> None:
    """Make the unfinished documents in these scopes the task's work, and the failed its news."""
    selection = f"SELECT ?2, d.id, NULL FROM {_under('location')} WHERE {_STATUS} != 'ready'"
    rows(f"REPLACE INTO claim {selection}", array(scopes), task_id)


def unclaimed() -> list[str]:
    """The locations of unfinished documents that no task is seeing to."""
    found = rows(
        "SELECT location FROM document d WHERE id IN (SELECT id FROM document WHERE unread "
        "UNION SELECT document_id FROM backlog) AND NOT (missing AND unread) "
        "AND NOT EXISTS (SELECT 1 FROM claim WHERE document_id = d.id)"
    )
    return [location for (location,) in found]


_CLAIMED = "FROM claim c JOIN document d ON d.id = c.document_id WHERE task_id = ?"


def unread(task_id: str) -> list[Known]:
    query = f"SELECT {_KNOWN} {_CLAIMED} AND unread AND NOT missing ORDER BY size"
    return list(map(Known._make, rows(query, task_id)))


def claimed_count(task_id: str) -> int:
    return int(rows("SELECT count(*) FROM claim WHERE task_id = ?", task_id)[0][0])


def claimed_chunks(task_id: str) -> int:
    return int(rows(f"SELECT total(chunk_count) {_CLAIMED}", task_id)[0][0])


def failures(task_id: str) -> list[str]:
    reason = "coalesce(c.error, d.error)"
    query = f"SELECT path, {reason} {_CLAIMED} AND {reason} IS NOT NULL ORDER BY path"
    return [f"{path}: {error}" for path, error in rows(query, task_id)]


def save_reading(document: Known, digest: str, passages: list[Passage]) -> None:
    """Make these the document's chunks, unless the file has been seen to change since."""
    with db.atomic():
        if rows(
            "UPDATE document SET unread = 0, error = NULL, digest = ?, chunk_count = ?, "
            "searched_version = modified_at WHERE id = ? AND signature = ? RETURNING id",
            *(digest, len(passages), document.id, document.signature),
        ):
            chunks.replace(document.id, passages)
            end_standby([document.location])


def end_standby(locations: Iterable[str]) -> None:
    """Files that these replaced are no longer to be put back, unless a newer upload is unread."""
    rows(
        "UPDATE trash SET standby = 0 WHERE location IN (SELECT value FROM json_each(?)) AND standby "
        "AND NOT EXISTS (SELECT 1 FROM document d WHERE d.location = trash.location AND unread)",
        array(locations),
    )


def save_failure(document: Known, error: str) -> bool:
    """False if the file has been seen to change since, so that the failure is stale."""
    with db.atomic():
        current = rows(
            "UPDATE document SET unread = 0, error = ? WHERE id = ? AND signature = ? RETURNING id",
            *(error, document.id, document.signature),
        )
        if current:
            rows("UPDATE claim SET error = ? WHERE document_id = ?", error, document.id)
        return bool(current)


def set_error(document_id: int, error: str) -> None:
    rows("UPDATE document SET error = ? WHERE id = ?", error, document_id)


def _select(condition: str, *parameters: object) -> list[Document]:
    query = (
        f"SELECT id, collection, path, location, size, chunk_count, {_STATUS}, error, missing, "
        f"nullif(searched_version, modified_at), {_STOPPED} FROM document d WHERE {condition}"
    )
    documents = []
    for *fields, status, error, missing, older_version, stopped in rows(query, *parameters):
        if missing:
            error = (
                "Its folder is missing or unmounted, so the last version read is still searched. "
                "If it was removed for good, run: ragq sync --confirm-removal"
            )
        elif error and older_version:
            saved = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(older_version))
            error += f" The earlier version, of {saved}, is still searched."
        elif stopped and status in ("pending", "indexing"):
            error = f"Its task was stopped. Run: ragq tasks retry {stopped}"
        documents.append(Document(*fields, status, error))  # type: ignore[call-arg]
    return documents


def _among(collections: Allowed) -> tuple[str, str | None]:
    if collections is None:
        return "?1 IS NULL", None
    return "collection IN (SELECT value FROM json_each(?1))", array(collections)


def listing(
    collections: Allowed, limit: int = -1, offset: int = 0, status: Status | None = None
) -> tuple[list[Document], int]:
    condition, names = _among(collections)
    condition += f" AND {_STATUS} = ?2" if status else " AND ?2 IS NULL"
    matching = f"FROM document d WHERE {condition}"
    page = f"id IN (SELECT id {matching} ORDER BY collection, path LIMIT ?3 OFFSET ?4)"
    found = _select(f"{page} ORDER BY collection, path", names, status, limit, offset)
    return found, rows(f"SELECT count(*) {matching}", names, status)[0][0]


def find(key: str | int, allowed: Allowed = None) -> Document:
    """By path, or by id."""
    condition, names = _among(allowed)
    column = "id" if isinstance(key, int) else "path"
    if found := _select(f"{column} = ?2 AND {condition}", names, key):
        return found[0]
    raise NoSuchFile(f"There is no document {key}. GET /documents/list shows the paths.")


def ending_with(name: str, collections: Allowed) -> list[Document]:
    condition, names = _among(collections)
    return _select(f"{condition} AND substr('/' || path, -length(?2)) = ?2", names, f"/{name}")


def ids_under(paths: Iterable[str]) -> list[int]:
    places = array(path.strip("/") for path in paths)
    return [id_ for (id_,) in rows(f"SELECT d.id FROM {_under('d.path')}", places)]


def counts() -> dict[str, int]:
    return dict(rows("SELECT collection, count(*) FROM document GROUP BY collection"))


def counts_by_status() -> dict[str, int]:
    return dict(rows(f"SELECT {_STATUS}, count(*) FROM document d GROUP BY 1"))


def scanned_pages(digest: str) -> dict[int, str]:
    return dict(rows("SELECT page, text FROM scanned_page WHERE digest = ?", digest))


def save_scanned_page(digest: str, page: int, text: str) -> None:
    rows("REPLACE INTO scanned_page VALUES (?, ?, ?)", digest, page, text)


def drop_unused_scans() -> None:
    rows("DELETE FROM scanned_page WHERE digest NOT IN (SELECT coalesce(digest, '') FROM document)")
