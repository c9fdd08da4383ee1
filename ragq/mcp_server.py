"""ragq as MCP tools. It is a client of the HTTP API, so a key's limits hold here too."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from ragq.client import Client
from ragq.errors import RagqError


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except RagqError as error:
        raise ToolError(str(error)) from error


def make_server(client: Client) -> MCPServer:
    server = MCPServer("ragq", log_level="WARNING")

    @server.tool()
    def search(query: str, top_k: int = 5, collections: list[str] | None = None) -> dict[str, Any]:
        """Find the passages that best match a query in the user's documents, with file and page."""
        with _reported():
            return dict(client.post("/search", query=query, top_k=top_k, collections=collections))

    @server.tool()
    def ask(question: str, collections: list[str] | None = None) -> dict[str, Any]:
        """Answer a question from the user's documents. Each [n] in the answer is one of `sources`."""
        with _reported():
            answer = client.ask(question, collections=collections)
        return {name: answer[name] for name in ("answer", "sources", "mode")}

    return server
