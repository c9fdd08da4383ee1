"""Commands that run on the service's own machine: serve, doctor, backup, restore and bundle."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from ragq.cli.common import (
    DEFAULT_URL,
    EXISTING,
    NEW,
    conclude,
    data_option,
    json_option,
    local_app,
    printed_json,
    say,
)
from ragq.language import message

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}
_LEVEL_WIDTH, _SUBJECT_WIDTH = 8, 12


@click.command()
@data_option
@click.option("--host", help="[default: 127.0.0.1]")
@click.option("--port", type=int, help="[default: 5001]")
def serve(data: Path | None, host: str | None, port: int | None) -> None:
    """Run the web server, the watcher and the workers."""
    from ragq import config, supervisor

    settings = config.load(data, host=host, port=port)

    def announce(url: str, document_count: int) -> None:
        say(message("service_ready", url=url, folder=settings.documents))
        if not document_count:
            url_option = "" if url == DEFAULT_URL else f" --url {url}"
            say(message("try_the_sample", command=_own_command(), options=url_option))

    supervisor.serve(settings, announce)


def _own_command() -> str:
    """Give what to type in another terminal: the program's path, if it is not on PATH."""
    was_run_by_path = sys.argv[0].endswith("ragq") and not shutil.which("ragq")
    return shlex.quote(sys.argv[0]) if was_run_by_path else "ragq"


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
            say(finding.level.ljust(_LEVEL_WIDTH), fg=_COLOURS[finding.level], nl=False)
            say(finding.subject.ljust(_SUBJECT_WIDTH) + finding.text)
            if finding.remedy:
                say(" " * (_LEVEL_WIDTH + _SUBJECT_WIDTH) + finding.remedy)
    sys.exit(any(finding.level == "problem" for finding in findings))


@click.command()
@click.argument("archive", type=NEW)
@data_option
@json_option
def backup(archive: Path, data: Path | None) -> None:
    """Write the documents and all state to one archive. The service may be running."""
    count = local_app(data).backups.write(archive)
    conclude(
        {"archive": str(archive), "files": count},
        message("backup_written", count=count, archive=archive),
    )


@click.command()
@click.argument("archive", type=EXISTING)
@data_option
@json_option
def restore(archive: Path, data: Path | None) -> None:
    """Verify an archive, and unpack it into an empty data folder."""
    app = local_app(data)
    count = app.backups.restore(archive)
    folder = app.settings.data
    conclude(
        {"data": str(folder), "files": count},
        message("backup_restored", count=count, folder=folder),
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
    say(message("bundle_written", folder=folder, name=folder.name))


COMMANDS = (serve, doctor, backup, restore, bundle)
