"""The watched folders: what is in them, and where a document's file is.

A *location* is a file's place under `documents/`, with a mapped folder standing at its
collection's name. It is percent-encoded, as a name on disk may be in any encoding. A *scope* is
the location of a file or folder; the empty scope is everything.
"""

import fnmatch
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from ragq.config import DEFAULT_COLLECTION, Settings
from ragq.errors import BadRequest, Forbidden

IGNORED = (
    ".* ~$* ~*.tmp *~ *.tmp *.part *.partial *.crdownload *.download *.swp thumbs.db desktop.ini "
    "__macosx @eadir $recycle.bin lost+found"
).split()


class Entry(NamedTuple):
    """A file as it is on disk."""

    collection: str
    path: str
    location: str
    size: int
    modified_at: float
    signature: str
    device: str
    problem: str | None


def location_of(relative: str) -> str:
    return quote(os.fsencode(relative))


def _relative(location: str) -> str:
    return os.fsdecode(unquote_to_bytes(location))


def _readable(relative: str) -> str:
    """Archives made on Chinese Windows leave names in GBK."""
    parts = []
    for part in os.fsencode(relative).split(b"/"):
        try:
            parts.append(part.decode())
        except UnicodeDecodeError:
            parts.append(part.decode("gb18030", "replace"))
    return "/".join(parts)


class Folders:
    def __init__(self, settings: Settings) -> None:
        self.documents, self.mapped = settings.documents, settings.folders
        patterns = "|".join(map(fnmatch.translate, [*IGNORED, *settings.ignore]))
        self.is_ignored = re.compile(patterns, re.IGNORECASE).match

    def root(self, location: str) -> Path:
        """The watched folder that a location is in."""
        return self.mapped.get(_relative(location).partition("/")[0], self.documents)

    def file(self, location: str) -> Path:
        top, _, rest = (relative := _relative(location)).partition("/")
        return self.mapped[top] / rest if top in self.mapped else self.documents / relative

    def scopes_at(self, file: str) -> Iterator[str]:
        """The scopes that a path on disk stands for; none if it is ignored."""
        for name, root in [("", self.documents), *self.mapped.items()]:
            if f"{file}/".startswith(f"{root}/"):
                parts = file[len(str(root)) :].split("/")
                if not any(map(self.is_ignored, parts)):
                    yield location_of("/".join(filter(None, [name, *parts])))

    def collection_at(self, location: str) -> str:
        top, slash, _ = location.partition("/")
        return _readable(_relative(top)) if slash else DEFAULT_COLLECTION

    def collections(self) -> dict[str, str]:
        """Each collection's name and scope."""
        names = {DEFAULT_COLLECTION, *self.mapped}
        with suppress(OSError):
            names |= {e.name for e in os.scandir(self.documents) if e.is_dir(follow_symlinks=False)}
        return {_readable(n): location_of(n) for n in sorted(names) if not self.is_ignored(n)}

    def scopes_of(self, collection: str) -> list[str]:
        scope = self.collections().get(collection) or location_of(collection)
        if collection != DEFAULT_COLLECTION:
            return [scope]
        loose = self.documents.glob("*")
        return [scope, *(location_of(file.name) for file in loose if not file.is_dir())]

    def check_name(self, name: str) -> str:
        """A name given through the API must be one visible step in a path."""
        if re.search(r"[/\\\x00-\x1f\x7f]", name) or not name or name != name.strip():
            raise BadRequest(
                f"{name!r} is no usable name: leave out slashes and control characters."
            )
        if self.is_ignored(name):
            raise BadRequest(f"{name!r} is named like a hidden or temporary file. Rename it.")
        if len(name.encode()) > 255:
            raise BadRequest("The name is over 255 bytes long. Shorten it.")
        return name

    def writable(self, collection: str) -> str:
        """The scope of a collection that may be written to. It need not exist yet."""
        if collection in self.mapped:
            raise Forbidden(f"{collection} mirrors a read-only folder. Change the files there.")
        scope = self.collections().get(collection) or location_of(self.check_name(collection))
        folder = self.file(scope)
        if folder.is_symlink() or folder.is_file():
            raise BadRequest(f"documents/{collection} is a file or a link, not a collection.")
        return scope

    def widen(self, scopes: Iterable[str]) -> list[str]:
        """Drop scopes inside others, and add those that may clash with them in the default collection."""
        wanted = set(scopes)
        if "" in wanted:
            return [""]
        for scope in list(wanted):
            if scope == DEFAULT_COLLECTION:
                wanted.update(self.scopes_of(scope))
            name = scope.removeprefix(f"{DEFAULT_COLLECTION}/")
            if "/" not in name and not (self.file(name).is_dir() or _relative(name) in self.mapped):
                wanted |= {name, f"{DEFAULT_COLLECTION}/{name}"}
        return sorted(
            scope
            for scope in wanted
            if not any(scope[: slash.start()] in wanted for slash in re.finditer("/", scope))
        )

    def walk(self, scopes: Iterable[str]) -> Iterator[Entry]:
        is_plainly_under = cache(_is_plainly_under)
        for scope in scopes:
            if scope:
                file, root = self.file(scope), self.root(scope)
                if file == root or is_plainly_under(file.parent, root):
                    yield from self._visit(str(file), _relative(scope))
                continue
            with suppress(OSError):
                for name in os.listdir(self.documents):
                    if name not in self.mapped and not self.is_ignored(name):
                        yield from self._visit(f"{self.documents}/{name}", name)
            for name, root in self.mapped.items():
                yield from self._visit(str(root), name)

    def _visit(self, file: str, relative: str) -> Iterator[Entry]:
        try:
            status = os.stat(file, follow_symlinks=relative in self.mapped)
        except OSError:
            return
        problem = None
        if stat.S_ISDIR(status.st_mode):
            try:
                names = os.listdir(file)
            except OSError as error:
                problem = f"This folder cannot be opened: {error.strerror}."
            else:
                for name in names:
                    if not self.is_ignored(name):
                        yield from self._visit(f"{file}/{name}", f"{relative}/{name}")
                return
        elif stat.S_ISLNK(status.st_mode) and self.stays_inside(location_of(relative)):
            status = os.stat(file)
        elif not stat.S_ISREG(status.st_mode):
            problem = (
                "Special files, and links to folders or out of the collection, are not read. "
                "To index another folder, name it under [folders] in ragq.toml."
            )
        path = _readable(relative)
        if "/" not in path and stat.S_ISDIR(status.st_mode):
            path += "/"
        elif "/" not in path:
            path = f"{DEFAULT_COLLECTION}/{path}"
            if self.file(f"{DEFAULT_COLLECTION}/{location_of(relative)}").is_file():
                problem = f"{path} has the same name as this file in documents/. Rename one."
                path += " (loose)"
        # ctime moves with every write, even when a tool sets the modification time back.
        signature = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        yield Entry(
            *(path.partition("/")[0], path, location_of(relative), status.st_size),
            *(status.st_mtime, signature, str(status.st_dev), problem),
        )

    def stays_inside(self, location: str) -> bool:
        """Whether this is a file of its collection, once links are followed."""
        top, _, rest = location.partition("/")
        target = Path(os.path.realpath(self.file(location)))
        if not rest:
            return target.is_file() and target.parent == self.documents.resolve()
        root = self.root(location)
        folder = root.resolve() / ("" if root != self.documents else _relative(top))
        return target.is_file() and target.is_relative_to(folder)


def _is_plainly_under(folder: Path, root: Path) -> bool:
    """With no link on the way."""
    return Path(os.path.realpath(folder)) == root.resolve() / folder.relative_to(root)
