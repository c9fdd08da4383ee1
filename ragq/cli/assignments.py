"""Commands for assigning an exam, and for its results and review."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ragq.cli.common import (
    EXISTING,
    NEW,
    Command,
    conclude,
    printed_json,
    save,
    say,
    show,
    table,
    wait_for,
    with_client,
)
from ragq.cli.exams import answer_option, as_written, export_format, print_question
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client

_TERMS = (
    click.option("--title", help="[default: the exam's]"),
    click.option("-p", "--person", "people", multiple=True, help="A username. May be repeated."),
    click.option("-d", "--department", "departments", multiple=True, help="May be repeated."),
    click.option("--opens-at", metavar="TIME", help="Such as 2027-03-01T09:00."),
    click.option("--closes-at", metavar="TIME", help="A date alone means the end of that day."),
    click.option("--minutes", type=float, help="The time limit of an attempt."),
    click.option("--attempts", type=int, help="[default: 1]"),
    click.option("--pass-mark", type=float, help="A percentage.  [default: 60]"),
    click.option(
        "--show-keys",
        type=click.Choice(["never", "after_close", "after_hand_in"]),
        help="[default: after_close]",
    ),
)


def _terms_options(command: Command) -> Command:
    for option in reversed(_TERMS):
        command = option(command)
    return command


@click.group()
def assignment() -> None:
    """Give an exam to people, review its marks, and see its results."""


@assignment.command()
@click.argument("exam_id")
@_terms_options
@click.option("--shuffle/--no-shuffle", default=True, show_default=True)
@click.option("--draw", type=int, help="Give each attempt this many questions, at random.")
@click.option("--practice", is_flag=True, help="Show the key after each answer.")
@with_client
def create(client: "Client", **fields: Any) -> None:
    """Freeze an exam as it stands, and give it to people or departments."""
    made = client.post("/assignments", **fields)
    conclude(made, message("assignment_line", id=made["assignment_id"], title=made["title"]))
    for warning in made["warnings"]:
        say(warning, fg="yellow", err=True)


@assignment.command("list")
@with_client
def list_assignments(client: "Client") -> None:
    """List those that you are to sit, and those that you manage."""
    found = client.get("/assignments", limit=1000)
    rows = [each | each.get("own", {}) for each in found["assignments"]]
    own_columns = " status score max_score passed" if any("own" in row for row in rows) else ""
    show(found, rows, "assignment_id title state opens_at closes_at minutes" + own_columns)


@assignment.command("show")
@click.argument("assignment_id")
@with_client
def show_assignment(client: "Client", assignment_id: str) -> None:
    """Show an assignment's terms, and to its editors its questions."""
    found = client.get(f"/assignments/{assignment_id}")
    if printed_json(found):
        return
    for question in found.pop("questions", ()):
        print_question(question)
    for name, value in (found | found.pop("own", {})).items():
        if name != "own" and value not in (None, []):
            say(f"{name:16}{as_written(value)}")


@assignment.command()
@click.argument("assignment_id")
@_terms_options
@with_client
def edit(client: "Client", assignment_id: str, **fields: Any) -> None:
    """Change the terms. -p and -d each replace their whole list."""
    given = {name: value for name, value in fields.items() if value != ()}
    printed_json(client.call("PUT", f"/assignments/{assignment_id}", json=given))


@assignment.command()
@click.argument("assignment_id")
@with_client
def close(client: "Client", assignment_id: str) -> None:
    """Close an assignment now, and hand in its open attempts."""
    printed_json(client.post(f"/assignments/{assignment_id}/close"))


@assignment.command()
@click.argument("assignment_id")
@click.option("--force", is_flag=True, help="Also delete its attempts and their marks.")
@with_client
def delete(client: "Client", assignment_id: str, force: bool) -> None:
    """Delete an assignment."""
    client.call("DELETE", f"/assignments/{assignment_id}", params={"force": force})


