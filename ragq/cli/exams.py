"""Commands for exams."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ragq.cli.common import (
    EXISTING,
    NEW,
    collections_option,
    printed_json,
    read_json,
    save,
    say,
    show,
    wait_for,
    with_client,
)

if TYPE_CHECKING:
    from ragq.client import Client


def _counts(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, int]:
    try:
        return {name: int(count) for name, count in (value.split("=") for value in values)}
    except ValueError:
        raise click.BadParameter("write it like single_choice=5") from None


def _print_exam(found: dict[str, Any]) -> None:
    if printed_json(found):
        return
    for question in found["questions"]:
        content = question["content"]
        changed = "  (its source has changed)" * question["source_changed"]
        say(f"{question['question_id']}  {content['stem']}", bold=True)
        for option in (content["data"] or {}).get("options", []):
            say(f"  {option['key']}. {option['content']}")
        say(
            f"  Key: {content['answer']}  [{question['source_trace']['document_name']}]{changed}\n",
            dim=True,
        )
    say(f"Exam {found['exam_id']}: {found['total']} questions, made by {found['mode']}.")
    for warning in filter(None, [*found.get("warnings", ()), found.get("notice")]):
        say(warning, fg="yellow", err=True)


@click.group()
def exam() -> None:
    """Write, edit and export exams."""


@exam.command()
@click.argument("file_path", required=False)
@collections_option
@click.option("--topic")
@click.option(
    "-t",
    "--type",
    "types",
    multiple=True,
    metavar="TYPE=COUNT",
    callback=_counts,
    help="May be repeated.",
)
@click.option(
    "--total",
    type=int,
    help="With no --type: how many questions, in a mix that suits the material.",
)
@click.option("--difficulty", type=click.IntRange(1, 5), default=3, show_default=True)
@click.option("--seed", type=int)
@with_client
def generate(
    client: "Client", collections: tuple[str, ...], types: dict[str, int], **fields: Any
) -> None:
    """Write an exam from a document, a topic or collections.

    Types: single_choice, multiple_choice, true_false, fill_blank, subjective.
    """
    path = "/exam/generate" if types else "/exam/generate-smart"
    _print_exam(
        wait_for(
            client,
            client.post(path, collection=collections, question_types=types, **fields)["task_id"],
        )
    )


@exam.command("list")
@with_client
def list_exams(client: "Client") -> None:
    """List stored exams."""
    found = client.get("/exams")
    show(found, found["exams"], "exam_id title total mode created_at")


@exam.command("show")
@click.argument("exam_id")
@with_client
def show_exam(client: "Client", exam_id: str) -> None:
    """Show an exam with its keys."""
    _print_exam(client.get(f"/exams/{exam_id}"))


def _question_path(question_id: str) -> str:
    return f"/exams/{question_id.rpartition('-')[0]}/questions/{question_id}"


@exam.command()
@click.argument("question_id")
@click.option("--stem")
@click.option("--answer")
@click.option("--max-score", type=float)
@click.option("--content", type=EXISTING, help="A JSON file with any fields of `content`.")
@with_client
def edit(
    client: "Client", question_id: str, max_score: float | None, content: Path | None, **fields: Any
) -> None:
    """Change a question."""
    changes = (read_json(content) if content else {}) | {
        k: v for k, v in fields.items() if v is not None
    }
    body = {"content": changes, "max_score": max_score}
    printed_json(client.call("PUT", _question_path(question_id), json=body))


@exam.command()
@click.argument("question_id")
@with_client
def drop(client: "Client", question_id: str) -> None:
    """Take a question out of its exam."""
    client.call("DELETE", _question_path(question_id))


@exam.command()
@click.argument("question_id")
@with_client
def regenerate(client: "Client", question_id: str) -> None:
    """Write another question in this one's place."""
    _print_exam(
        wait_for(client, client.post(f"{_question_path(question_id)}/regenerate")["task_id"])
    )


@exam.command("export")
@click.argument("exam_id")
@click.argument("out", type=NEW)
@click.option(
    "--format",
    "form",
    type=click.Choice(["paper", "key", "moodle", "xlsx"]),
    help="[default: by OUT's extension]",
)
@with_client
def export_exam(client: "Client", exam_id: str, out: Path, form: str | None) -> None:
    """Write the Word paper, its key, Moodle XML, or a spreadsheet."""
    form = form or {".xml": "moodle", ".xlsx": "xlsx"}.get(out.suffix.lower(), "paper")
    save(client, f"/exams/{exam_id}/export", out, format=form)


COMMANDS = (exam,)
