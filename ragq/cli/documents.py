"""Commands for documents."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

from ragq.cli.common import EXISTING, printed_json, progress_bar, say, show, wait_for, with_client
from ragq.errors import BadRequest, RagqError
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client

BATCH_FILES = 200
BATCH_BYTES = 32 << 20
DEFAULT_COLLECTION = "public_kb"


@click.command()
@click.argument("paths", nargs=-1, type=EXISTING)
@click.option("-c", "--collection", help=f"[default: {DEFAULT_COLLECTION}]")
@click.option(
    "--sample", is_flag=True, help="Add two sample handbooks, as the collection 'sample'."
)
@click.option("--wait/--no-wait", default=True, help="Wait until they are searchable.")
@with_client
def add(
    client: "Client", paths: tuple[Path, ...], collection: str | None, sample: bool, wait: bool
) -> None:
    """Upload files, or the files in folders."""
    if sample:
        from ragq.operations.first_visit import SAMPLE_COLLECTION, sample_files

        paths += tuple(sample_files())
        collection = collection or SAMPLE_COLLECTION
    files = _files_with_distinct_names(paths)
    if not files:
        raise click.UsageError(message("name_some_files"))
    collection = collection or DEFAULT_COLLECTION
    results, task_ids = _upload(client, files, collection)
    refused = [each for each in results if each["status"] == "error"]
    errors = [f"{each['filename']}: {each['message']}" for each in refused]
    if wait:
        for task_id in task_ids:
            errors += _reading_errors(client, task_id)
    if not printed_json({"results": results, "task_ids": task_ids, "errors": errors}):
        say(
            message(
                "added_files",
                added=len(files) - len(errors),
                total=len(files),
                collection=collection,
            )
        )
        _complain(errors)
    sys.exit(bool(errors))


def _files_with_distinct_names(paths: tuple[Path, ...]) -> list[Path]:
    """An upload keeps only a file's name, so two of one name are refused."""
    by_name: dict[str, Path] = {}
    for path in paths:
        for file in _visible_files(path):
            first = by_name.setdefault(file.name, file)
            if first != file:
                raise BadRequest(message("upload_names_clash", first=first, second=file))
    return list(by_name.values())


def _visible_files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for file in sorted(path.rglob("*")):
        is_hidden = any(step.startswith((".", "~$")) for step in file.relative_to(path).parts)
        if file.is_file() and not is_hidden:
            yield file


def _upload(client: "Client", files: list[Path], collection: str) -> tuple[list[Any], list[str]]:
    """Give each file's outcome, and the tasks that index them."""
    results: list[Any] = []
    task_ids: list[str] = []
    with progress_bar() as update:
        for batch in _batches(files):
            update("Uploading", len(results), len(files))
            with ExitStack() as opened:
                parts = [
                    ("files", (file.name, opened.enter_context(file.open("rb")))) for file in batch
                ]
                reply = client.call(
                    "POST", "/documents/batch-upload", data={"collection": collection}, files=parts
                )
            results += reply["results"]
            if "task_id" in reply:
                task_ids.append(reply["task_id"])
    return results, task_ids


def _batches(files: list[Path]) -> Iterator[list[Path]]:
    batch: list[Path] = []
    batch_bytes = 0
    for file in files:
        size = file.stat().st_size
        if batch and (len(batch) == BATCH_FILES or batch_bytes + size > BATCH_BYTES):
            yield batch
            batch, batch_bytes = [], 0
        batch.append(file)
        batch_bytes += size
    yield batch


def _reading_errors(client: "Client", task_id: str) -> list[str]:
    """Wait for an upload's task. If no file could be read, its error has a line for each."""
    try:
        return list(wait_for(client, task_id)["errors"])
    except RagqError as error:
        return str(error).split("\n")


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
    rows = [each | {"notes": " ".join(_notes_of(each))} for each in found["documents"]]
    show(found, rows, "path status chunk_count size error notes")


def _notes_of(document: dict[str, Any]) -> Iterator[str]:
    if reason := document.get("failed_replacement"):
        yield message("replacement_failed", reason=reason)
    yield from document["notes"]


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
    if reindex:
        started = client.post(f"/collections/{quote(collection or DEFAULT_COLLECTION)}/reindex")
    else:
        started = client.post("/sync", collection=collection, confirm_removal=confirm_removal)
    result = wait_for(client, started["task_id"])
    if not printed_json(result):
        outcomes = ("processed", "added", "modified", "deleted")
        say(", ".join(f"{result[f'documents_{outcome}']} {outcome}" for outcome in outcomes))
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
