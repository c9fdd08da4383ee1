"""The library as folders: collections at the top, and within each its folders and documents."""

import re
from collections import Counter

from pydantic import BaseModel, Field

from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.operations.documents import DocumentView, Paths, view_of
from ragq.operations.searching import SearchedPage
from ragq.shapes import timestamp
from ragq.store import documents
from ragq.store.documents import Document, Outline, Status

_NUMBER = re.compile(r"([0-9]+)")


class BrowseQuery(SearchedPage):
    """With `q`, `status` or `paths`, the documents at any depth are listed, and no folders."""

    folder: str = Field("", max_length=5000)
    """A collection, or a folder in one. Left out, the collections are listed."""
    status: Status | None = None
    """Here a document whose replacement failed counts as `failed`."""
    paths: Paths | None = None
    newest_first: bool = False


class LibraryDocument(DocumentView):
    modified_at: str


class Folder(BaseModel):
    name: str
    path: str
    document_count: int
    """At any depth."""


class FolderPage(BaseModel):
    """One page of a folder. Its folders come first, and `total` counts them with its documents."""

    folders: list[Folder]
    documents: list[LibraryDocument]
    total: int
    by_status: dict[str, int]
    """How many documents there are at any depth, whatever was searched for."""


def library_document(document: Document) -> LibraryDocument:
    return LibraryDocument(
        **dict(view_of(document)),
        modified_at=timestamp(document.modified_at),
    )


def browse(collections: Collections, caller: Caller, query: BrowseQuery) -> FolderPage:
    folder = query.folder.strip("/")
    among = collections.covered(caller, [folder.partition("/")[0]] if folder else None)
    below = documents.outlines(query.paths or [folder], among)
    folders: list[Folder] = []
    if query.q or query.status or query.paths:
        found = [each for each in below if _is_wanted(each, folder, query)]
    elif folder:
        folders, found = _children(folder, below)
    else:
        found = []
        folders = [
            Folder(name=each.name, path=each.name, document_count=each.document_count)
            for each in collections.listing(caller)
        ]
    folders.sort(key=_by_name)
    found.sort(key=(lambda each: -each.modified_at) if query.newest_first else _by_name)
    page = [*folders, *found][query.span]
    ids = [each.id for each in page if isinstance(each, Outline)]
    return FolderPage(
        folders=[each for each in page if isinstance(each, Folder)],
        documents=list(map(library_document, documents.with_ids(ids))),
        total=len(folders) + len(found),
        by_status=Counter(each.status for each in below),
    )


def _by_name(entry: Folder | Outline) -> list[str | int]:
    """Sort as people do: in any case, and with "rule 2" before "rule 10"."""
    pieces = _NUMBER.split(entry.path.casefold())
    return [int(piece) if position % 2 else piece for position, piece in enumerate(pieces)]


def _is_wanted(document: Outline, folder: str, query: BrowseQuery) -> bool:
    has_status = query.status in (None, document.status)
    return has_status and query.matches(document.path.removeprefix(folder))


def _children(folder: str, below: list[Outline]) -> tuple[list[Folder], list[Outline]]:
    """Sort what is below a folder into its own folders, and the documents directly in it."""
    counts = Counter[str]()
    own = []
    for document in below:
        name, slash, rest = document.path.removeprefix(f"{folder}/").partition("/")
        if slash and rest:
            counts[name] += 1
        else:
            own.append(document)
    folders = [
        Folder(name=name, path=f"{folder}/{name}", document_count=count)
        for name, count in counts.items()
    ]
    return folders, own
