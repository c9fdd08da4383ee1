"""Recording that documents' files have moved."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from ragq.store import chunks
from ragq.store.batches import batches
from ragq.store.database import db, run_many
from ragq.store.documents import AS_SEEN, WRITTEN_AT_ONCE, Known
from ragq.store.folders import Entry


class Move(NamedTuple):
    """A document whose file has turned up in another place."""

    old: Known
    new: Entry
    must_be_read: bool


def record(moves: Iterable[Move]) -> None:
    """Give documents their new places. They keep their chunks, and so never leave search."""
    update = f"""
        UPDATE OR IGNORE document
        SET collection = ?, path = ?, location = ?, modified_at = ?, signature = ?, device = ?,
            missing = 0, unread = unread OR ?
        WHERE {AS_SEEN}"""
    for batch in batches(moves, WRITTEN_AT_ONCE):
        with db.atomic():
            for old, new, must_be_read in batch:
                place = (new.collection, new.path, new.location)
                version = (new.modified_at, new.signature, new.device)
                run_many(update, [(*place, *version, must_be_read, *old.as_seen)])
            chunks.mark_labels_stale(
                each.old.id for each in batch if _label(each.old.path) != _label(each.new.path)
            )
            # Any that is still at its old place found the new one taken by another row.
            run_many(f"DELETE FROM document WHERE {AS_SEEN}", (each.old.as_seen for each in batch))


def _label(path: str) -> tuple[str, str]:
    """Return the parts of a path that the index holds: the collection and the file's name."""
    return path.partition("/")[0], PurePosixPath(path).name
