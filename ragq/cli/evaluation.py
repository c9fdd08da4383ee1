"""Commands that measure quality."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ragq.cli.common import (
    EXISTING,
    NEW,
    collections_option,
    conclude,
    data_option,
    json_option,
    local_app,
    printed_json,
    progress_bar,
    say,
    table,
    wait_for,
    with_client,
)
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client


@click.group("eval")
def evaluation() -> None:
    """Measure retrieval and answers on a set of questions."""


@evaluation.command()
@click.argument("set_path", metavar="SET", type=EXISTING)
@click.option(
    "--out", type=NEW, required=True, help="A folder. A run that is already there is resumed."
)
@click.option("--no-answers", is_flag=True, help="Retrieval alone.")
@click.option("--judge", is_flag=True, help="Have the local models judge answers and contexts.")
@click.option("--top-k", type=int)
@collections_option
@click.option("--username", default="admin", show_default=True)
@click.option("--password", envvar="RAGQ_PASSWORD", help="Log in first. Or RAGQ_PASSWORD.")
@data_option
@with_client
def run(
    client: "Client", set_path: Path, out: Path, no_answers: bool, judge: bool, **options: Any
) -> None:
    """Run a set (JSON Lines, CSV, XLSX or a BEIR folder) against any server with the chat protocol."""
    from ragq.operations.remote_evaluations import RemoteRun

    if options["password"]:
        client.login(options["username"], options["password"])
    asked = RemoteRun(
        set_path, out, not no_answers, judge, options["top_k"], options["collections"]
    )
    with progress_bar() as update:
        evaluations = local_app(options["data"]).remote_evaluations
        finished = evaluations.run(client, asked, partial(update, "Evaluating"))
    scores = finished.scores
    if not printed_json(scores.model_dump()):
        rows = ({"metric": each.key, "value": each.shown} for each in finished.measures)
        table(rows, ["metric", "value"])
        say(message("report_line", file=finished.report))
    for warning in scores.warnings:
        say(message("warning_line", warning=warning), fg="yellow", err=True)
    if scores.overall["failed"] == scores.overall["queries"]:
        raise click.ClickException(message("every_query_failed"))


@evaluation.command()
@click.option("--out", type=NEW, required=True, help="The JSON Lines file to write.")
@collections_option
@click.option("--count", default=30, show_default=True)
@click.option("--seed", type=int)
@with_client
def make(
    client: "Client", out: Path, collections: tuple[str, ...], count: int, seed: int | None
) -> None:
    """Draft a set from your documents with the exam generator. Read it before you trust it."""
    from ragq.operations.remote_evaluations import draft_set

    made = draft_set(client, out, collections, count, seed, wait_for)
    conclude({"file": str(out), "queries": made}, message("wrote_queries", count=made, file=out))


@evaluation.command("compare")
@click.argument("before", type=EXISTING)
@click.argument("after", type=EXISTING)
@json_option
def compare_runs(before: Path, after: Path) -> None:
    """Compare two runs query by query. Exits with 1 if the second is really worse."""
    from ragq.operations.remote_evaluations import compare_folders

    found = compare_folders(before, after)
    if not printed_json(found.model_dump()):
        rows = (
            dict(each)
            | {
                "95% interval": f"{each.low:+.3f} to {each.high:+.3f}",
                "": "REGRESSION" * each.is_regression,
            }
            for each in found.differences
        )
        table(rows, ["metric", "before", "after", "difference", "95% interval", "queries", ""])
        say(message("comparison_in_brief", worse=len(found.worse), unpaired=found.unpaired))
        if found.worse:
            table(
                (dict(each) | {"metrics": " ".join(each.metrics)} for each in found.worse),
                ["query_id", "query", "metrics"],
            )
    sys.exit(found.has_regression)


COMMANDS = (evaluation,)
