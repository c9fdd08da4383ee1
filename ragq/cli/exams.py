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
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client


def _counts(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, int]:
    try:
        return {name: int(count) for name, count in (value.split("=") for value in values)}
    except ValueError:
        raise click.BadParameter(message("type_count_form")) from None


def _key(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> object:
    """Make a key of one value, or of one for each option or blank."""
    parts = [value.split(" | ") if " | " in value else value for value in values]
    return parts[0] if len(parts) == 1 else parts or None


answer_option = click.option(
    "--answer",
    multiple=True,
    callback=_key,
    help='The key. Repeat it for each blank, with " | " between its accepted spellings.',
)


def as_written(answer: object) -> str:
    """Write an answer or a key on one line."""
    if not isinstance(answer, list):
        return "" if answer is None else str(answer)
    return "; ".join(
        " | ".join(part) if isinstance(part, list) else as_written(part) for part in answer
    )


def export_format(out: Path) -> str:
    return {".xml": "moodle", ".xlsx": "xlsx"}.get(out.suffix.lower(), "paper")


def print_question(question: dict[str, Any]) -> None:
    content = question["content"]
    say(f"{question['question_id']}  {content['stem']}", bold=True)
    for option in (content["data"] or {}).get("options", []):
        say(f"  {option['key']}. {option['content']}")
    remarks: list[str] = [message("key_line", answer=as_written(content["answer"]))]
    if document := question["source_trace"]["document_name"]:
        remarks.append(f"[{document}]")
    if question["source_changed"]:
        remarks.append(message("source_changed_label"))
    if question.get("void"):
        remarks.append(message("void_label"))
    say(f"  {'  '.join(remarks)}\n", dim=True)


def _print_exam(found: dict[str, Any]) -> None:
    if printed_json(found):
        return
    for question in found["questions"]:
        print_question(question)
    say(message("exam_line", id=found["exam_id"], total=found["total"], mode=found["mode"]))
    for warning in filter(None, [*found.get("warnings", ()), found.get("notice")]):
        say(warning, fg="yellow", err=True)
    for key, field in (("import_skipped_line", "skipped"), ("import_note_line", "notes")):
        for remark in found.get(field, ()):
            say(
                message(key, **remark),
                fg="yellow",
                err=True,
            )


def _questions_in(file: Path | None) -> Any:
    given = read_json(file) if file else []
    return given.get("questions", [given]) if isinstance(given, dict) else given


@click.group()
def exam() -> None:
    """Write, import, edit and export exams."""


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
    started = client.post(path, collection=collections, question_types=types, **fields)
    _print_exam(wait_for(client, started["task_id"]))


@exam.command()
@click.argument("title")
@click.argument("file", type=EXISTING, required=False)
@collections_option
@with_client
def create(client: "Client", title: str, file: Path | None, collections: tuple[str, ...]) -> None:
    """Make an exam: empty, or from a JSON list of {question_type, max_score, content}."""
    questions = _questions_in(file)
    _print_exam(client.post("/exams", title=title, collections=collections, questions=questions))


@exam.command("import")
@click.argument("file", type=EXISTING)
@click.option("--title", help="[default: the Moodle category's or the file's name]")
@collections_option
@with_client
def import_exam(
    client: "Client", file: Path, title: str | None, collections: tuple[str, ...]
) -> None:
    """Make an exam from Moodle XML, or from a spreadsheet with a row for each question."""
    files = {"file": (file.name, file.read_bytes())}
    fields = {"title": title or (), "collections": collections}
    _print_exam(client.call("POST", "/exams/import", files=files, params=fields))


@exam.command()
@click.argument("exam_id")
@click.option(
    "--file", type=EXISTING, help="A JSON list of questions, in place of the other options."
)
@click.option("-t", "--type", "question_type")
@click.option("--stem", help="Write each blank as ___.")
@click.option(
    "-o", "--option", "options", multiple=True, help="May be repeated. They become A, B, C..."
)
@answer_option
@click.option("--explanation")
@click.option("--max-score", type=float)
@with_client
def add(
    client: "Client",
    exam_id: str,
    file: Path | None,
    question_type: str | None,
    options: tuple[str, ...],
    max_score: float | None,
    **content: Any,
) -> None:
    """Add your own question at the end of an exam."""
    if not file and not question_type:
        raise click.UsageError(message("question_options_needed"))
    lettered = [{"key": chr(ord("A") + n), "content": text} for n, text in enumerate(options)]
    content["data"] = {"options": lettered}
    typed = {"question_type": question_type, "max_score": max_score, "content": content}
    questions = _questions_in(file) if file else [typed]
    _print_exam(client.post(f"/exams/{exam_id}/questions", questions=questions))


@exam.command()
@click.argument("words", nargs=-1)
@click.option("-t", "--type", "question_type")
@with_client
def search(client: "Client", words: tuple[str, ...], question_type: str | None) -> None:
    """Search the questions of all stored exams."""
    found = client.get("/questions", q=" ".join(words), question_type=question_type, limit=1000)
    rows = [each | {"stem": each["content"]["stem"]} for each in found["questions"]]
    show(found, rows, "question_id exam_title question_type stem")


@exam.command()
@click.argument("exam_id")
@click.argument("question_ids", nargs=-1, required=True)
@with_client
def copy(client: "Client", exam_id: str, question_ids: tuple[str, ...]) -> None:
    """Copy stored questions to the end of an exam."""
    _print_exam(client.post(f"/exams/{exam_id}/questions", copy=question_ids))


@exam.command()
@click.argument("exam_id")
@click.argument("title")
@with_client
def rename(client: "Client", exam_id: str, title: str) -> None:
    """Give an exam another title."""
    printed_json(client.call("PUT", f"/exams/{exam_id}", json={"title": title}))


@exam.command()
@click.argument("question_id")
@click.argument("place", type=click.IntRange(min=1))
@with_client
def move(client: "Client", question_id: str, place: int) -> None:
    """Move a question to another place in its exam, counted from 1."""
    path = _exam_path(question_id)
    ids = [each["question_id"] for each in client.get(path)["questions"]]
    order = [id_ for id_ in ids if id_ != question_id]
    order.insert(place - 1, question_id)
    _print_exam(client.call("PUT", path, json={"order": order}))


@exam.command("delete")
@click.argument("exam_id")
@with_client
def delete_exam(client: "Client", exam_id: str) -> None:
    """Delete an exam. Its assignments and gradings stay."""
    client.call("DELETE", f"/exams/{exam_id}")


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


def _exam_path(question_id: str) -> str:
    """A question's id is its exam's, a hyphen and a suffix."""
    return f"/exams/{question_id.rpartition('-')[0]}"


def _question_path(question_id: str) -> str:
    return f"{_exam_path(question_id)}/questions/{question_id}"


@exam.command()
@click.argument("question_id")
@click.option("--stem")
@answer_option
@click.option("--explanation")
@click.option("--max-score", type=float)
@click.option("--content", type=EXISTING, help="A JSON file with any fields of `content`.")
@with_client
def edit(
    client: "Client", question_id: str, max_score: float | None, content: Path | None, **fields: Any
) -> None:
    """Change a question."""
    typed = {name: value for name, value in fields.items() if value is not None}
    changes = read_json(content) | typed if content else typed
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
    started = client.post(f"{_question_path(question_id)}/regenerate")
    _print_exam(wait_for(client, started["task_id"]))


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
    save(client, f"/exams/{exam_id}/export", out, format=form or export_format(out))


COMMANDS = (exam,)
