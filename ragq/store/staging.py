"""Copying a data folder's files for a backup, while they are being changed, moved and deleted."""

import errno
import hashlib
import os
import resource
import shutil
import stat
from dataclasses import dataclass, field
from pathlib import Path

from ragq.store.files import PARTIAL_PREFIX
from ragq.store.folders import (
    LONGEST_PATH_BYTES,
    NOT_THERE,
    Folders,
    allow_deep_trees,
    location_of,
    signature_of,
)

DOCUMENTS = "documents"
KEPT = ("ragq.toml", DOCUMENTS, "state/trash", "state/evaluations")
MOST_LISTINGS = 10

Inode = tuple[int, int]
"""A device and an inode number, which stay with a file or folder when it is renamed."""


@dataclass(frozen=True)
class Copy:
    """A file's content, in the scratch folder."""

    file: Path
    digest: str


@dataclass(frozen=True)
class Item:
    """A file, folder, link or special file, as it was found."""

    status: os.stat_result
    copy: Copy | None = None
    link: str = ""

    @property
    def inode(self) -> Inode:
        return self.status.st_dev, self.status.st_ino


@dataclass
class Survey:
    """What one pass over the data folder found, by each thing's name in the archive."""

    items: dict[str, Item] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    """The system's reason, for each name that could not be read."""
    folders: dict[Inode, str] = field(default_factory=dict)


class Staging:
    """Passes over a data folder. Content is copied once, so only the first pass is slow.

    Each folder is held open while it is read, so it is found whole even if it is renamed.
    """

    def __init__(self, data: Path, folders: Folders, scratch: Path) -> None:
        self._data = data
        self._folders = folders
        self._scratch = scratch
        self._copies: dict[tuple[int, int, str], Copy] = {}
        # A deep tree takes two stack frames and an open file for each level.
        allow_deep_trees()
        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    def survey(self) -> Survey:
        """Make one pass, copying each file that is new or has changed since the last."""
        survey = Survey()
        for name in KEPT:
            self._visit(survey, name, os.path.realpath(self._data / name), None)
        return survey

    def _visit(self, survey: Survey, name: str, path: str, parent: int | None) -> bool:
        """Take in whatever is at `path` in the open folder `parent`. Return False if nothing is."""
        try:
            if len(os.fsencode(f"{self._data}/{name}")) >= LONGEST_PATH_BYTES:
                raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG))
            status = os.lstat(path, dir_fd=parent)
            if not (stat.S_ISDIR(status.st_mode) or stat.S_ISREG(status.st_mode)):
                is_link = stat.S_ISLNK(status.st_mode)
                link = self._portable(name, os.readlink(path, dir_fd=parent)) if is_link else ""
                survey.items[name] = Item(status, link=link)
                return True
            handle = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        except NOT_THERE:
            return False
        except OSError as error:
            self._note_unreadable(survey, name, error)
            return True
        try:
            status = os.fstat(handle)
            if not stat.S_ISDIR(status.st_mode):
                survey.items[name] = Item(status, self._copy(handle, status))
            elif self._enter(survey, name, Item(status)):
                self._visit_children(survey, name, handle)
        finally:
            os.close(handle)
        return True

    def _enter(self, survey: Survey, name: str, folder: Item) -> bool:
        """Record a folder, unless this pass has already read it under the name that it had before."""
        earlier_name = survey.folders.get(folder.inode)
        if earlier_name and not os.path.isdir(self._data / earlier_name):
            return False
        survey.folders[folder.inode] = name
        survey.items[name] = folder
        return True

    def _visit_children(self, survey: Survey, name: str, folder: int) -> None:
        """If a child has vanished, list the folder again: the child may have a new name."""
        done: set[str] = set()
        for _ in range(MOST_LISTINGS):
            try:
                listed = set(os.listdir(folder))
            except NOT_THERE:
                return
            except OSError as error:
                self._note_unreadable(survey, name, error)
                return
            for child in sorted(listed - done):
                is_partial = child.startswith(PARTIAL_PREFIX)
                if is_partial or self._visit(survey, f"{name}/{child}", child, folder):
                    done.add(child)
            if listed <= done:
                return

    def _copy(self, handle: int, status: os.stat_result) -> Copy:
        version = (status.st_dev, status.st_ino, signature_of(status))
        if version not in self._copies:
            file = self._scratch / str(len(self._copies))
            with open(handle, "rb", closefd=False) as content, open(file, "x+b") as out:
                shutil.copyfileobj(content, out)
                out.seek(0)
                self._copies[version] = Copy(file, hashlib.file_digest(out, "sha256").hexdigest())
        return self._copies[version]

    def _portable(self, name: str, target: str) -> str:
        """Make a link to a file of the same collection relative, so that it works once restored."""
        top, _, relative = name.partition("/")
        if top != DOCUMENTS or not self._folders.stays_inside(location_of(relative)):
            return target
        link = self._data / name
        return os.path.relpath(os.path.realpath(link), os.path.realpath(link.parent))

    def _note_unreadable(self, survey: Survey, name: str, error: OSError) -> None:
        # Ignored names, such as lost+found, hold no documents.
        if not any(map(self._folders.is_ignored, name.split("/"))):
            survey.unreadable[name] = error.strerror or str(error)
