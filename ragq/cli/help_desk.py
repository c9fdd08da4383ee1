"""Commands for the help desk."""

from typing import TYPE_CHECKING, Any

import click

from ragq.cli.common import conclude, connect, server_options, show, wait_for, with_client
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client


@click.group(invoke_without_command=True)
@click.option("--limit", default=50, show_default=True)
@click.option("--offset", default=0)
@server_options
@click.pass_context
def unanswered(ctx: click.Context, /, **page: Any) -> None:
    """List, answer and dismiss the questions that were refused or voted down."""
    if not ctx.invoked_subcommand:
        found = connect().get("/unanswered", **page)
        rows = (each | {"questions": "\n".join(each["questions"])} for each in found["groups"])
        show(found, rows, "group_id count last_asked questions")


@unanswered.command("answer")
@click.argument("question")
@click.argument("answer")
@click.option("-c", "--collection", required=True, help="Where the answer is saved.")
@click.option("--group", "group_id", help="The group that it answers.  [default: by meaning]")
@with_client
def write_answer(client: "Client", **answer: Any) -> None:
    """Save the answer to a question as a document."""
    saved = client.post("/answers", **answer)
    wait_for(client, saved["task_id"])
    conclude(saved, message("answer_saved_as", **saved))


@unanswered.command()
@click.argument("group_id")
@with_client
def dismiss(client: "Client", group_id: str) -> None:
    """Take a group that needs no answer off the list."""
    conclude(client.call("DELETE", f"/unanswered/{group_id}"), message("group_dismissed"))


COMMANDS = (unanswered,)
