"""Telling a file that was moved from one that was deleted, so that it never leaves search."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from ragq.readers import digest_of
from ragq.store import documents
from ragq.store.documents import Known
from ragq.store.folders import Entry, Folders
from ragq.store.relocation import Move
from ragq.store.whereabouts import State, Whereabouts

MOST_SEARCHES = 5


class MoveFinder:
    """Pairs documents whose files are gone with files that have no document.

    After `find`, `moves` has the pairs, and `lost` the documents that were really deleted.
    """

    def __init__(self, folders: Folders, whereabouts: Whereabouts) -> None:
        self.moves: list[Move] = []
        self.lost: dict[str, Known] = {}
        self._folders = folders
        self._whereabouts = whereabouts
        self._digests: dict[Entry, str] = {}

    def find(self, deleted: list[Known], arrivals: list[Entry]) -> None:
        """Start from what a comparison saw, which may be one end of a move or a part of it."""
        self._add_lost(deleted)
        self._add_lost(documents.with_signatures(entry.signature for entry in arrivals))
        vanished = {self._whereabouts.of(old).vanished_folder for old in self.lost.values()}
        self._add_lost(documents.known(filter(None, vanished)))
        self._pair(arrivals)

        # A folder that vanished may be anywhere, and may move again while it is looked for.
        last_found: set[Entry] = set()
        for _ in range(MOST_SEARCHES):
            if not any(map(self._is_worth_a_search, self.lost.values())):
                break
            found = self._search_everywhere()
            if found == last_found:
                break
            self._pair(found)
            last_found = found

    def _add_lost(self, candidates: list[Known]) -> None:
        for old in candidates:
            if old.location not in self.lost and self._whereabouts.of(old).state is State.DELETED:
                self.lost[old.location] = old

    def _is_worth_a_search(self, old: Known) -> bool:
        return bool(old.chunk_count and self._whereabouts.of(old).vanished_folder)

    def _search_everywhere(self) -> set[Entry]:
        """Return the files that have no document and the size of a lost one."""
        sizes = {old.size for old in self.lost.values()}
        entries = self._folders.walk(self._collections_in_reach())
        found = {entry.location: entry for entry in entries if entry.size in sizes}
        for document in documents.known(found):
            found.pop(document.location, None)
            self.lost.pop(document.location, None)  # it is back where it was
        return set(found.values())

    def _collections_in_reach(self) -> list[str]:
        """Leave out the mapped folders on other devices, which a rename cannot reach."""
        devices = {old.device for old in self.lost.values()}
        roots = {self._folders.documents, *map(self._folders.root, self.lost)}
        for root in self._folders.mapped.values():
            with suppress(OSError):
                if str(os.stat(root).st_dev) in devices:
                    roots.add(root)
        scopes = self._folders.collections().values()
        return [scope for scope in scopes if self._folders.root(scope) in roots]

    def _pair(self, arrivals: Iterable[Entry]) -> None:
        """Pair by content, and among copies first by name, so that each keeps its own."""
        sizes = {old.size for old in self.lost.values()}
        taken = {move.new.location for move in self.moves}
        free = [
            entry
            for entry in sorted(arrivals)
            if entry.size in sizes and not entry.problem and entry.location not in taken
        ]
        for entry in free:
            with suppress(OSError):
                self._digests[entry] = digest_of(self._folders.file(entry.location))
        free = [entry for entry in free if entry in self._digests]
        for key in (_same_file, _same_name, _same_format):
            free = self._pair_by(key, free, list(self.lost.values()))
        # A file that failed or is unread differs from its searched version, if it has one.
        unfinished = [old for old in self.lost.values() if old.failed or old.unread]
        self._pair_by(_same_signature, free, unfinished)

    def _pair_by(self, key: "_Key", arrivals: list[Entry], lost: list[Known]) -> list[Entry]:
        """Pair the files and documents that have equal keys, and return the files left over."""
        waiting: dict[Hashable, list[Known]] = defaultdict(list)
        for old in lost:
            waiting[key(old, old.digest)].append(old)
        left_over = []
        for new in arrivals:
            matches = waiting.get(key(new, self._digests[new]))
            if not matches:
                left_over.append(new)
                continue
            old = self.lost.pop(matches.pop().location)
            must_be_read = old.failed or _name(old) != _name(new)
            self.moves.append(Move(old, new, must_be_read))
        return left_over


_Key = Callable[[Known | Entry, str | None], Hashable]


def _name(file: Known | Entry) -> str:
    return file.path.rpartition("/")[2]


def _same_file(file: Known | Entry, digest: str | None) -> Hashable:
    return digest, _name(file), file.signature


def _same_name(file: Known | Entry, digest: str | None) -> Hashable:
    return digest, _name(file)


def _same_format(file: Known | Entry, digest: str | None) -> Hashable:
    return digest, PurePosixPath(file.path).suffix.lower()


def _same_signature(file: Known | Entry, digest: str | None) -> Hashable:
    return _name(file), file.signature, file.device
