"""A small exam, and people to sit it."""

import io

from ragq.app import App
from ragq.client import Client
from ragq.config import Settings
from ragq.operations.uploads import IncomingFile
from tests.support.service import NO_OLLAMA

PASSWORD = "a long password"


def choice(type_, stem, answer, *texts, marks=2):
    options = [{"key": key, "content": text} for key, text in zip("ABCDEF", texts, strict=False)]
    content = {"stem": stem, "data": {"options": options}, "answer": answer}
    return {"question_type": type_, "max_score": marks, "content": content}


def plain(type_, stem, answer, marks, **content):
    content |= {"stem": stem, "answer": answer}
    return {"question_type": type_, "max_score": marks, "content": content}


REFERENCE = "Switch off the power. Tell the supervisor."
QUESTIONS = [
    choice("single_choice", "What colour is a stop sign?", "B", "blue", "red", "green", "grey"),
    choice("multiple_choice", "Which are metals?", ["A", "C"], "iron", "oak", "tin", "wool"),
    plain("true_false", "Ice floats.", True, 1, explanation="It is less dense than water."),
    plain("fill_blank", "A week has ___ days, from ___.", [["7"], ["Monday", "Mon"]], 3),
    plain("subjective", "What do you do when a machine jams?", REFERENCE, 2),
]
RIGHT = ["red", ["iron", "tin"], True, ["seven", "mon"], REFERENCE]
WRONG = ["blue", ["oak"], False, ["9", ""], ""]


def as_shown(question, said):
    """Turn the texts of options into the keys that a paper gives them."""
    keys = {option["content"]: option["key"] for option in question["options"]}
    if not keys:
        return said
    return [keys[text] for text in said] if isinstance(said, list) else keys[said]


def answers_for(paper, said, questions=QUESTIONS):
    """Answer a shuffled paper. `said` is in the order of `questions`, and None leaves one out."""
    by_stem = {each["content"]["stem"]: what for each, what in zip(questions, said, strict=False)}
    return {
        question["question_id"]: as_shown(question, by_stem[question["stem"]])
        for question in paper
        if by_stem.get(question["stem"]) is not None
    }


def logged_in(service, username, **fields):
    service.post("/people", username=username, password=PASSWORD, **fields)
    client = Client(service.url)
    client.login(username, PASSWORD)
    return client


def status(client, request, **body):
    return client.http.request(*request.split(), json=body).status_code


def opened_app(data, **settings):
    """The operations on a real data folder, with no model loaded."""
    app = App(Settings(**{"data": data, "ollama_url": NO_OLLAMA, "api_key": "master"} | settings))
    app.open_database()
    return app


def incoming(name, content):
    data = content.encode() if isinstance(content, str) else content
    return IncomingFile(name, len(data), io.BytesIO(data))
