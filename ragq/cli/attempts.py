"""Commands for sitting an exam."""

from typing import TYPE_CHECKING, Any

import click

from ragq.cli.common import printed_json, say, with_client
from ragq.cli.exams import as_written
from ragq.language import message

if TYPE_CHECKING:
    from ragq.client import Client


def _print_feedback(feedback: dict[str, Any]) -> None:
    marks = message("mark_void") if feedback["void"] else message("mark_pending")
    if feedback["score"] is not None:
        marks = message("score_of_most", score=feedback["score"], max_score=feedback["max_score"])
    colour = {True: "green", False: "red"}.get(feedback["correct"])
    say(message("key_and_marks", answer=as_written(feedback["answer"]), marks=marks), fg=colour)
    for remark in filter(None, (feedback["explanation"], feedback["comment"])):
        say(f"  {remark}")
    for source in feedback["sources"]:
        page = f", p. {source['page']}" if source["page"] else ""
        say(f"  {source['path']}{page}: {source['snippet']}", dim=True)


def _print_attempt(found: dict[str, Any]) -> None:
    if printed_json(found):
        return
    for number, question in enumerate(found["questions"], 1):
        question_id = question["question_id"]
        say(f"{number}. {question['stem']}", bold=True, nl=False)
        say(f"  [{question['question_type']}, {question['max_score']:g}]", dim=True)
        for option in question["options"]:
            say(f"  {option['key']}. {option['content']}")
        if question_id in found["answers"]:
            say(message("given_answer_line", answer=as_written(found["answers"][question_id])))
        if feedback := found.get("feedback", {}).get(question_id):
            _print_feedback(feedback)
        say("")
    say(
        message(
            "attempt_line", id=found["attempt_id"], name=found["name"], standing=_standing(found)
        )
    )


def _standing(found: dict[str, Any]) -> str:
    if found["status"] == "open":
        return (
            message("standing_open_until", end=found["ends_at"])
            if found["ends_at"]
            else message("standing_open")
        )
    if found["score"] is None:
        return message("standing_marking")
    verdicts = {True: "standing_passed", False: "standing_failed", None: "standing_not_final"}
    verdict = message(verdicts[found["passed"]])
    return message(
        "score_and_verdict", score=found["score"], max_score=found["max_score"], verdict=verdict
    )


@click.group()
def attempt() -> None:
    """Sit an exam that is assigned to you, or mark someone's attempt."""


@attempt.command()
@click.argument("assignment_id")
@with_client
def start(client: "Client", assignment_id: str) -> None:
    """Start an attempt, or go on with your open one."""
    _print_attempt(client.post(f"/assignments/{assignment_id}/attempts"))


@attempt.command()
@click.argument("attempt_id")
@click.argument("question")
@click.argument("answer", nargs=-1, required=True)
@with_client
def answer(client: "Client", attempt_id: str, question: str, answer: tuple[str, ...]) -> None:
    """Save an answer. QUESTION is its number on your paper, or its id.

    Give several values for several options or blanks.
    """
    paper = client.get(f"/attempts/{attempt_id}")["questions"]
    names = {str(number): each for number, each in enumerate(paper, 1)}
    asked = (names | {each["question_id"]: each for each in paper}).get(question)
    if asked is None:
        raise click.BadParameter(
            message("question_number_range", count=len(paper)), param_hint="QUESTION"
        )
    has_parts = len(answer) > 1 and (asked["options"] or asked["blank_count"] > 1)
    answers = {asked["question_id"]: answer if has_parts else " ".join(answer)}
    saved = client.call("PUT", f"/attempts/{attempt_id}/answers", json={"answers": answers})
    if not printed_json(saved):
        say("Saved.")
        for feedback in saved.get("feedback", {}).values():
            _print_feedback(feedback)


@attempt.command("hand-in")
@click.argument("attempt_id")
@with_client
def hand_in(client: "Client", attempt_id: str) -> None:
    """Hand in the saved answers."""
    found = client.post(f"/attempts/{attempt_id}/hand-in")
    if not printed_json(found):
        say(message("handed_in_line", standing=_standing(found), id=attempt_id))


@attempt.command("show")
@click.argument("attempt_id")
@with_client
def show_attempt(client: "Client", attempt_id: str) -> None:
    """Show an attempt, with its keys once you may see them."""
    _print_attempt(client.get(f"/attempts/{attempt_id}"))


@attempt.command()
@click.argument("attempt_id")
@click.argument("question_id")
@click.argument("score", type=float)
@click.option("--comment", default="")
@with_client
def mark(client: "Client", attempt_id: str, question_id: str, **body: Any) -> None:
    """Set the mark of one answer."""
    printed_json(client.call("PUT", f"/attempts/{attempt_id}/marks/{question_id}", json=body))


@attempt.command()
@click.argument("attempt_id")
@with_client
def delete(client: "Client", attempt_id: str) -> None:
    """Delete an attempt and its marks, so that its person can sit again."""
    client.call("DELETE", f"/attempts/{attempt_id}")


COMMANDS = (attempt,)
