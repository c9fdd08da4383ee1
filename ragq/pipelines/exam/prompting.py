"""Give the chat model one short job, and read its reply.

Every job has the same instructions and worked examples before it, so the server reads those once.
A reply is a line for each answer, which takes fewer tokens than JSON.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ragq.inference.chat import ChatModel, Usage, dialogue
from ragq.language import Language

Job = Literal["question", "wrong_answers", "situation"]
Lines = Mapping[str, str | Sequence[str]]
"""Texts by the name of their label."""
MOST_TOKENS = 200
LINES_WANTED: dict[Job, int] = {"question": 1, "wrong_answers": 4, "situation": 1}
"""There is one more wrong answer than a choice needs, since some fail their checks."""

_NO_ANSWER = re.compile(r"\W*|```.*|.*[:：!！]\W*")
"""A line that is empty, a code fence or a preamble."""


class _Example(BaseModel):
    job: Job
    given: Lines
    reply: list[str]


class _Prompts(BaseModel):
    """The contents of one file in `prompts/`."""

    system: str
    person: str
    colon: str
    labels: dict[str, str]
    jobs: dict[Job, str]
    examples: list[_Example]

    def request(self, job: Job, given: Lines) -> str:
        """Put each text on one line of its own, so that a document cannot forge a label."""
        labelled = [
            self.labels[name] + self.colon + " ".join(text.split())
            for name, texts in given.items()
            for text in ([texts] if isinstance(texts, str) else texts)
        ]
        return "\n".join([*labelled, self.jobs[job]])


@cache
def _prompts(language: Language) -> _Prompts:
    file = Path(__file__).with_name("prompts") / f"{language.code}.toml"
    return _Prompts.model_validate(tomllib.loads(file.read_text("utf-8")))


def person_in_situations(language: Language) -> str:
    """Give the word that the model is told to use for the person in a situation."""
    return _prompts(language).person


def ask(chat: ChatModel, language: Language, job: Job, given: Lines) -> list[str]:
    """Give the reply's lines, unchecked. Hang up once there are enough, as every token is a wait."""
    prompts = _prompts(language)
    turns = []
    for example in prompts.examples:
        turns += [prompts.request(example.job, example.given), "\n".join(example.reply)]
    messages = dialogue(prompts.system, *turns, prompts.request(job, given))
    said, usage, wanted = "", Usage(), LINES_WANTED[job]
    for piece in chat.stream(messages, MOST_TOKENS, usage=usage):
        if piece.type == "response":
            said += piece.delta
            finished = _answers(said.rpartition("\n")[0], prompts)
            if len(finished) >= wanted:
                return finished[:wanted]
    return _answers(said.rpartition("\n")[0] if usage.cut_off else said, prompts)[:wanted]


def _answers(reply: str, prompts: _Prompts) -> list[str]:
    """Split a reply into lines, without any label that the model has copied from the request."""
    label = rf"^\W*(?:{'|'.join(prompts.labels.values())})\W*?[:：][ *]*"
    lines = (line.strip() for line in reply.split("\n"))
    return [re.sub(label, "", line) for line in lines if not _NO_ANSWER.fullmatch(line)]
