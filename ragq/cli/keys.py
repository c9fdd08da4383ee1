"""Commands for API keys. They work on the data folder itself, so they need no key."""

from pathlib import Path

import click

from ragq.cli.common import (
    collections_option,
    conclude,
    data_option,
    json_option,
    opened_app,
    say,
    show,
)
from ragq.language import message


@click.group()
def keys() -> None:
    """Make and revoke API keys. Once one exists, every caller outside trusted networks needs one."""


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
    limited_to = list(collections) or None
    stored = opened_app(data).keys
    was_locked = stored.is_locked()
    key = stored.create(name, role, limited_to)
    if not was_locked:
        say(message("key_now_needed_here"), err=True)
    conclude({"name": name, "key": key, "role": role, "collections": limited_to}, key)


@keys.command("list")
@data_option
@json_option
def list_keys(data: Path | None) -> None:
    """List keys."""
    found = [key.model_dump() for key in opened_app(data).keys.listing()]
    rows = [key | {"collections": ", ".join(key["collections"] or ["(all)"])} for key in found]
    show(found, rows, "name role collections revoked")


@keys.command("revoke")
@click.argument("name")
@data_option
def revoke_key(name: str, data: Path | None) -> None:
    """Revoke a key, at once. The service stays locked even if it was the last."""
    opened_app(data).keys.revoke(name)


@keys.command("clear")
@data_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def clear_keys(data: Path | None, yes: bool) -> None:
    """Remove every key, and unlock the service for this machine unless it has people."""
    if not yes:
        click.confirm(message("confirm_removing_keys"), abort=True)
    opened_app(data).keys.clear()


COMMANDS = (keys,)
