"""Showing what was read of a document, a page at a time, with a cited passage marked."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from ragq.operations.access import Caller
from ragq.operations.browsing import LibraryDocument, library_document
from ragq.operations.markup import passage_html, pieces_of
from ragq.pipelines.answer.wholes import NEIGHBOURS
from ragq.shapes import Limit, Page
from ragq.store import chunks, documents
from ragq.store.chunks import Chunk

CHUNKS_BEFORE_THE_PLACE = 3
LONGEST_EXCERPT = 50_000


class ViewRequest(Page):
    path: str = Field(max_length=5000)
    limit: Limit = 30
    chunk_id: str = Field("", max_length=100)
    """The chunk to mark. Unless `offset` is given, the page starts shortly before it."""
    excerpt: str = Field("", max_length=LONGEST_EXCERPT)
    """The text to mark, in place of the whole chunk. It also finds a chunk whose id has changed."""


class ShownChunk(BaseModel):
    page: int | None
    section: str
    html: str
    is_cited: bool
    """Whether this is the chunk that was asked for."""


class View(BaseModel):
    document: LibraryDocument
    chunks: list[ShownChunk]
    offset: int
    is_found: bool
    """Whether the document still has the passage that was asked for."""


def view(caller: Caller, request: ViewRequest) -> View:
    document = documents.find(request.path, caller.collections)
    cited = _cited_chunk(document.id, request) if request.chunk_id else None
    offset = request.offset
    if cited and "offset" not in request.model_fields_set:
        offset = max(cited.position - CHUNKS_BEFORE_THE_PLACE, 0)
    page = chunks.of_document(document.id, offset, offset + request.limit - 1)
    shown = [
        ShownChunk(
            page=chunk.page,
            section=chunk.section,
            html=passage_html(chunk.body, _to_mark(chunk, cited, request.excerpt).__contains__),
            is_cited=chunk == cited,
        )
        for chunk in page
    ]
    return View(
        document=library_document(document), chunks=shown, offset=offset, is_found=bool(cited)
    )


def _cited_chunk(document_id: int, request: ViewRequest) -> Chunk | None:
    every_chunk = chunks.of_document(document_id)
    by_id = (chunk for chunk in every_chunk if chunk.public_id == request.chunk_id)
    return next(by_id, None) or _holding(every_chunk, request.excerpt)


def _holding(candidates: Sequence[Chunk], excerpt: str) -> Chunk | None:
    """Find the chunk with the excerpt's longest sentence. An edit above a chunk changes its id."""
    longest = max(pieces_of(excerpt), key=len, default=None)
    return next((chunk for chunk in candidates if longest and longest in chunk.body), None)


def _to_mark(chunk: Chunk, cited: Chunk | None, excerpt: str) -> set[str]:
    """Give the sentences and rows of a chunk that belong to the cited passage."""
    if cited is None or (chunk.section, chunk.page) != (cited.section, cited.page):
        return set()
    pieces = set(pieces_of(chunk.body))
    quoted = {piece for piece in pieces if piece in excerpt}
    if chunk == cited:
        return quoted or pieces
    if abs(chunk.position - cited.position) > NEIGHBOURS:
        return set()
    # A passage can run on into the next chunks, which repeat the header of a table.
    return quoted - set(pieces_of(cited.body))
