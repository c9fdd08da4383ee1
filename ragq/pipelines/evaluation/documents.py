"""Match the names of documents, as people type them in a set, with a server's documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import PurePosixPath

from ragq.errors import BadRequest
from ragq.language import joined, message, squeeze
from ragq.pipelines.evaluation.sets import Query

_FIELDS = ("expected_doc_ids", "expected_doc_ids_nice", "any_of")
_FOLDERS = re.compile(r"^.*[/\\]")
_AFTER_AN_EXTENSION = re.compile(r"(\.[A-Za-z]{2,4})[\s/]+")
MOST_PIECES_OF_A_NAME = 8
NAMED_IN_AN_ERROR = 10


class KnownDocuments:
    """A document's id is its file's name without the extension."""

    def __init__(self, file_names: Sequence[str]) -> None:
        self._id_of_file = {name: PurePosixPath(name).stem for name in file_names}
        self.holders = Counter(PurePosixPath(name).stem for name in file_names)
        """How many documents have each id."""
        self._loosely: dict[str, set[str]] = defaultdict(set)
        for name, doc_id in self._id_of_file.items():
            self._loosely[squeeze(name)].add(doc_id)
            self._loosely[squeeze(doc_id)].add(doc_id)

    def with_ids(self, query: Query) -> Query:
        """Replace a query's names of documents by their ids. A name that is not known stays."""
        return query.model_copy(update={name: self._ids(getattr(query, name)) for name in _FIELDS})

    def unknown(self, queries: Iterable[Query]) -> dict[str, str]:
        """Give each name that matches no document, with the id of the first query that has it."""
        found: dict[str, str] = {}
        for query in map(self.with_ids, queries):
            for name in (name for field in _FIELDS for name in getattr(query, field)):
                if name not in self.holders:
                    found.setdefault(name, query.query_id)
        return found

    def require(self, queries: Iterable[Query]) -> None:
        """Refuse queries that expect a document which is not there, since they could only score 0."""
        if unknown := self.unknown(queries):
            named = list(unknown.items())[:NAMED_IN_AN_ERROR]
            names = joined("; ", (self._describe(*each) for each in named))
            raise BadRequest(message("set_documents_unknown", count=len(unknown), names=names))

    def _describe(self, name: str, query_id: str) -> str:
        if near := get_close_matches(name, self._id_of_file, n=1):
            return message("set_document_near", name=name, query_id=query_id, near=near[0])
        return message("set_document_in_query", name=name, query_id=query_id)

    def _ids(self, pieces: Sequence[str]) -> list[str]:
        """A cell was split at every separator, so a name with a comma in it came in pieces."""
        ids: list[str] = []
        start = 0
        while start < len(pieces):
            length, found = self._first_name(pieces[start : start + MOST_PIECES_OF_A_NAME])
            ids += found
            start += length
        return list(dict.fromkeys(ids))

    def _first_name(self, pieces: Sequence[str]) -> tuple[int, list[str]]:
        """Say how many pieces the first name takes, and give the ids that it stands for."""
        first = pieces[0]
        if first in self.holders:
            return 1, [first]
        for length in range(len(pieces), 1, -1):
            if doc_id := self._only_match("".join(pieces[:length])):
                return length, [doc_id]
        # Files that are listed with only a space or a slash between them.
        several = [self._id(name) for name in _AFTER_AN_EXTENSION.sub("\\1\n", first).split("\n")]
        if all(several):
            return 1, list(filter(None, several))
        return 1, [self._id(first) or first] if squeeze(first) else []

    def _id(self, typed: str) -> str | None:
        name = _FOLDERS.sub("", typed)
        return (
            name if name in self.holders else self._id_of_file.get(name) or self._only_match(name)
        )

    def _only_match(self, name: str) -> str | None:
        """Match without regard to case, width, spaces and punctuation, if that leaves no doubt."""
        matches = self._loosely.get(squeeze(name), set()) if squeeze(name) else set()
        return next(iter(matches)) if len(matches) == 1 else None
