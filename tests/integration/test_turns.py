"""People and tasks sharing the chat model."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from ragq.inference import turns
from ragq.inference.chat import dialogue
from ragq.inference.turns import Turns
from tests.support.service import eventually

PERSON, TASK = dialogue("", "person"), dialogue("", "task")


@pytest.fixture
def people_and_tasks(box, double, monkeypatch):
    """A `Turns` for each side, as the web process and the worker have."""
    monkeypatch.setattr(turns, "SHORTEST_TURN_SECONDS", 0.1)
    box.restart(**double.settings)
    double.delay = 0.01
    double.reply = lambda prompt: ["Word. "] * (10 if prompt == "person" else 1)
    return box.app.turns.foreground, Turns(box.app.ollama, box.app.settings.state).background


@contextmanager
def two_people_chatting(model):
    done = threading.Event()

    def chat():
        while not done.is_set():
            model.text(PERSON, 10)

    with ThreadPoolExecutor(2) as threads:
        chats = [threads.submit(chat) for _ in range(2)]
        try:
            yield
        finally:
            done.set()
    for each in chats:
        each.result()


def test_tasks_get_on_while_people_never_stop_chatting(people_and_tasks, double):
    for_people, for_tasks = people_and_tasks
    with ThreadPoolExecutor(1) as thread, two_people_chatting(for_people):
        eventually(lambda: len(double.prompts) > 1)
        thread.submit(lambda: [for_tasks.text(TASK, 1) for _ in range(40)]).result(60)
    first = double.prompts.index("task")
    last = len(double.prompts) - double.prompts[::-1].index("task")
    assert "person" in double.prompts[first:last]


def test_a_task_waits_for_an_answer_that_is_under_way(people_and_tasks, double):
    for_people, for_tasks = people_and_tasks
    answer = for_people.stream(PERSON, 10)
    next(answer)
    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(for_tasks.text, TASK, 1)
        with pytest.raises(TimeoutError):
            call.result(0.5)
        assert double.prompts == ["person"]
        answer.close()
        assert call.result(10) == "Word."


def test_an_answer_that_never_ends_does_not_stop_tasks(people_and_tasks, monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_WAIT_SECONDS", 0.3)
    for_people, for_tasks = people_and_tasks
    answer = for_people.stream(PERSON, 10)
    next(answer)
    assert for_tasks.text(TASK, 1) == "Word."
    answer.close()
