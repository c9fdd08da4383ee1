"""Options and output that commands share."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ragq.cli import saved_logins
from ragq.errors import BadRequest, RagqError
from ragq.language import ENGLISH, message

if TYPE_CHECKING:
    from ragq.app import App
    from ragq.client import Client

DEFAULT_URL = "http://127.0.0.1:5001"
Command = Callable[..., Any]
EXISTING = click.Path(exists=True, path_type=Path)
NEW = click.Path(path_type=Path)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _remember(ctx: click.Context, option: click.Parameter, value: Any) -> None:
    """Keep a shared option in the context, so that it may stand before or after a subcommand."""
    name = str(option.name)
    was_typed = ctx.get_parameter_source(name) == ParameterSource.COMMANDLINE
    if value and (was_typed or name not in ctx.meta):
        ctx.meta[name] = value


def _shared(*names: str, **settings: Any) -> Callable[[Command], Command]:
    return click.option(*names, expose_value=False, callback=_remember, **settings)


json_option = _shared("--json", is_flag=True, help="Print JSON.")
data_option = click.option("--data", type=NEW, help="The data folder.  [default: ./data]")
collections_option = click.option(
    "-c", "--collection", "collections", multiple=True, help="May be repeated."
)


def server_options(command: Command) -> Command:
    url = _shared(
        "--url",
        envvar="RAGQ_URL",
        default=DEFAULT_URL,
        show_default=True,
        help="Or RAGQ_URL.",
    )
    key = _shared("--key", envvar="RAGQ_API_KEY", help="An API key. Or RAGQ_API_KEY.")
    return url(key(json_option(command)))


def connect() -> "Client":
    from ragq.client import Client

    shared = click.get_current_context().meta
    client = Client(shared["url"], shared.get("key") or saved_logins.token_for(shared["url"]))
    if not shared.get("json"):  # Stages and errors then match the commands' own words.
        client.http.headers["Accept-Language"] = ENGLISH.code
    return client


def local_app(data: Path | None) -> "App":
    """For a command that works on the data folder itself, and not through a server."""
    from ragq import config
    from ragq.app import App

    return App(config.load(data))


def opened_app(data: Path | None) -> "App":
    """The same, with the database open and up to date."""
    app = local_app(data)
    app.open_database()
    return app


def with_client(command: Command) -> Command:
    """For a command that talks to a server: its first argument is the client."""

    @wraps(command)
    def run(**arguments: Any) -> Any:
        return command(connect(), **arguments)

    return server_options(run)


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def printed_json(data: object) -> bool:
    """Print the data if --json was given, and say whether it was."""
    if wants_json():
        click.echo(json.dumps(data, ensure_ascii=False, indent=2))
    return wants_json()


def say(text: str, **options: Any) -> None:
    """Print text without control characters, by which a document could drive the terminal."""
    click.secho(_CONTROL.sub("", text), **options)


def conclude(data: object, text: str) -> None:
    """Print the data as JSON if that was asked for, and otherwise the text."""
    if not printed_json(data):
        say(text)


def table(rows: Iterable[dict[str, Any]], columns: Sequence[str]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = Table(box=None, header_style="bold", pad_edge=False)
    console = Console()
    for name in columns:
        shown.add_column(name, overflow="fold")
    for row in rows:
        shown.add_row(*(Text(_cell(row.get(name))) for name in columns))
    console.width = console.width if console.is_terminal else 200
    console.print(shown if shown.rows else "None.")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}".rstrip("0").rstrip(".")
    return "" if value is None else _CONTROL.sub("", str(value))


def show(data: Any, rows: Iterable[dict[str, Any]], columns: str) -> None:
    """Print the data as JSON if that was asked for, and otherwise a table of the rows."""
    if not printed_json(data):
        table(rows, columns.split())


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    """Show progress on standard error. Where that is no terminal, print a line for each stage."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    console, last = Console(stderr=True), ""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("")

        def update(stage: str, done: float, total: float) -> None:
            nonlocal last
            bar.update(task, description=stage, completed=done, total=total or None)
            if not console.is_terminal and stage != last:
                say(last := stage, err=True)

        yield update


def wait_for(client: "Client", task_id: str) -> Any:
    """Follow a task to its end, and give its result."""
    task: dict[str, Any] = {}
    with progress_bar() as update:
        for _, task in client.events("GET", f"/tasks/{task_id}/progress"):
            update(task["stage"], task["progress"], 100)
    if task.get("status") != "completed":
        stream_ended_early = message("task_out_of_sight", id=task_id)
        raise RagqError(task.get("error") or stream_ended_early)
    return task["result"]


def read_json(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except ValueError as error:
        raise BadRequest(message("file_is_not_json", file=file, error=error)) from error


def save(client: "Client", path: str, out: Path, **query: str) -> None:
    """Download a file from the server."""
    out.write_bytes(client.raw("GET", path, params=query).content)
    conclude({"file": str(out)}, message("wrote_file", file=out))
