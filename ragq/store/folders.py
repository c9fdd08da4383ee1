"""The watched folders: what is in them, and where a document's file is.

A *location* is a file's place under `documents/`, with a mapped folder standing at its
collection's name. It is percent-encoded, as a name on disk may be in any encoding. A *scope* is
the location of a file or folder; the empty scope is everything.
"""

import fnmatch
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from ragq.config import DEFAULT_COLLECTION, Settings
from ragq.errors import BadRequest, Forbidden
from ragq.language import message

IGNORED = (
    ".* ~$* ~*.tmp *~ *.tmp *.part *.partial *.crdownload *.download *.swp thumbs.db desktop.ini "
    "__macosx @eadir $recycle.bin lost+found"
).split()
LONGEST_NAME_BYTES = 255
LONGEST_PATH_BYTES = 4096

NOT_THERE = (FileNotFoundError, NotADirectoryError)
"""The only errors which show that a file does not exist. Any other leaves the question open."""


class Entry(NamedTuple):
    """A file as it is on disk, or a folder that cannot be opened."""

    collection: str
    path: str
    location: str
    size: int
    modified_at: float
    signature: str
    device: str
    problem: str | None
    """Why it cannot be read, where that is plain without opening it."""


def location_of(relative: str) -> str:
    """Return the location of a path that is relative to `documents/`."""
    return quote(os.fsencode(relative))


def relative_path(location: str) -> str:
    """Return a location as a path relative to `documents/`, in the names that the disk has."""
    return os.fsdecode(unquote_to_bytes(location))


def readable(relative: str) -> str:
    """Return a path as people see it. Archives made on Chinese Windows leave names in GBK."""
    parts = []
    for part in os.fsencode(relative).split(b"/"):
        try:
            parts.append(part.decode())
        except UnicodeDecodeError:
            parts.append(part.decode("gb18030", "replace"))
    return "/".join(parts)


def signature_of(status: os.stat_result) -> str:
    """Return a text that changes with every write, and stays when the file's folder is renamed."""
    # ctime moves even when a tool sets the modification time back.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def identity(folder: Path) -> str | None:
    """Return a text that changes when a folder is replaced or remounted; None if it is gone."""
    try:
        status = folder.stat()
    except OSError:
        return None
    return f"{status.st_dev} {status.st_ino}"


