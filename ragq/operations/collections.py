"""Collections: listing, making and deleting them, and finding which ones a call covers."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from ragq.errors import Conflict, NoCollection, NoSuchCollection
from ragq.language import message
from ragq.operations.access import Caller
from ragq.store import documents, facts
from ragq.store.files import Files
from ragq.store.folders import Folders
from ragq.store.tables import Allowed


class Collection(BaseModel):
    name: str
    document_count: int
    read_only: bool
    label: str = Field("", exclude=True)
    """The name to display, which only the chat protocol's clients set and see."""


class Collections:
    def __init__(self, folders: Folders, files: Files) -> None:
        self._folders = folders
        self._files = files

    def covered(self, caller: Caller, named: Sequence[str] | None) -> Allowed:
        """Give the collections that are named, once checked, or all that the caller may read."""
        if named is None:
            return caller.collections
        if not named:
            raise NoCollection(message("collections_empty"))
        caller.require_collections(named)
        for name in named:
            if not self.exists(name):
                raise NoSuchCollection(message("collection_missing", name=name))
        return list(named)

    def exists(self, name: str) -> bool:
        # One whose share is unmounted has no folder, but still has documents.
        return name in self._folders.collections() or name in documents.counts()

    def listing(self, caller: Caller) -> list[Collection]:
        counts = documents.counts()
        names = sorted({*self._folders.collections(), *counts})
        return [self._view(name, counts) for name in names if caller.covers(name)]

    def create(self, caller: Caller, name: str, label: str | None = None) -> Collection:
        """Make a collection's folder, if it is not there."""
        caller.require_collections([name])
        folder = self._folders.file(self._folders.writable(name))
        folder.mkdir(parents=True, exist_ok=True)
        if label:
            facts.collection_label(name).set(label)
        return self._view(name, documents.counts())

    def delete(self, caller: Caller, name: str, *, force: bool) -> None:
        """Remove a collection. Its documents go to the trash, which needs `force`."""
        self.covered(caller, [name])
        own_scope = self._folders.writable(name)
        scopes = self._folders.scopes_of(name)
        held = list(self._folders.walk(scopes))
        if held and not force:
            raise Conflict(message("collection_not_empty", name=name, count=len(held)))
        for entry in held:
            self._files.delete(entry.location)
        self._files.delete_folder(own_scope)
        documents.forget(documents.known(scopes))

    def _view(self, name: str, counts: dict[str, int]) -> Collection:
        return Collection(
            name=name,
            document_count=counts.get(name, 0),
            read_only=name in self._folders.mapped,
            label=facts.collection_label(name).get(),
        )
