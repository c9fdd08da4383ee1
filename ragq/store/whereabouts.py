"""Why a document's file was not found. Only a file that is known to be gone counts as deleted."""

import os
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

from ragq.store import facts
from ragq.store.folders import NOT_THERE, Folders, identity


class State(Enum):
    PRESENT = auto()
    """Its folder lists it after all."""
    DELETED = auto()
    """It was deleted, or moved."""
    UNMOUNTED = auto()
    """Where it should be, there is what looks like an empty mount point."""
    UNREADABLE = auto()
    """A folder on the way to it cannot be listed."""


class Finding(NamedTuple):
    state: State
    vanished_folder: str | None = None
    """For a file that went with its folder, the scope of the highest folder that is gone."""


class LastSeen(Protocol):
    """Where a document's file was when it was last seen."""

    @property
    def location(self) -> str: ...

    @property
    def device(self) -> str: ...


class Whereabouts:
    """Looks for documents' files. It lists each folder once, so use a new one for each comparison."""

    def __init__(self, folders: Folders) -> None:
        self._folders = folders
        self._children = cache(self._list)

    def of(self, document: LastSeen) -> Finding:
        """Follow a document's path down from its watched folder, as far as it still leads."""
        root = self._folders.root(document.location)
        names = self._folders.file(document.location).relative_to(root).parts
        folder = str(root)
        for depth, name in enumerate(names, start=1):
            children = self._children(folder)
            if children is None:
                return Finding(State.UNREADABLE)
            if not children and self._may_be_mount_point(Path(folder), root, document.device):
                return Finding(State.UNMOUNTED)
            levels_below = len(names) - depth
            if not levels_below:
                is_file = name in children and not children[name]
                return Finding(State.PRESENT if is_file else State.DELETED)
            if not children.get(name):
                return Finding(State.DELETED, document.location.rsplit("/", levels_below)[0])
            folder = f"{folder}/{name}"
        # The row stood for a mapped folder that could not be opened.
        return Finding(State.UNREADABLE if self._children(folder) is None else State.DELETED)

    def _list(self, folder: str) -> dict[str, bool] | None:
        """Return each visible name in a folder, and whether it is a folder; None on an error."""
        try:
            with os.scandir(folder) as children:
                visible = (each for each in children if not self._folders.is_ignored(each.name))
                return {each.name: each.is_dir(follow_symlinks=False) for each in visible}
        except NOT_THERE:
            return {}
        except OSError:
            return None

    @staticmethod
    def _may_be_mount_point(empty: Path, root: Path, device: str) -> bool:
        """A folder emptied on purpose is still the same folder. An empty mount point is another."""
        if empty == root:
            current = identity(root)
            return current is None or current != facts.root_identity(root).get()
        try:
            return str(empty.stat().st_dev) != device
        except OSError as error:
            return not isinstance(error, NOT_THERE)
