"""Ask the chat model for a question on one knowledge point, and read its reply.

A reply is a few labelled lines. They take fewer tokens than JSON, and the lines before a fault or
a cut are still good.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ragq.inference.chat import ChatModel, Messages, Usage, dialogue
from ragq.language import Language
from ragq.language.quantities import sole_quantity
from ragq.pipelines.exam import grammar
from ragq.pipelines.exam.levels import Level
from ragq.pipelines.exam.points import Point

Form = Literal["one_right", "several_right", "written"]
MOST_TOKENS = 300

_LINE = re.compile(r"\W*(?P<label>[^\W\d]+)[ \d*]*[:：][ *]*(?P<text>.*\S)\s*")


@dataclass(frozen=True)
class Reply:
    """What the model wrote. Any part may be missing, and none of it has been checked."""

    question: str
    right: list[str]
    wrong: list[str]
    case: str
    """The question again, as something that happens to a person."""


class _Example(BaseModel):
    levels: list[Level]
    source: str
    rule: str
    question: str
    right: list[str]
    wrong: list[str] = []
    case: str = ""


class _Task(BaseModel):
    task: str
    examples: list[_Example]


class _Prompts(BaseModel):
    """The contents of one file in `prompts/`."""

    system: str
    case_task: str
    person: str
    labels: dict[str, str]
    one_right: _Task
    several_right: _Task
    written: _Task

    def lines(self, **texts: str | list[str]) -> str:
        """Put each text on one line of its own, so that a document cannot forge a label."""
        colon = ": " if self.labels["rule"].isascii() else "："
        return "\n".join(
            self.labels[name] + colon + " ".join(text.split())
            for name, given in texts.items()
            for text in ([given] if isinstance(given, str) else given)
            if text
        )


@cache
def _prompts(language: Language) -> _Prompts:
    file = Path(__file__).with_name("prompts") / f"{language.code}.toml"
    return _Prompts.model_validate(tomllib.loads(file.read_text("utf-8")))


def person_in_cases(language: Language) -> str:
    """Give the name that the model is told to use in a case."""
    return _prompts(language).person


def ask(chat: ChatModel, point: Point, form: Form, level: Level) -> Reply:
    """Hang up as soon as the reply is whole or hopeless, since every token is a wait."""
    prompts = _prompts(point.language)
    said, usage = "", Usage()
    for piece in chat.stream(_messages(prompts, point, form, level), MOST_TOKENS, usage=usage):
        if piece.type == "response":
            said += piece.delta
            if "\n" in piece.delta:
                reply = _parsed(prompts, said.rpartition("\n")[0])
                if _is_over(reply, point, form, level):
                    return reply
    return _parsed(prompts, said.rpartition("\n")[0] if usage.cut_off else said)


def _is_over(reply: Reply, point: Point, form: Form, level: Level) -> bool:
    if reply.question and not grammar.is_open_question(reply.question):
        return True
    if form == "written":
        return point.shape == "list" and bool(reply.case if level == "apply" else reply.question)
    if level == "apply":
        return bool(reply.case)
    if form == "one_right" and reply.right and sole_quantity(reply.right[0]):
        return True  # Code makes the wrong figures.
    return len(reply.wrong) >= (3 if form == "one_right" else 2)


def _messages(prompts: _Prompts, point: Point, form: Form, level: Level) -> Messages:
    """Only the last turn differs between points, so the server reads the rest once."""
    task: _Task = getattr(prompts, form)
    instructions = [prompts.system, task.task]
    if level == "apply":
        instructions.append(prompts.case_task)
    turns = []
    for example in task.examples:
        if level in example.levels:
            case = prompts.lines(case=example.case) if level == "apply" else ""
            turns.append(prompts.lines(source=example.source, rule=example.rule))
            answers = prompts.lines(right=example.right, wrong=example.wrong)
            # A list is its own answer, so a reply can be cut short if its case comes first.
            rest = [case, answers] if form == "written" else [answers, case]
            turns.append("\n".join(filter(None, [prompts.lines(question=example.question), *rest])))
    turns.append(prompts.lines(source=point.place, background=point.background, rule=point.text))
    return dialogue(point.language.space.join(instructions), *turns)


def _parsed(prompts: _Prompts, reply: str) -> Reply:
    names = {label.casefold(): name for name, label in prompts.labels.items()}
    found: dict[str, list[str]] = {name: [] for name in prompts.labels}
    for line in filter(None, map(_LINE.fullmatch, reply.split("\n"))):
        name = names.get(line["label"].casefold())
        if name == "question" and found["question"]:
            break  # Only one was asked for.
        if name:
            found[name].append(line["text"])
    question, case = ("".join(found[name][:1]) for name in ("question", "case"))
    return Reply(question, found["right"], found["wrong"], case)
