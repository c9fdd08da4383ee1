"""Tell a named product's own pages from its siblings', and from the general pages that hold for it."""

from collections.abc import Iterable

from ragq.language import han_count, terms
from ragq.passage import SECTION_SEPARATOR
from ragq.pipelines.answer import names
from ragq.store import chunks
from ragq.store.chunks import Chunk

CHUNKS_OF_A_PAGE = 50


class Product:
    """A product, as its own documents describe it."""

    def __init__(self, documents: frozenset[int]) -> None:
        own = [c for each in documents for c in chunks.of_document(each, 0, CHUNKS_OF_A_PAGE)]
        self._documents = documents
        self._headings = set(map(_below_title, own))
        self._words = {word for title in set(map(names.title_of, own)) for word in _words(title)}

    def is_of_a_sibling(self, chunk: Chunk) -> bool:
        """Tell whether a chunk says of another product what this one's pages say of this one."""
        is_own = chunk.document_id in self._documents
        return (
            not is_own and _below_title(chunk) in self._headings and names.is_about_a_model(chunk)
        )

    def documents_among(self, found: Iterable[Chunk]) -> set[int]:
        """List its own documents, and the general ones on its kind of product."""
        general = (chunk for chunk in found if not names.is_about_a_model(chunk))
        kindred = (c.document_id for c in general if self._words & _words(names.title_of(c)))
        return {*self._documents, *kindred}


def _below_title(chunk: Chunk) -> str:
    return chunk.section.partition(SECTION_SEPARATOR)[2]


def _words(title: str) -> set[str]:
    return {term for term in terms(title) if han_count(term) != 1}
