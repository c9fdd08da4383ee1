"""Which task is seeing to which unfinished documents, and what it has left to do."""

from collections.abc import Iterable

from ragq.language.catalog import joined, unpack
from ragq.store.batches import batches
from ragq.store.chunks import ANY_OF
from ragq.store.database import array, rows
from ragq.store.documents import STATUS, Known, select_known, under

_CLAIMED = "claim c JOIN document d ON d.id = c.document_id WHERE task_id = ?"


def add(task_id: str, scopes: Iterable[str]) -> None:
    """Give a task the unfinished documents in these scopes, and the failed ones to report."""
    query = f"SELECT d.id FROM {under('location')} WHERE outdated OR {STATUS} != 'ready'"
    insert = f"REPLACE INTO claim SELECT ?, id, NULL FROM document WHERE id {ANY_OF}"
    for batch in batches(id_ for (id_,) in rows(query, array(scopes))):
        rows(insert, task_id, array(batch))


def unclaimed() -> list[str]:
    """Return the locations of unfinished documents that no task is seeing to."""
    query = """
        SELECT location FROM document d
        WHERE id IN (SELECT id FROM document WHERE unread
                     UNION SELECT id FROM document WHERE awaits_pictures OR outdated
                     UNION SELECT document_id FROM backlog)
          AND NOT (missing AND (unread OR awaits_pictures OR outdated))
          AND NOT EXISTS (SELECT 1 FROM claim WHERE document_id = d.id)"""
    return [location for (location,) in rows(query)]


def unread(task_id: str) -> list[Known]:
    """Return the documents that a task has yet to read, smallest first."""
    waiting = "(unread OR outdated) AND NOT awaits_pictures AND NOT missing"
    return select_known(f"{_CLAIMED} AND {waiting} ORDER BY size", task_id)


def awaiting_pictures(task_id: str) -> list[Known]:
    """Return a task's documents whose pictures are still to be read, smallest first."""
    return select_known(f"{_CLAIMED} AND awaits_pictures AND NOT missing ORDER BY size", task_id)


def document_count(task_id: str) -> int:
    """Return how many documents a task is seeing to."""
    return int(rows("SELECT count(*) FROM claim WHERE task_id = ?", task_id)[0][0])


def chunk_count(task_id: str) -> int:
    """Return how many chunks a task's documents have."""
    return int(rows(f"SELECT total(chunk_count) FROM {_CLAIMED}", task_id)[0][0])


def failures(task_id: str) -> list[str]:
    """Return a line for each of a task's documents that failed, with its path and the reason."""
    query = f"""
        SELECT path, coalesce(c.error, d.error) AS reason FROM {_CLAIMED}
        AND reason IS NOT NULL ORDER BY path"""
    return [joined(": ", [path, unpack(reason)]) for path, reason in rows(query, task_id)]