def allow_deep_trees() -> None:
    """Let this process recurse to the bottom of the deepest folder that a path can name.

    watchdog and parts of the standard library do so, and Python's default stops them at 1,000.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * LONGEST_PATH_BYTES))


class Folders:
    """The documents folder, and the folders that the settings map to collections."""

    def __init__(self, settings: Settings) -> None:
        self.documents = settings.documents
        self.mapped = settings.folders
        patterns = "|".join(map(fnmatch.translate, [*IGNORED, *settings.ignore]))
        self.is_ignored = re.compile(patterns, re.IGNORECASE).match

    def root(self, location: str) -> Path:
        """Return the watched folder that a location is in."""
        top = relative_path(location).partition("/")[0]
        return self.mapped.get(top, self.documents)

    def file(self, location: str) -> Path:
        """Return a location's path on disk."""
        relative = relative_path(location)
        top, _, rest = relative.partition("/")
        return self.mapped[top] / rest if top in self.mapped else self.documents / relative

    def scopes_at(self, file: str) -> Iterator[str]:
        """Yield the scopes that a path on disk stands for. An ignored path has none."""
        for top, root in [("", self.documents), *self.mapped.items()]:
            if f"{file}/".startswith(f"{root}/"):
                names = file.removeprefix(str(root)).split("/")
                if not any(map(self.is_ignored, names)):
                    yield location_of("/".join(name for name in (top, *names) if name))

    def collection_at(self, location: str) -> str:
        """Return the collection that a file's location is in."""
        top, slash, _ = location.partition("/")
        return readable(relative_path(top)) if slash else DEFAULT_COLLECTION

    def collections(self) -> dict[str, str]:
        """Return each collection's scope, by its name."""
        names = {DEFAULT_COLLECTION, *self.mapped}
        with suppress(OSError), os.scandir(self.documents) as children:
            names |= {child.name for child in children if child.is_dir(follow_symlinks=False)}
        visible = (name for name in sorted(names) if not self.is_ignored(name))
        return {readable(name): location_of(name) for name in visible}

    def scopes_of(self, collection: str) -> list[str]:
        """Return a collection's scopes. The default one also has the loose files in `documents/`."""
        scope = self.collections().get(collection) or location_of(collection)
        if collection != DEFAULT_COLLECTION:
            return [scope]
        visible = (each for each in self.documents.glob("*") if not self.is_ignored(each.name))
        loose = (file for file in visible if not os.path.isdir(file))
        return [scope, *(location_of(file.name) for file in loose)]

    def check_name(self, name: str) -> str:
        """Refuse a name given through the API unless it is one visible step in a path."""
        if re.search(r"[/\\\x00-\x1f\x7f]", name) or not name or name != name.strip():
            raise BadRequest(message("file_name_unusable", name=repr(name)))
        if self.is_ignored(name):
            raise BadRequest(message("file_name_ignored", name=repr(name)))
        if len(name.encode()) > LONGEST_NAME_BYTES:
            raise BadRequest(message("file_name_too_long", most=LONGEST_NAME_BYTES))
        return name

    def writable(self, collection: str) -> str:
        """Return the scope of a collection that may be written to. It need not exist yet."""
        if collection in self.mapped:
            raise Forbidden(message("folder_read_only", collection=collection))
        scope = self.collections().get(collection) or location_of(self.check_name(collection))
        folder = self.file(scope)
        if folder.is_symlink() or folder.is_file():
            raise BadRequest(message("folder_is_no_collection", collection=collection))
        return scope

    def widen(self, scopes: Iterable[str]) -> list[str]:
        """Return the scopes to compare for a change in these, none of them inside another.

        A loose file and its namesake in the default collection's folder compete for one path, so
        either brings in the other.
        """
        wanted = set(scopes)
        if "" in wanted:
            return [""]
        for scope in list(wanted):
            if scope == DEFAULT_COLLECTION:
                wanted.update(self.scopes_of(scope))
            name = scope.removeprefix(f"{DEFAULT_COLLECTION}/")
            if self._may_be_loose_file(name):
                wanted |= {name, f"{DEFAULT_COLLECTION}/{name}"}

        def is_inside_another(scope: str) -> bool:
            return any(scope[: slash.start()] in wanted for slash in re.finditer("/", scope))

        return sorted(scope for scope in wanted if not is_inside_another(scope))

    def walk(self, scopes: Iterable[str]) -> Iterator[Entry]:
        """Yield every file in these scopes that is not ignored, and every folder that is shut."""
        # A list stands in for recursion, which a deep tree would exhaust.
        waiting: list[_Found] = []
        for file, relative in self._starting_points(scopes):
            try:
                status = os.stat(file, follow_symlinks=relative in self.mapped)
            except OSError:
                continue
            if stat.S_ISDIR(status.st_mode):
                waiting.append(_Found(file, relative, status))
            else:
                yield self._file_entry(_Found(file, relative, status))
            while waiting:
                yield from self._files_in(waiting.pop(), waiting)

    def stays_inside(self, location: str) -> bool:
        """Return whether this is a file of its collection, once links are followed."""
        target = Path(os.path.realpath(self.file(location)))
        if not os.path.isfile(target):
            return False
        top, _, rest = location.partition("/")
        if not rest:
            return target.parent == self.documents.resolve()
        root = self.root(location)
        if root == self.documents:
            return target.is_relative_to(root.resolve() / relative_path(top))
        return target.is_relative_to(root.resolve())

    def _may_be_loose_file(self, location: str) -> bool:
        if "/" in location or relative_path(location) in self.mapped:
            return False
        return not os.path.isdir(self.file(location))

    def _starting_points(self, scopes: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield the full and relative path of each scope that is reached without following a link."""
        is_plainly_under = cache(_is_plainly_under)
        for scope in scopes:
            if scope:
                file, root = self.file(scope), self.root(scope)
                if file == root or is_plainly_under(file.parent, root):
                    yield str(file), relative_path(scope)
                continue
            with suppress(OSError):
                for name in os.listdir(self.documents):
                    if name not in self.mapped and not self.is_ignored(name):
                        yield f"{self.documents}/{name}", name
            for name, root in self.mapped.items():
                yield str(root), name

    def _files_in(self, folder: "_Found", subfolders: list["_Found"]) -> Iterator[Entry]:
        """Yield the files that are directly in a folder, and add its folders to `subfolders`."""
        failure: OSError | None = None
        try:
            names = [name for name in os.listdir(folder.file) if not self.is_ignored(name)]
        except OSError as error:
            names, failure = [], error
        for name in names:
            file = f"{folder.file}/{name}"
            try:
                child = _Found(file, f"{folder.relative}/{name}", os.lstat(file))
            except NOT_THERE:
                continue
            except OSError as error:
                failure = error
                continue
            if stat.S_ISDIR(child.status.st_mode):
                subfolders.append(child)
            else:
                yield self._file_entry(child)
        if failure and not isinstance(failure, NOT_THERE):
            path = readable(folder.relative)
            problem = message("folder_shut", reason=failure.strerror)
            yield _entry(folder, path if "/" in path else f"{path}/", problem)

    def _file_entry(self, found: "_Found") -> Entry:
        if stat.S_ISLNK(found.status.st_mode) and self.stays_inside(location_of(found.relative)):
            with suppress(OSError):
                found = found._replace(status=os.stat(found.file))
        problem = None if stat.S_ISREG(found.status.st_mode) else message("file_special")
        path = readable(found.relative)
        if "/" not in path:
            path = f"{DEFAULT_COLLECTION}/{path}"
            namesake = self.file(f"{DEFAULT_COLLECTION}/{location_of(found.relative)}")
            if os.path.isfile(namesake):
                problem = message("file_loose_namesake", path=path)
                path += " (loose)"
        return _entry(found, path, problem)


class _Found(NamedTuple):
    """A file or folder that a walk has come to. Paths are strings here, for speed."""

    file: str
    relative: str
    status: os.stat_result


def _entry(found: _Found, path: str, problem: str | None) -> Entry:
    return Entry(
        collection=path.partition("/")[0],
        path=path,
        location=location_of(found.relative),
        size=found.status.st_size,
        modified_at=found.status.st_mtime,
        signature=signature_of(found.status),
        device=str(found.status.st_dev),
        problem=problem,
    )


def _is_plainly_under(folder: Path, root: Path) -> bool:
    """Return whether there is no link on the way from `root` down to `folder`."""
    return Path(os.path.realpath(folder)) == root.resolve() / folder.relative_to(root)
