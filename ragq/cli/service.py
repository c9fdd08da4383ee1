"""Commands that run on the service's own machine: serve, doctor, keys, backup, bundle."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from ragq.cli.common import (
    EXISTING,
    NEW,
    collections_option,
    conclude,
    data_option,
    json_option,
    printed_json,
    say,
    show,
)


@click.command()
@data_option
@click.option("--host", help="[default: 127.0.0.1]")
@click.option("--port", type=int, help="[default: 5001]")
def serve(data: Path | None, host: str | None, port: int | None) -> None:
    """Run the web server, the watcher and the workers."""
    from ragq import config, supervisor
    from ragq.store import documents

    settings = config.load(data, host=host, port=port)

    def announce(url: str) -> None:
        say(f"ragq is ready.\n  Open         {url}\n  Drop files   {settings.documents}")
        if not documents.counts():
            command = (
                "ragq"
                if shutil.which("ragq") or not sys.argv[0].endswith("ragq")
                else shlex.quote(sys.argv[0])
            )
            where = "" if url == "http://127.0.0.1:5001" else f" --url {url}"
            say(f"  Or try       {command} add --sample{where}")

    supervisor.serve(settings, announce)


@click.command()
@data_option
@json_option
def doctor(data: Path | None) -> None:
    """Check the machine, the models, and that folder, database and index agree."""
    from ragq import config
    from ragq.doctor import examine

    findings = examine(config.load(data))
    if not printed_json([vars(finding) for finding in findings]):
        for finding in findings:
            say(
                f"{finding.level:8}",
                fg={"ok": "green", "warning": "yellow"}.get(finding.level, "red"),
                nl=False,
            )
            say(
                f"{finding.subject:12}{finding.text}"
                + (f"\n{'':20}{finding.remedy}" if finding.remedy else "")
            )
    sys.exit(any(finding.level == "problem" for finding in findings))


@click.group()
def keys() -> None:
    """Make and revoke API keys. Once one exists, every caller outside trusted networks needs one."""


def _open_state(data: Path | None) -> None:
    from ragq import config
    from ragq.store import database

    database.migrate(config.load(data).state)


@keys.command("create")
@click.argument("name")
@click.option(
    "--role", type=click.Choice(["reader", "editor", "admin"]), default="reader", show_default=True
)
@collections_option
@data_option
@json_option
def create_key(name: str, role: str, collections: tuple[str, ...], data: Path | None) -> None:
    """Make a key, for all collections or for those named. It is shown this once."""
    from ragq.store import keys as stored

    _open_state(data)
    key = stored.create(name, role, list(collections) or None)
    if not printed_json(
        {"name": name, "key": key, "role": role, "collections": collections or None}
    ):
        say(key)


@keys.command("list")
@data_option
@json_option
def list_keys(data: Path | None) -> None:
    """List keys."""
    from ragq.store import keys as stored

    _open_state(data)
    columns = "name role collections revoked"
    rows = [{name: getattr(key, name) for name in columns.split()} for key in stored.listing()]
    show(
        rows,
        (row | {"collections": ", ".join(row["collections"] or ["(all)"])} for row in rows),
        columns,
    )


@keys.command("revoke")
@click.argument("name")
@data_option
def revoke_key(name: str, data: Path | None) -> None:
    """Revoke a key, at once. The service stays locked even if it was the last."""
    from ragq.store import keys as stored

    _open_state(data)
    stored.revoke(name)


@keys.command("clear")
@data_option
@click.confirmation_option(prompt="Remove every key, so that callers on this machine need none?")
def clear_keys(data: Path | None) -> None:
    """Remove every key, and unlock the service for this machine."""
    from ragq.store import keys as stored

    _open_state(data)
    stored.clear()


@click.command()
@click.argument("archive", type=NEW)
@data_option
@json_option
def backup(archive: Path, data: Path | None) -> None:
    """Write the documents and all state to one archive. The service may be running."""
    from ragq import config
    from ragq.store.backup import write_backup

    count = write_backup(config.load(data), archive)
    conclude({"archive": str(archive), "files": count}, f"Wrote {count} files to {archive}")


@click.command()
@click.argument("archive", type=EXISTING)
@data_option
@json_option
def restore(archive: Path, data: Path | None) -> None:
    """Verify an archive, and unpack it into an empty data folder."""
    from ragq import config
    from ragq.store.backup import restore_backup

    folder = config.load(data).data
    count = restore_backup(archive, folder)
    conclude(
        {"data": str(folder), "files": count},
        f"Restored {count} files. Run: ragq serve --data {folder}",
    )


@click.command()
@click.argument("folder", type=NEW)
@click.option(
    "--with-chat-model", is_flag=True, help="Include the chat model, from this machine's Ollama."
)
@click.option(
    "--source", help="A checkout, wheel or git URL of ragq.  [default: where this one came from]"
)
@data_option
def bundle(folder: Path, with_chat_model: bool, source: str | None, data: Path | None) -> None:
    """Gather all that a machine with no network needs to install ragq."""
    from ragq import config
    from ragq.bundle import make_bundle

    make_bundle(config.load(data), folder, source, with_chat_model)
    say(f"Copy {folder} to the offline machine, and there run: sh {folder.name}/install.sh")


COMMANDS = (serve, doctor, keys, backup, restore, bundle)
