"""Changing files through the API: whole, synced writes, and a trash for what they displace."""

import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ragq.config import Settings
from ragq.errors import Conflict, NotFound
from ragq.language import message
from ragq.store.batches import batches
from ragq.store.database import new_id
from ragq.store.folders import NOT_THERE, Folders, readable, relative_path
from ragq.store.tables import Allowed, Trash

PARTIAL_PREFIX = ".ragq-upload-"
DAY_SECONDS = 86400
ABANDONED_AFTER_SECONDS = 3600


class Files:
    """Writes and deletes documents' files. A file that is displaced is copied to the trash first."""

    def __init__(self, settings: Settings, folders: Folders) -> None:
        self.folders = folders
        self.bin = settings.state / "trash"
        self._lock_file = settings.state / "files.lock"

    def write(self, location: str, content: IO[bytes], *, standby: bool = True) -> bool:
        """Put a whole file in place, and return whether it replaced one.

        With `standby`, the replaced file is put back if the new one proves unreadable.
        """
        target = self.folders.file(location)
        if target.is_dir():
            raise Conflict(message("file_name_is_folder", name=target.name))
        _make_folder(target.parent)
        partial = target.with_name(PARTIAL_PREFIX + new_id())
        try:
            _write_synced(partial, content)
            with self._one_change_at_a_time():
                replaced = self._copy_to_trash(location, standby=standby)
                partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        _sync_folder(target.parent)
        return replaced

    def delete(self, location: str) -> None:
        """Move a file to the trash. One that cannot be read cannot be kept there, and is refused."""
        with self._one_change_at_a_time():
            try:
                self._copy_to_trash(location, standby=False)
                with suppress(*NOT_THERE):
                    self.folders.file(location).unlink()
            except (PermissionError, IsADirectoryError) as error:
                path = readable(relative_path(location))
                raise Conflict(message("file_not_deletable", path=path)) from error

    def delete_folder(self, scope: str) -> None:
        """Remove the empty folders that are left once a folder's documents are gone."""
        for folder, _ in reversed(list(_tree(self.folders.file(scope)))):
            if not os.listdir(folder):
                os.rmdir(folder)

    def restore(self, item: Trash) -> None:
        """Put a file back from the trash. A file that has taken its place goes there in turn."""
        with open(self.bin / item.id, "rb") as content:
            self.write(item.location, content, standby=False)
        self.purge([item])

    def put_back_standby(self, location: str) -> bool:
        """Restore the file that an upload to this location replaced. Return whether there was one."""
        waiting = Trash.select().where(Trash.location == location, Trash.standby)
        latest = waiting.order_by(Trash.deleted_at.desc()).first()
        if latest:
            self.restore(latest)
        return latest is not None

    def purge(self, items: list[Trash]) -> None:
        """Remove these from the trash for good."""
        for batch in batches(items):
            Trash.delete().where(Trash.id.in_([item.id for item in batch])).execute()
            for item in batch:
                (self.bin / item.id).unlink(missing_ok=True)

    def sweep(self, trash_days: float) -> None:
        """Empty old trash, and remove the files that a crash left half-written."""
        now = time.time()
        is_old = Trash.deleted_at < now - trash_days * DAY_SECONDS
        self.purge(list(Trash.select().where(is_old, ~Trash.standby)))

        listed = {item.id for item in Trash.select(Trash.id)}
        leftovers = [file for file in self.bin.glob("*") if file.name not in listed]
        for folder, names in _tree(self.folders.documents):
            leftovers += (Path(folder, name) for name in names if name.startswith(PARTIAL_PREFIX))
        for file in leftovers:
            with suppress(OSError):  # a write that was under way has finished meanwhile
                if file.stat().st_mtime < now - ABANDONED_AFTER_SECONDS:
                    file.unlink()

    @contextmanager
    def _one_change_at_a_time(self) -> Iterator[None]:
        """Keep other threads and processes from replacing a file once it is copied to the trash.

        The next step would remove their file, of which the trash has no copy.
        """
        with open(self._lock_file, "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _copy_to_trash(self, location: str, *, standby: bool) -> bool:
        """Return whether there was a file to copy."""
        entry = next(self.folders.walk([location]), None)
        if entry is None or not self.folders.stays_inside(location):
            return False
        self.bin.mkdir(exist_ok=True)
        item_id = new_id()
        with open(self.folders.file(location), "rb") as content:
            _write_synced(self.bin / item_id, content)
        _sync_folder(self.bin)
        Trash.create(
            id=item_id,
            collection=entry.collection,
            path=entry.path,
            location=entry.location,
            size=entry.size,
            standby=standby,
        )
        return True


def in_trash(allowed: Allowed, item_id: str | None = None) -> list[Trash]:
    """Return the trash of these collections, newest first, or just the item with this id."""
    query = Trash.select().order_by(Trash.deleted_at.desc())
    if allowed is not None:
        query = query.where(Trash.collection.in_(list(allowed)))
    found = list(query.where(Trash.id == item_id) if item_id else query)
    if item_id and not found:
        raise NotFound(message("trash_item_missing", item_id=item_id))
    return found


def _tree(top: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder that can be listed, parents first, with the names in it.

    Before Python 3.12, `os.walk` recurses, and fails on a deep tree.
    """
    waiting = [str(top)]
    while waiting:
        folder = waiting.pop()
        try:
            children = list(os.scandir(folder))
            waiting += (child.path for child in children if child.is_dir(follow_symlinks=False))
        except OSError:
            continue
        yield folder, [child.name for child in children]


def _make_folder(folder: Path) -> None:
    """Make a folder and its parents. `mkdir(parents=True)` recurses, and fails on a deep tree."""
    if not folder.is_dir():
        for each in (*reversed(folder.parents), folder):
            each.mkdir(exist_ok=True)


def _write_synced(file: Path, content: IO[bytes]) -> None:
    with open(file, "xb") as out:
        shutil.copyfileobj(content, out, 1 << 20)
        out.flush()
        os.fsync(out.fileno())


def _sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
