"""The `ragq` command. Each command imports what it needs when it runs, so that starting is quick."""

from typing import Any

import click

import ragq
from ragq.cli import (
    assignments,
    attempts,
    documents,
    evaluation,
    exams,
    gradings,
    help_desk,
    keys,
    models,
    people,
    questions,
    service,
    tasks,
)
from ragq.cli.common import say
from ragq.errors import RagqError, Unavailable
from ragq.language import message


class _Main(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (RagqError, FileNotFoundError, PermissionError, IsADirectoryError) as error:
            say(message("command_failed", error=error), err=True)
            ctx.exit(3 if isinstance(error, Unavailable) else 1)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(ragq.__version__)
def main() -> None:
    """A knowledge base and exam service for one offline machine.

    Exit codes: 0 done, 1 failed, 2 bad usage, 3 the service is not available.
    """


for _module in (
    service,
    keys,
    people,
    documents,
    questions,
    help_desk,
    tasks,
    exams,
    assignments,
    attempts,
    gradings,
    evaluation,
    models,
):
    for _command in _module.COMMANDS:
        main.add_command(_command)
