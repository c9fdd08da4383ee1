"""Commands for documents."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

import ragq
from ragq.cli.common import EXISTING, printed_json, progress_bar, say, show, wait_for, with_client
from ragq.errors import BadRequest, RagqError

if TYPE_CHECKING:
    from ragq.client import Client

BATCH_FILES, BATCH_BYTES = 200, 32 << 20


def sample_folder() -> Path:
    package = Path(ragq.__file__).parent
    return (
        package / "sample" if (package / "sample").exists() else package.parent / "data" / "sample"
    )


def _files(paths: tuple[Path, ...]) -> list[Path]:
    found: dict[str, Path] = {}
    for path in paths:
        under = (
            f
            for f in sorted(path.rglob("*"))
            if not any(p.startswith((".", "~$")) for p in f.relative_to(path).parts)
        )
        for file in filter(Path.is_file, under if path.is_dir() else [path]):
            if found.setdefault(file.name, file) != file:
                raise BadRequest(
                    f"{found[file.name]} and {file} have the same name, and one would replace the other. "
                    "Copy the folder into the documents folder instead, which keeps its structure."
                )
    return list(found.values())


def _batches(files: list[Path]) -> Iterator[list[Path]]:
    batch, size = list[Path](), 0
    for file in files:
        size += file.stat().st_size
        if batch and (len(batch) == BATCH_FILES or size > BATCH_BYTES):
            yield batch
            batch, size = [], file.stat().st_size
        batch.append(file)
    yield batch


@click.command()
@click.argument("paths", nargs=-1, type=EXISTING)
@click.option("-c", "--collection", help="[default: public_kb]")
@click.option(
    "--sample", is_flag=True, help="Add two sample handbooks, as the collection 'sample'."
)
@click.option("--wait/--no-wait", default=True, help="Wait until they are searchable.")
@with_client
def add(
    client: "Client", paths: tuple[Path, ...], collection: str | None, sample: bool, wait: bool
) -> None:
    """Upload files, or the files in folders."""
    files = _files((*paths, *(sample_folder().glob("*.md") if sample else ())))
    if not files:
        raise click.UsageError("Name some files, or pass --sample.")
    fields = {"collection": collection or ("sample" if sample else "public_kb")}
    results: list[Any] = []
    task_ids: list[str] = []
    with progress_bar() as update:
        for batch in _batches(files):
            update("Uploading", len(results), len(files))
            with ExitStack() as stack:
                parts = [
                    ("files", (file.name, stack.enter_context(file.open("rb")))) for file in batch
                ]
                reply = client.call("POST", "/documents/batch-upload", data=fields, files=parts)
            results += reply["results"]
            task_ids += filter(None, [reply.get("task_id")])
    errors = [
        f"{each['filename']}: {each['message']}" for each in results if each["status"] == "error"
    ]
    for task_id in task_ids if wait else ():
        try:
            errors += wait_for(client, task_id)["errors"]
        except RagqError as error:
            errors += str(error).split("\n")
    if not printed_json({"results": results, "task_ids": task_ids, "errors": errors}):
        say(f"Added {len(files) - len(errors)} of {len(files)} files to {fields['collection']}.")
        _complain(errors)
    sys.exit(bool(errors))


def _complain(errors: list[str]) -> None:
    for error in errors:
        say(error, fg="red", err=True)


@click.command("list")
@click.option("-c", "--collection")
@click.option("--status", type=click.Choice(["pending", "indexing", "ready", "failed"]))
@click.option("--limit", default=100, show_default=True)
@click.option("--offset", default=0)
@with_client
def list_documents(client: "Client", **query: Any) -> None:
    """List documents, with the reason for each that is not searchable."""
    found = client.get("/documents/list", **query)
    show(found, found["documents"], "path status chunk_count size error")


@click.command()
@click.argument("path")
@with_client
def remove(client: "Client", path: str) -> None:
    """Move a document to the trash."""
    printed_json(client.call("DELETE", f"/documents/{quote(path)}"))


@click.command()
@click.option("-c", "--collection")
@click.option("--confirm-removal", is_flag=True, help="Drop documents whose whole folder has gone.")
@click.option(
    "--reindex", is_flag=True, help="Read the collection's files again, and rebuild the index."
)
@with_client
def sync(client: "Client", collection: str | None, confirm_removal: bool, reindex: bool) -> None:
    """Compare the folders with the index now."""
    path = f"/collections/{quote(collection or 'public_kb')}/reindex" if reindex else "/sync"
    result = wait_for(
        client, client.post(path, collection=collection, confirm_removal=confirm_removal)["task_id"]
    )
    if not printed_json(result):
        say(
            ", ".join(
                f"{result[f'documents_{what}']} {what}"
                for what in ("processed", "added", "modified", "deleted")
            )
        )
        _complain(result["errors"])


@click.command()
@click.option("--restore", metavar="ID", help="Put this item back.")
@click.option(
    "--purge", is_flag=True, help="Destroy all of it, and clear deleted text from the index."
)
@with_client
def trash(client: "Client", restore: str | None, purge: bool) -> None:
    """List deleted and replaced files."""
    if restore:
        wait_for(client, client.post(f"/trash/{restore}/restore")["task_id"])
    if purge:
        wait_for(client, client.call("DELETE", "/trash")["task_id"])
    items = client.get("/trash")
    show(items, items, "id path size deleted_at")


COMMANDS = (add, list_documents, remove, sync, trash)