@assignment.command()
@click.argument("assignment_id")
@with_client
def results(client: "Client", assignment_id: str) -> None:
    """Show the results by person, department and question."""
    found = client.get(f"/assignments/{assignment_id}/results")
    if printed_json(found):
        return
    for part, columns in (
        ("people", "username name department status score max_score passed attempt_id"),
        (
            "departments",
            "department people not_started review passed failed pass_rate mean_percent",
        ),
        ("questions", "question_id stem answers difficulty to_review void"),
    ):
        table(found[part], columns.split())
        say("")
    say(message("results_in_brief", **found["summary"]))


@assignment.command("export")
@click.argument("assignment_id")
@click.argument("out", type=NEW)
@click.option(
    "--format",
    "format_",
    type=click.Choice(["results", "paper", "key", "moodle", "xlsx"]),
    help="[default: results for .xlsx, and otherwise by OUT's extension]",
)
@with_client
def export_assignment(client: "Client", assignment_id: str, out: Path, format_: str | None) -> None:
    """Write the results as a workbook, or the assignment's paper or key."""
    by_extension = export_format(out).replace("xlsx", "results")
    save(client, f"/assignments/{assignment_id}/export", out, format=format_ or by_extension)


@assignment.command()
@click.argument("assignment_id")
@click.argument("question_id", required=False)
@click.option("--all", "every", is_flag=True, help="Also list answers whose marks are final.")
@with_client
def review(client: "Client", assignment_id: str, question_id: str | None, every: bool) -> None:
    """List the answers that wait for review, question by question.

    Set a mark with: ragq attempt mark ATTEMPT QUESTION SCORE
    """
    base = f"/assignments/{assignment_id}"
    question_ids = [question_id]
    if question_id is None:
        questions = client.get(f"{base}/results")["questions"]
        question_ids = [each["question_id"] for each in questions if every or each["to_review"]]
    reviews = [client.get(f"{base}/questions/{id_}", all=every, limit=1000) for id_ in question_ids]
    if printed_json(reviews):
        return
    for found in reviews:
        print_question(found["question"])
        rows = [
            each | each["mark"] | {"answer": as_written(each["answer"])}
            for each in found["answers"]
        ]
        table(rows, "attempt_id name answer score max_score reason".split())
        say(message("shown_of_total", shown=len(rows), total=found["total"]), dim=True)
    if not reviews:
        say(message("nothing_to_review"))


@assignment.command()
@click.argument("assignment_id")
@click.argument("question_id")
@answer_option
@click.option(
    "--point",
    "points",
    multiple=True,
    help='A scoring point, as "TEXT" or "TEXT [WEIGHT]". Give them all.',
)
@click.option("--explanation")
@click.option("--void/--restore", default=None, help="A void question counts for nothing.")
@with_client
def correct(
    client: "Client", assignment_id: str, question_id: str, points: tuple[str, ...], **fields: Any
) -> None:
    """Correct the assignment's copy of a question, and mark everyone again."""
    from ragq.questions.cells import read_points

    if points:
        fields["scoring_points"] = [each.model_dump() for each in read_points("\n".join(points))]
    path = f"/assignments/{assignment_id}/questions/{question_id}"
    result = wait_for(client, client.call("PUT", path, json=fields)["task_id"])
    if result["moved"]:
        show(result, result["moved"], "student before after")
    else:
        conclude(result, message("no_total_changed"))


@assignment.command()
@click.argument("assignment_id")
@click.argument("file", type=EXISTING)
@with_client
def sheet(client: "Client", assignment_id: str, file: Path) -> None:
    """Add the papers of a class sheet to the results."""
    files = {"file": (file.name, file.read_bytes())}
    report = client.call("POST", f"/assignments/{assignment_id}/grade-sheet", files=files)
    rows = [
        each | {"username": each["username"] or message("no_account_label")}
        for each in report["students"]
    ]
    show(report, rows, "student username outcome attempt_id")


COMMANDS = (assignment,)
