"""Commands for tasks."""

from typing import TYPE_CHECKING, Any

import click

from ragq.cli.common import (
    conclude,
    connect,
    server_options,
    show,
    wait_for,
    with_client,
)
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client

COLUMNS = "task_id type status progress stage description error"


@click.group(invoke_without_command=True)
@click.option("--status", type=click.Choice(["pending", "running", "completed", "failed"]))
@click.option("--type")
@click.option("--limit", default=50, show_default=True)
@server_options
@click.pass_context
def tasks(ctx: click.Context, /, **query: Any) -> None:
    """List, follow, cancel and retry tasks."""
    if not ctx.invoked_subcommand:
        found = connect().get("/tasks", **query)
        show(found, found["tasks"], COLUMNS)


@tasks.command("show")
@click.argument("task_id")
@with_client
def show_task(client: "Client", task_id: str) -> None:
    """Show one task. With --json, its result too."""
    task = client.get(f"/tasks/{task_id}")
    show(task, [task], COLUMNS)


@tasks.command()
@click.argument("task_id")
@with_client
def wait(client: "Client", task_id: str) -> None:
    """Follow a task until it ends."""
    conclude(wait_for(client, task_id), "Completed.")


@tasks.command()
@click.argument("task_id")
@with_client
def cancel(client: "Client", task_id: str) -> None:
    """Stop a task."""
    conclude(client.post(f"/tasks/{task_id}/cancel"), "Cancelled.")


@tasks.command()
@click.argument("task_id")
@with_client
def retry(client: "Client", task_id: str) -> None:
    """Queue a failed task again."""
    conclude(client.post(f"/tasks/{task_id}/retry"), message("queued_again"))


COMMANDS = (tasks,)
