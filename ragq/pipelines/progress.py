"""A pipeline's link to its task: reporting progress, saving finished items, and giving way."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from pydantic import BaseModel

from ragq.errors import RagqError
from ragq.language import message
from ragq.language.translatable import FOR_STORAGE
from ragq.store import tasks
from ragq.store.tables import Task

Item = TypeVar("Item", bound=BaseModel)
Job_contra = TypeVar("Job_contra", bound=BaseModel, contravariant=True)
Result_co = TypeVar("Result_co", bound=BaseModel, covariant=True)
DEATHS_TO_GIVE_UP = 5
REPORT_SECONDS = 0.1


class Pipeline(Protocol[Job_contra, Result_co]):
    """Long work. It may be stopped at any moment, and is then run again with the same job."""

    def run(self, job: Job_contra, progress: "Progress") -> Result_co: ...


class Interrupt(BaseException):
    """Unwinds a pipeline, past its error handling. What it has saved is there when it resumes."""


class Cancelled(Interrupt):
    """Someone cancelled the task."""


class GiveWay(Interrupt):
    """A more urgent job is queued in this lane."""


class NotQuick(Interrupt):
    """The job belongs in a slow lane."""


class Wait(Interrupt):
    """The job needs something that is on its way. The argument is shown as the task's stage."""


class KillsTheWorker(RagqError):
    """The worker died on this item too often for it to be tried again."""


class Progress:
    def __init__(self, task: Task, *, quick: bool, checkpoint: Callable[[], None]) -> None:
        self.task_id: str = task.id
        self.quick = quick
        """Whether the job is running in a quick lane."""
        self.checkpoint = checkpoint
        """Raises an Interrupt if the job should stop here."""
        self._task = task
        self._reported_at = 0.0

    def take_time(self) -> None:
        """Say that slow work follows. In a quick lane, this moves the job to the slow one."""
        if self.quick:
            raise NotQuick

    def report(
        self, stage: str, done: int, total: int, message: str = "", span: tuple[int, int] = (0, 99)
    ) -> None:
        """Show how far a stage has got. `span` is its part of the whole task, in percent."""
        task = self._task
        first, last = span
        share_done = min(done / max(total, 1), 1)
        percent = round(first + (last - first) * share_done, 1)
        if task.waiting_since and percent <= task.progress:
            return  # this is only another try, so the task goes on saying what it waits for
        if stage == task.stage and time.monotonic() < self._reported_at + REPORT_SECONDS:
            return
        self.checkpoint()
        task.stage = stage
        task.progress = max(percent, task.progress)
        task.waiting_since = None
        tasks.update(
            task.id,
            stage=stage,
            progress=task.progress,
            current=done,
            total=total,
            message=message,
            waiting_since=None,
        )
        self._reported_at = time.monotonic()

    def once(self, key: str, shape: type[Item], make: Callable[[], Item]) -> Item:
        """Make an item and save it. When the job resumes, give the saved one."""
        if (saved := tasks.saved(self.task_id, key)) is not None:
            return shape.model_validate_json(saved)
        self.checkpoint()
        with self.in_hand(key):
            item = make()
        tasks.save(self.task_id, key, item.model_dump_json(context=FOR_STORAGE))
        return item

    @property
    def has_crashed(self) -> bool:
        """Whether a worker has died on this task."""
        return bool(self._task.deaths)

    @contextmanager
    def in_hand(self, key: str) -> Iterator[None]:
        """Name the item that is being worked on, so that one that kills workers can be given up.

        Nothing is recorded until a worker has died on this task.
        """
        task = self._task
        if self.has_crashed and task.item != key:
            self._count_deaths_against(key)
        elif task.deaths >= DEATHS_TO_GIVE_UP:
            self._count_deaths_against(None)
            raise KillsTheWorker(message("item_kills_worker"))
        yield

    def _count_deaths_against(self, item: str | None) -> None:
        self._task.item, self._task.deaths = item, 1
        tasks.update(self.task_id, item=item, deaths=1)
