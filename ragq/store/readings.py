"""What came of reading a document: its chunks and notes, or why it could not be read."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field

from ragq.language.catalog import pack
from ragq.passage import Passage
from ragq.store import chunks
from ragq.store.batches import paced
from ragq.store.chunks import ANY_OF
from ragq.store.database import array, db, rows
from ragq.store.documents import AS_SEEN, Known

_saving = threading.Lock()  # two lanes may have read the same file, and a save can take many steps


@dataclass(frozen=True)
class HowRead:
    """What is kept about a reading, besides its chunks."""

    reader_version: int | None = None
    notes: list[str] = field(default_factory=list)
    awaits_pictures: bool = False


def save_reading(
    document: Known, digest: str, passages: list[Passage], how: HowRead | None = None
) -> None:
    """Make these the document's chunks, unless the file has been seen to change or move since.

    A large change takes several transactions. The document stays unread until the last of them,
    so after a crash it is read again and the change is finished.
    """
    how = how or HowRead()
    # A file that was put back has its old digest, and goes on saying that its replacement failed.
    describe = """
        UPDATE document SET digest = ?1, chunk_count = ?2, notes = ?3,
                            failed_replacement = iif(digest != ?1, NULL, failed_replacement)
        WHERE id = ?4"""
    finish = f"""
        UPDATE document SET unread = 0, error = NULL, searched_version = modified_at,
                            outdated = 0, reader_version = ?, awaits_pictures = ?
        WHERE {AS_SEEN}"""
    with _saving:
        if not rows(f"SELECT 1 FROM document WHERE {AS_SEEN}", *document.as_seen):
            return
        steps = chunks.plan_replacement(document.id, passages)
        for step in paced(steps):
            with db.atomic():
                step.apply()
                if step is steps[-1]:
                    rows(describe, digest, len(passages), array(map(pack, how.notes)), document.id)
                    rows(finish, how.reader_version, how.awaits_pictures, *document.as_seen)
                    end_standby([document.location])


def await_pictures(document: Known) -> None:
    """Leave a document's chunks and status as they are, until its pictures have been read."""
    rows(f"UPDATE document SET awaits_pictures = 1 WHERE {AS_SEEN}", *document.as_seen)


def keep_older_reading(document: Known, how: HowRead) -> None:
    """Record that a newer reader has tried the file, and that the older one's chunks stay."""
    update = f"""
        UPDATE document SET outdated = 0, awaits_pictures = 0, reader_version = ?, notes = ?
        WHERE {AS_SEEN}"""
    rows(update, how.reader_version, array(map(pack, how.notes)), *document.as_seen)


def end_standby(locations: Iterable[str]) -> None:
    """Files that these replaced are no longer to be put back, unless a newer upload is unread."""
    update = f"""
        UPDATE trash SET standby = 0 WHERE location {ANY_OF} AND standby
        AND NOT EXISTS (SELECT 1 FROM document d WHERE d.location = trash.location AND unread)"""
    rows(update, array(locations))


def save_failure(document: Known, error: str, reader_version: int) -> bool:
    """Record why a file cannot be read. Return False if it has since changed or moved."""
    update = f"""
        UPDATE document
        SET unread = 0, outdated = 0, awaits_pictures = 0, error = ?1, reader_version = ?2,
            failed_replacement = (
                SELECT ?1 FROM trash WHERE trash.location = document.location AND standby)
        WHERE {AS_SEEN} RETURNING id"""
    with db.atomic():
        is_current = bool(rows(update, pack(error), reader_version, *document.as_seen))
        if is_current:
            rows("UPDATE claim SET error = ? WHERE document_id = ?", pack(error), document.id)
    return is_current


def forget_failed_replacements(locations: Iterable[str]) -> None:
    update = f"""
        UPDATE document SET failed_replacement = NULL
        WHERE location {ANY_OF} AND failed_replacement IS NOT NULL"""
    rows(update, array(locations))


def set_error(document_id: int, error: str) -> None:
    """Record a fault in a document that was read."""
    rows("UPDATE document SET error = ? WHERE id = ?", pack(error), document_id)
