"""Commands that search and ask, and the intent tree that steers them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ragq.cli.common import (
    EXISTING,
    collections_option,
    conclude,
    connect,
    printed_json,
    say,
    server_options,
    show,
    wants_json,
    with_client,
)
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client


def place(found: dict[str, Any]) -> str:
    page = f"page {found['page']}" if found["page"] else ""
    return ", ".join(filter(None, (found["path"] or found["docName"], page, found["section"])))


@click.command()
@click.argument("query", nargs=-1, required=True)
@collections_option
@click.option("-k", "--top-k", default=5, show_default=True)
@click.option("--rerank/--no-rerank", default=None, help="Use the reranker, which is slower.")
@with_client
def search(client: "Client", query: tuple[str, ...], **fields: Any) -> None:
    """Find the best passages."""
    found = client.post("/search", query=" ".join(query), **fields)
    if not printed_json(found):
        for rank, result in enumerate(found["results"], 1):
            say(f"{rank}. {place(result)}  ({result['score']:.2f})", bold=True)
            say(result["text"].removeprefix(result["section"]).strip() + "\n")
        if not found["results"]:
            say(message("no_search_hits"))


@click.command()
@click.argument("question", nargs=-1, required=True)
@collections_option
@click.option("--conversation", help="Any id: questions with the same one follow each other.")
@click.option("--deep", is_flag=True, help="Use more evidence, and let the model think first.")
@with_client
def ask(
    client: "Client",
    question: tuple[str, ...],
    collections: tuple[str, ...],
    conversation: str | None,
    deep: bool,
) -> None:
    """Ask a question, and get an answer with its sources."""
    shown = None if wants_json() else lambda delta: say(delta, nl=False)
    answer = client.ask(
        " ".join(question),
        shown,
        collections=collections,
        conversationId=conversation,
        deepThinking=deep,
    )
    if not printed_json(answer):
        say("\n")
        for source in answer["sources"]:
            say(f"[{source['index']}] {place(source)}", dim=True)
        if answer.get("notice"):
            say(answer["notice"], fg="yellow", err=True)


@click.group(invoke_without_command=True)
@server_options
@click.pass_context
def intents(ctx: click.Context) -> None:
    """Show, import, export and try the intent tree."""
    if not ctx.invoked_subcommand:
        ctx.invoke(list_intents)


@intents.command("list")
@with_client
def list_intents(client: "Client") -> None:
    """Show the tree."""

    def rows(trees: Iterable[Any], depth: int) -> Iterator[dict[str, Any]]:
        for tree in trees:
            kind = ("knowledge", "system", "tool")[tree["kind"]]
            yield tree | {
                "code": "  " * depth + tree["intentCode"],
                "kind": kind,
                "examples": len(tree["examples"]),
            }
            yield from rows(tree["children"], depth + 1)

    trees = client.get("/intent-tree/trees")
    show(trees, rows(trees, 0), "code name kind examples enabled")


@intents.command("import")
@click.argument("file", type=EXISTING)
@with_client
def import_intents(client: "Client", file: Path) -> None:
    """Replace the tree from a YAML file."""
    count = client.call("POST", "/intent-tree/import", content=file.read_bytes())
    conclude({"nodes": count}, message("intent_tree_size", count=count))


@intents.command("export")
@with_client
def export_intents(client: "Client") -> None:
    """Print the tree as YAML."""
    click.echo(client.raw("GET", "/intent-tree/export").content, nl=False)


@intents.command("try")
@click.argument("question")
@with_client
def try_intents(client: "Client", question: str) -> None:
    """Show how a question is split and classified."""
    found = client.get("/rag/eval", question=question)
    pairs = zip(found["subIntents"], found["intentLeafIds"], strict=True)
    show(
        found,
        ({"question": part, "intent": leaf or "(none)"} for part, leaf in pairs),
        "question intent",
    )


@click.command()
@server_options
def mcp() -> None:
    """Serve `search` and `ask` as MCP tools, on standard input and output."""
    try:
        from ragq.mcp_server import make_server
    except ImportError as error:
        raise click.ClickException(message("tools_need_mcp")) from error
    make_server(connect()).run()


COMMANDS = (search, ask, intents, mcp)
