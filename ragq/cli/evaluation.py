"""Commands that measure quality."""

import sys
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
    from ragq import config
    from ragq.app import App
    from ragq.pipelines.evaluation import report, runner
    from ragq.pipelines.evaluation.sets import load_set
    from ragq.pipelines.evaluation.targets import HttpTarget

    if options["password"]:
        client.login(options["username"], options["password"])
    target = HttpTarget(client, options["top_k"], options["collections"])
    with progress_bar() as update:
        app = App(config.load(options["data"]))
        queries = load_set(set_path, app.limits)
        answer_judge = app.answer_judge(app.ollama) if judge else None
        if answer_judge:
            answer_judge.check()
        scores = runner.run(
            target,
            queries,
            out,
            answers=not no_answers,
            judge=answer_judge,
            before_each=lambda done: update("Evaluating", done, len(queries)),
        )
    if not printed_json(scores.model_dump()):
        table(
            (
                {"metric": name, "value": report.shown(name, x)}
                for name, x in scores.overall.items()
            ),
            ["metric", "value"],
        )
        say(message("report_line", file=out / "report.html"))
    for warning in scores.warnings:
        say(message("warning_line", warning=warning), fg="yellow", err=True)
    if scores.overall["failed"] == len(queries):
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
    from ragq.pipelines.evaluation.make import queries_from
    from ragq.questions import Question

    names = collections or [each["name"] for each in client.get("/collections")["collections"]]
    started = client.post(
        "/exam/generate", collection=names, question_types={"single_choice": count}, seed=seed
    )
    exam = wait_for(client, started["task_id"])
    client.call("DELETE", f"/exams/{exam['exam_id']}")
    queries = queries_from(map(Question.model_validate, exam["questions"]), exam["mode"])
    out.write_text(
        "".join(query.model_dump_json(exclude_defaults=True) + "\n" for query in queries), "utf-8"
    )
    conclude(
        {"file": str(out), "queries": len(queries)},
        message("wrote_queries", count=len(queries), file=out),
    )


@evaluation.command("compare")
@click.argument("before", type=EXISTING)
@click.argument("after", type=EXISTING)
@json_option
def compare_runs(before: Path, after: Path) -> None:
    """Compare two runs query by query. Exits with 1 if the second is really worse."""
    from ragq.pipelines.evaluation.compare import compare
    from ragq.pipelines.evaluation.records import read_records

    found = compare(read_records(before), read_records(after))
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
