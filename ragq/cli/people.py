"""Commands for people, and for logging in."""

from base64 import b64decode
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

from ragq.cli import saved_logins
from ragq.cli.common import (
    EXISTING,
    NEW,
    collections_option,
    conclude,
    data_option,
    json_option,
    opened_app,
    printed_json,
    say,
    show,
    table,
    with_client,
)
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client

_ROLE = click.Choice(["reader", "editor", "admin"])
_REPORT_COLUMNS = "sheet row username name department outcome first_password reason".split()
_password_option = click.option(
    "--password", "asks", is_flag=True, help="Ask for a password to set."
)


def _ask_for_new_password() -> str:
    while True:
        password = click.prompt(
            message("ask_new_password"), hide_input=True, confirmation_prompt=True, err=True
        )
        if len(password) >= 8:
            return str(password)
        say(message("choose_longer_password"), err=True)


def _path(username: str) -> str:
    return f"/people/{quote(username, safe='')}"


def _print_first_password(person: dict[str, Any]) -> None:
    conclude(person, message("first_password_line", **person))


def _collections_of(person: dict[str, Any]) -> str:
    return "(all)" if person["collections"] is None else ", ".join(person["collections"])


def _reserve(out: Path) -> None:
    """Create the report's file before importing, so that a bad path loses no passwords."""
    if out.exists() and out.stat().st_size:
        raise click.BadParameter(message("password_file_exists", file=out), param_hint="--out")
    out.touch()
    out.chmod(0o600)


def _print_report(report: dict[str, Any]) -> None:
    rows = report["rows"]
    table(rows, [name for name in _REPORT_COLUMNS if any(row.get(name) for row in rows)])
    for note in report["notes"]:
        say(note, dim=True)
    outcomes = ("added", "updated", "unchanged", "failed")
    say(", ".join(f"{report[outcome]} {outcome}" for outcome in outcomes) + ".")


@click.command()
@click.argument("username")
@with_client
def login(client: "Client", username: str) -> None:
    """Log in. Later commands use this login, unless they are given a key."""
    password = click.prompt("Password", hide_input=True, err=True)
    reply = client.post("/auth/login", username=username, password=password)
    saved_logins.keep(client.url, reply["token"])
    if reply.get("must_set_password"):
        say(message("first_password_used"), err=True)
        client.http.headers["Authorization"] = reply["token"]
        client.post("/auth/password", new_password=_ask_for_new_password())
    conclude(reply, message("logged_in_line", url=client.url))


@click.command()
@with_client
def logout(client: "Client") -> None:
    """End your logins, on every device."""
    saved_logins.keep(client.url, "")
    client.post("/auth/logout")


@click.command("password")
@with_client
def change_password(client: "Client") -> None:
    """Change your own password."""
    present = ""
    if not client.get("/auth/me")["must_set_password"]:
        present = click.prompt(message("ask_present_password"), hide_input=True, err=True)
    client.post("/auth/password", password=present, new_password=_ask_for_new_password())


@click.group()
def people() -> None:
    """Add, import and manage people. The first one, an admin, locks the service."""


@people.command()
@click.argument("username")
@click.option("--name")
@click.option("--department")
@click.option("--role", type=_ROLE, default="reader", show_default=True)
@collections_option
@_password_option
@with_client
def add(client: "Client", asks: bool, **fields: Any) -> None:
    """Add a person, with your collections unless some are named.

    Without --password, they get one that works once.
    """
    person = client.post("/people", password=_ask_for_new_password() if asks else None, **fields)
    if token := person.get("token"):
        saved_logins.keep(client.url, token)
        say(message("login_now_needed", username=person["username"]), err=True)
    if asks:
        conclude(person, message("added_person", username=person["username"]))
    else:
        _print_first_password(person)


@people.command("import")
@click.argument("file", type=EXISTING)
@click.option(
    "--out", type=NEW, help="Also write the report, with first passwords, to a new .xlsx file."
)
@click.option(
    "--new-passwords", is_flag=True, help="Also for known people who have not chosen their own."
)
@with_client
def import_people(client: "Client", file: Path, out: Path | None, new_passwords: bool) -> None:
    """Add and update people from a staff sheet. First passwords are shown this once."""
    if out:
        _reserve(out)
    files = {"file": (file.name, file.read_bytes())}
    fields = {"new_passwords": new_passwords, "workbook": bool(out)}
    report = client.call("POST", "/people/import", files=files, params=fields)
    if out:
        out.write_bytes(b64decode(report.pop("workbook")))
    if not printed_json(report):
        _print_report(report)
    if report["failed"]:
        raise SystemExit(1)


@people.command("list")
@click.argument("words", required=False)
@click.option("--department")
@with_client
def list_people(client: "Client", words: str | None, department: str | None) -> None:
    """List people, or those with WORDS in their name or username."""
    found = client.get("/people", q=words, department=department, limit=50_000)
    rows = [person | {"collections": _collections_of(person)} for person in found["people"]]
    show(found, rows, "username name department role collections disabled")


@people.command()
@with_client
def departments(client: "Client") -> None:
    """List the departments."""
    found = client.get("/departments")
    show(found, found, "name people")


@people.command()
@click.argument("username")
@click.option("--name")
@click.option("--department")
@click.option("--role", type=_ROLE)
@collections_option
@click.option("--all-collections", is_flag=True)
@click.option("--disable/--enable", "disabled", default=None, help="Disabling ends their logins.")
@_password_option
@with_client
def edit(
    client: "Client", username: str, asks: bool, collections: tuple[str, ...], **fields: Any
) -> None:
    """Change a person."""
    fields["collections"] = collections or None
    fields["password"] = _ask_for_new_password() if asks else None
    printed_json(client.call("PUT", _path(username), json=fields))


@people.command()
@click.argument("username")
@with_client
def reset(client: "Client", username: str) -> None:
    """Give a person a new password that works once, and end their logins."""
    _print_first_password(client.post(f"{_path(username)}/reset"))


@people.command()
@click.argument("username")
@with_client
def remove(client: "Client", username: str) -> None:
    """Delete a person and their conversations. Their results stay."""
    client.call("DELETE", _path(username))


@people.command()
@click.argument("username")
@data_option
@json_option
def recover(username: str, data: Path | None) -> None:
    """Make a person, new or not, an admin with a new password that works once.

    It works on the data folder itself, so it needs no login.
    """
    _print_first_password(opened_app(data).people.recover(username).model_dump())


COMMANDS = (login, logout, change_password, people)
