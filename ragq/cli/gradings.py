"""Commands for grading answers and reviewing marks."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ragq.cli.common import (
    EXISTING,
    NEW,
    printed_json,
    read_json,
    save,
    say,
    show,
    table,
    wait_for,
    with_client,
)
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client


@click.group()
def grade() -> None:
    """Grade answers, and review the marks."""


def _print_grading(client: "Client", grading_id: str) -> None:
    found = client.get(f"/gradings/{grading_id}")
    if printed_json(found):
        return
    marks = [{"mark": number, **mark["result"]} for number, mark in enumerate(found["marks"])]
    if len(found["students"]) > 1:
        table(found["students"], ["student", "department", "score", "max_score", "provisional"])
        table(found["questions"], ["question_id", "difficulty", "discrimination"])
        marks = [mark for mark in marks if mark["grading_status"] != "success"]
    if marks:
        table(
            marks,
            ["mark", "student", "question_id", "score", "max_score", "grading_status", "reason"],
        )
    total = message("grading_total", **found)
    say(
        message("grading_line", id=grading_id, total=total) + ", provisional" * found["provisional"]
    )


@grade.command()
@click.argument("file", type=EXISTING)
@with_client
def answers(client: "Client", file: Path) -> None:
    """Grade a JSON file of answers, as POST /exam/grade takes them."""
    given = read_json(file)
    started = client.call(
        "POST", "/exam/grade", json={"answers": given} if isinstance(given, list) else given
    )
    _print_grading(client, wait_for(client, started["task_id"])["grading_id"])


@grade.command()
@click.argument("exam_id")
@click.argument("file", type=EXISTING)
@with_client
def sheet(client: "Client", exam_id: str, file: Path) -> None:
    """Grade a class from CSV or XLSX: a row for each student, a column for each question."""
    started = client.call(
        "POST", f"/exams/{exam_id}/grade-sheet", files={"file": (file.name, file.read_bytes())}
    )
    if started["skipped_rows"]:
        notice = message("class_rows_skipped", rows=", ".join(started["skipped_rows"]))
        click.echo(notice, err=True)
    _print_grading(client, wait_for(client, started["task_id"])["grading_id"])


@grade.command()
@click.argument("grading_id")
@with_client
def resume(client: "Client", grading_id: str) -> None:
    """Mark the answers that a failed or cancelled task left pending."""
    wait_for(client, client.post(f"/gradings/{grading_id}/resume")["task_id"])
    _print_grading(client, grading_id)


@grade.command()
@click.argument("grading_id")
@click.option("--from-exam", is_flag=True, help="Use the keys that the exam has now.")
@click.option("--answer", nargs=2, multiple=True, metavar="QUESTION KEY", help="Correct a key.")
@click.option("--void", multiple=True, metavar="QUESTION", help="Withdraw a question.")
@with_client
def remark(
    client: "Client",
    grading_id: str,
    from_exam: bool,
    answer: tuple[tuple[str, str], ...],
    void: tuple[str, ...],
) -> None:
    """Mark a grading again, keeping overrides, and show whose totals moved."""
    questions: dict[str, dict[str, object]] = {id_: {"answer": key} for id_, key in answer}
    questions |= {id_: {"void": True} for id_ in void}
    started = client.post(
        f"/gradings/{grading_id}/remark", questions=questions, from_exam=from_exam
    )
    result = wait_for(client, started["task_id"])
    show(result, result["moved"], "student before after")


@grade.command("list")
@with_client
def list_gradings(client: "Client") -> None:
    """List stored gradings."""
    found = client.get("/gradings")
    show(
        found,
        (each | each["counts"] for each in found["gradings"]),
        "grading_id exam_id created_at success needs_review pending failed",
    )


@grade.command("show")
@click.argument("grading_id")
@with_client
def show_grading(client: "Client", grading_id: str) -> None:
    """Show a grading."""
    _print_grading(client, grading_id)


@grade.command()
@click.argument("grading_id")
@click.argument("mark", type=int)
@click.argument("score", type=float)
@click.option("--comment", default="")
@with_client
def override(client: "Client", grading_id: str, mark: int, **body: Any) -> None:
    """Set a mark by hand. Later answers to that question are graded in its light."""
    printed_json(client.call("PUT", f"/gradings/{grading_id}/marks/{mark}", json=body))


@grade.command("export")
@click.argument("grading_id")
@click.argument("out", type=NEW)
@with_client
def export_grading(client: "Client", grading_id: str, out: Path) -> None:
    """Write the scores as a spreadsheet."""
    save(client, f"/gradings/{grading_id}/export", out)


COMMANDS = (grade,)
