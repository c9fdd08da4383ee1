"""Compare disk with database. Upload, watcher, sync and reindex all come through here."""

import os
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ragq.readers import digest_of
from ragq.store import documents, facts, tasks
from ragq.store.documents import Known
from ragq.store.folders import Entry, Folders

Reread = Literal["changed", "failed", "all"]


class Changes(BaseModel):
    documents_processed: int = 0
    documents_added: int = 0
    documents_modified: int = 0
    documents_deleted: int = 0


@dataclass
class Difference:
    seen: int = 0
    new: list[Entry] = field(default_factory=list)
    changed: list[tuple[Entry, Known]] = field(default_factory=list)
    to_reread: list[Entry] = field(default_factory=list)
    gone: list[Known] = field(default_factory=list)
    missing: list[Known] = field(default_factory=list)
    """Not on disk, but perhaps only because their folder is not mounted."""

    def locations(self) -> list[str]:
        entries = [*self.new, *(entry for entry, _ in self.changed)]
        absent = [old.location for old in (*self.gone, *self.missing)]
        return sorted({*absent, *(entry.location for entry in entries)})


def compare(
    folders: Folders,
    scopes: Iterable[str],
    reread: Reread = "changed",
    *,
    confirm_removal: bool = False,
    skipping: Container[str] = (),
) -> Difference:
    """Changes nothing. `skipping` has the locations of files that are still being written."""
    scopes = folders.widen(scopes)
    known = {document.location: document for document in documents.known(scopes)}
    difference = Difference()
    for entry in folders.walk(scopes):
        difference.seen += 1
        old = known.pop(entry.location, None)
        if entry.location in skipping:
            continue
        if old is None or old.path != entry.path:
            difference.new.append(entry)
            difference.gone += filter(None, [old])
        elif (old.signature, old.device, old.missing) != (entry.signature, entry.device, False):
            difference.changed.append((entry, old))
        elif reread == "all" or (reread == "failed" and old.failed):
            difference.to_reread.append(entry)
    may_be_unmounted = _mount_guard(folders)
    for old in known.values():
        if old.location in skipping:
            continue
        if confirm_removal or not may_be_unmounted(old):
            difference.gone.append(old)
        elif not old.missing:
            difference.missing.append(old)
    return difference


def apply(folders: Folders, difference: Difference) -> Changes:
    """Record the difference. What must be read is marked; nothing is read yet."""
    modified, touched = list[Entry](), list[Entry]()
    for entry, old in difference.changed:
        (touched if _has_same_content(folders, entry, old) else modified).append(entry)
    documents.remove(old.id for old in difference.gone)
    documents.mark_missing(old.id for old in difference.missing)
    documents.note(touched, unread=False)
    documents.note([*difference.new, *modified, *difference.to_reread], unread=True)
    tops = {entry.location.partition("/")[0] for entry in (*difference.new, *modified, *touched)}
    for root in {folders.root(top) for top in tops}:
        facts.root_identity(root).set(identity(root))
    return Changes(
        documents_processed=difference.seen,
        documents_added=len(difference.new),
        documents_modified=len(modified),
        documents_deleted=len(difference.gone),
    )


def hand_over(task_id: str, locations: Iterable[str], changes: Changes) -> None:
    """Give a task changes that were recorded before it began."""
    documents.claim(task_id, locations)
    tasks.save(task_id, tasks.SURVEY, changes.model_dump_json())


def identity(folder: Path) -> str | None:
    try:
        status = folder.stat()
    except OSError:
        return None
    return f"{status.st_dev} {status.st_ino}"


def _has_same_content(folders: Folders, entry: Entry, old: Known) -> bool:
    if old.failed or entry.problem or entry.size != old.size:
        return False
    try:
        return (
            entry.signature == old.signature or digest_of(folders.file(old.location)) == old.digest
        )
    except OSError:
        return False


def _mount_guard(folders: Folders) -> Callable[[Known], bool]:
    """A folder emptied on purpose is still the same folder. An empty mount point is another."""

    @cache
    def is_doubtful(folder: Path, root: Path, device: str) -> bool:
        if folder != root and not os.path.isdir(folder):
            return is_doubtful(folder.parent, root, device)
        try:
            if not all(map(folders.is_ignored, os.listdir(folder))):
                return False
            if folder == root:
                return identity(root) != str(facts.root_identity(root).get())
            return str(folder.stat().st_dev) != device
        except OSError:
            return True

    def may_be_unmounted(old: Known) -> bool:
        file, root = folders.file(old.location), folders.root(old.location)
        return is_doubtful(root if file == root else file.parent, root, old.device)

    return may_be_unmounted
