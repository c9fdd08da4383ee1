"""Changing files through the API: whole, synced writes, and a trash for what they displace."""

import os
import shutil
import time
from pathlib import Path
from typing import IO

from ragq.config import Settings
from ragq.errors import Conflict, NotFound
from ragq.store.database import db, new_id
from ragq.store.folders import Folders
from ragq.store.tables import Allowed, Trash

PARTIAL_PREFIX = ".ragq-upload-"


class Files:
    def __init__(self, settings: Settings, folders: Folders) -> None:
        self.folders, self.bin = folders, settings.state / "trash"

    def write(self, location: str, content: IO[bytes], *, standby: bool = True) -> bool:
        """True if it replaced a file. That one stands by in the trash until this one is read."""
        target = self.folders.file(location)
        if target.is_dir():
            raise Conflict(f"{target.name} is a folder in that collection. Rename the file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(PARTIAL_PREFIX + new_id())
        try:
            _write_synced(partial, content)
            replaced = self._keep_copy(location, standby)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        _sync_folder(target.parent)
        return replaced

    def delete(self, location: str) -> None:
        self._keep_copy(location, standby=False)
        self.folders.file(location).unlink(missing_ok=True)

    def delete_folder(self, scope: str) -> None:
        """Remove what is left of a folder once its documents are gone: not hidden files."""
        for folder, _, _ in os.walk(self.folders.file(scope), topdown=False):
            if not os.listdir(folder):
                os.rmdir(folder)

    def _keep_copy(self, location: str, standby: bool) -> bool:
        entry = next(self.folders.walk([location]), None)
        if entry is None or not self.folders.stays_inside(location):
            return False
        self.bin.mkdir(exist_ok=True)
        id_ = new_id()
        with open(self.folders.file(location), "rb") as content:
            _write_synced(self.bin / id_, content)
        _sync_folder(self.bin)
        fields = {name: getattr(entry, name) for name in ("collection", "path", "location", "size")}
        Trash.create(id=id_, standby=standby, **fields)
        return True

    def restore(self, item: Trash) -> None:
        """A file that has taken its place goes to the trash in turn."""
        with open(self.bin / item.id, "rb") as content:
            self.write(item.location, content, standby=False)
        self.purge([item])

    def put_back_standby(self, location: str) -> bool:
        waiting = Trash.select().where(Trash.location == location, Trash.standby)
        if item := waiting.order_by(Trash.deleted_at.desc()).first():
            self.restore(item)
        return item is not None

    def purge(self, items: list[Trash]) -> None:
        with db.atomic():
            for item in items:
                item.delete_instance()
        for item in items:
            (self.bin / item.id).unlink(missing_ok=True)

    def sweep(self, trash_days: float) -> None:
        """Empty old trash, and remove what a crash left half-written."""
        now = time.time()
        old = Trash.deleted_at < now - trash_days * 86400
        self.purge(list(Trash.select().where(old, ~Trash.standby)))
        kept = {item.id for item in Trash.select(Trash.id)}
        strays = [file for file in self.bin.glob("*") if file.name not in kept]
        for file in [*strays, *self.folders.documents.glob(f"*/{PARTIAL_PREFIX}*")]:
            if file.stat().st_mtime < now - 3600:
                file.unlink()


def in_trash(allowed: Allowed, item_id: str | None = None) -> list[Trash]:
    query = Trash.select().order_by(Trash.deleted_at.desc())
    if allowed is not None:
        query = query.where(Trash.collection.in_(list(allowed)))
    found = list(query.where(Trash.id == item_id) if item_id else query)
    if item_id and not found:
        raise NotFound(f"There is no {item_id} in the trash. See GET /trash.")
    return found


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
