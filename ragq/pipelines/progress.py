"""A pipeline's link to its task: reporting, saving finished items, and giving way."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pydantic import BaseModel

from ragq.errors import RagqError
from ragq.store import tasks
from ragq.store.tables import Task

Item = TypeVar("Item", bound=BaseModel)
DEATHS_TO_GIVE_UP = 5
REPORT_SECONDS = 0.1


class Interrupt(BaseException):
    """Unwinds a pipeline, past its error handling. What it has saved is there when it resumes."""


class Cancelled(Interrupt):
    pass


class GiveWay(Interrupt):
    """A more urgent job is queued in this lane."""


class NotQuick(Interrupt):
    """The job belongs in a slow lane."""


class Wait(Interrupt):
    """The job needs something that is on its way; the argument says what."""


class KillsTheWorker(RagqError):
    pass


class Progress:
    def __init__(self, task: Task, *, quick: bool, checkpoint: Callable[[], None]) -> None:
        self.task_id, self.quick, self.checkpoint = task.id, quick, checkpoint
        """`checkpoint` raises an Interrupt if the job should stop here."""
        self._task, self._reported_at = task, 0.0

    def take_time(self) -> None:
        """Say that slow work follows."""
        if self.quick:
            raise NotQuick

    def report(
        self, stage: str, done: int, total: int, message: str = "", span: tuple[int, int] = (0, 99)
    ) -> None:
        """`span` is the part of the whole task, in percent, that this stage makes up."""
        task = self._task
        percent = round(span[0] + (span[1] - span[0]) * min(done / max(total, 1), 1), 1)
        if task.waiting_since and percent <= task.progress:
            return  # only trying again: the task goes on saying what it waits for
        if stage == task.stage and time.monotonic() < self._reported_at + REPORT_SECONDS:
            return
        self.checkpoint()
        task.stage = stage
        task.progress = max(percent, task.progress)
        task.waiting_since = None
        fields = {"current": done, "total": total, "message": message, "waiting_since": None}
        tasks.update(task.id, stage=stage, progress=task.progress, **fields)
        self._reported_at = time.monotonic()

    def once(self, key: str, shape: type[Item], make: Callable[[], Item]) -> Item:
        """Make an item and save it; after a restart, give the saved one."""
        if (saved := tasks.saved(self.task_id, key)) is not None:
            return shape.model_validate_json(saved)
        self.checkpoint()
        with self.in_hand(key):
            item = make()
        tasks.save(self.task_id, key, item.model_dump_json())
        return item

    @property
    def has_crashed(self) -> bool:
        return bool(self._task.deaths)

    @contextmanager
    def in_hand(self, key: str) -> Iterator[None]:
        """Once a worker has died on this task, track which item it holds, to find a killer."""
        task = self._task
        if task.deaths and (task.item != key or task.deaths >= DEATHS_TO_GIVE_UP):
            is_killer = task.item == key
            task.item, task.deaths = None if is_killer else key, 1
            tasks.update(task.id, item=task.item, deaths=task.deaths)
            if is_killer:
                raise KillsTheWorker("Working on it crashed the worker again and again.")
        yield
