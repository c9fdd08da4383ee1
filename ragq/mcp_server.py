"""ragq as MCP tools. It is a client of the HTTP API, so a key's limits hold here too."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any
from urllib.parse import quote

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from ragq.client import Client
from ragq.errors import RagqError
from ragq.language import message

PART_CHARACTERS = 20_000
"""A longer document is given in parts, since agents refuse or cut a very long result."""


class DocumentPart(BaseModel):
    path: str
    text: str
    part: int
    parts: int


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except RagqError as error:
        raise ToolError(str(error)) from error


def make_server(client: Client) -> MCPServer:
    server = MCPServer("ragq", log_level="WARNING")
    reads_only = ToolAnnotations(read_only_hint=True, open_world_hint=False)

    @server.tool(annotations=reads_only)
    def list_collections() -> dict[str, Any]:
        """List the collections of documents that may be searched, with their sizes."""
        with _reported():
            return dict(client.get("/collections"))

    @server.tool(annotations=reads_only)
    def search(query: str, top_k: int = 5, collections: list[str] | None = None) -> dict[str, Any]:
        """Find the passages that best match a query in the user's documents, with file and page."""
        with _reported():
            return dict(client.post("/search", query=query, top_k=top_k, collections=collections))

    @server.tool(annotations=reads_only)
    def read_document(path: str, part: Annotated[int, Field(ge=1)] = 1) -> DocumentPart:
        """Read the document at a hit's `path`. If `parts` is over 1, ask for each `part` in turn."""
        with _reported():
            parts = _in_parts(client.get(f"/documents/{quote(path, safe='')}/chunks")["chunks"])
        if not parts:
            raise ToolError(message("document_has_no_text_yet", path=path))
        if part > len(parts):
            raise ToolError(message("document_part_missing", path=path, parts=len(parts)))
        return DocumentPart(path=path, text=parts[part - 1], part=part, parts=len(parts))

    @server.tool()
    def ask(question: str, collections: list[str] | None = None) -> dict[str, Any]:
        """Answer a question from the user's documents. Each [n] in the answer is one of `sources`."""
        with _reported():
            answer = client.ask(question, collections=collections)
        return {name: answer[name] for name in ("answer", "sources", "mode")}

    return server


def _in_parts(chunks: list[dict[str, Any]]) -> list[str]:
    """Join chunks into texts. Each says its page and headings at its start and where they change."""
    parts: list[str] = []
    page = section = None
    for chunk in chunks:
        if not parts or len(parts[-1]) + len(chunk["text"]) > PART_CHARACTERS:
            parts.append("")
            page = section = None
        if chunk["page"] not in (None, page):
            parts[-1] += f"[page {chunk['page']}]\n"
        if chunk["section"] not in ("", section):
            parts[-1] += f"# {chunk['section']}\n"
        page, section = chunk["page"], chunk["section"]
        parts[-1] += chunk["text"].removeprefix(f"{section}\n") + "\n\n"
    return [part.strip() for part in parts]
