"""The durable queue: Huey with leases, accepting each job in one transaction with its task."""

import logging
import time
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

from huey import Huey
from huey.serializer import JSONSerializer

from ragq import task_types
from ragq.errors import Conflict, ModelDown, Overloaded, RagqError, TaskRunning
from ragq.language import message
from ragq.language.translatable import FOR_STORAGE
from ragq.pipelines.progress import DEATHS_TO_GIVE_UP, Cancelled, GiveWay, NotQuick, Progress, Wait
from ragq.store import jobs, tasks
from ragq.store.database import STORAGE_ERRORS, db, new_id
from ragq.store.tables import Allowed, Task
from ragq.task_types import SLOW_LANE_OF, Job, Lane, Pipelines, Priority, Result, TaskType

log = logging.getLogger(__name__)
RETRY_SECONDS = 1


@dataclass(frozen=True)
class RequestKey:
    """What tells a repeated request from a new one."""

    key: str
    """The caller's idempotency key, together with who sent it and where."""
    digest: str
    """A hash of what the request said."""


@dataclass(frozen=True)
class _Lease:
    """A job that a lane is running."""

    task_id: str
    lane: Lane
    receipt: int


class Queue:
    """Any process may submit tasks. Workers also run them, with the pipelines given here."""

    def __init__(self, pipelines: Pipelines, max_queued_tasks: int, wait_seconds: float) -> None:
        self._pipelines = pipelines
        self._max_queued_tasks = max_queued_tasks
        self._wait_seconds = wait_seconds
        self.hueys: dict[Lane, Huey] = {
            lane: Huey(
                lane, results=False, serializer=JSONSerializer(), storage_class=jobs.LeaseStorage
            )
            for lane in get_args(Lane)
        }
        # A job can move between lanes, so every lane knows every type.
        self._huey_tasks = {
            (lane, name): self._register(lane, task_type)
            for lane in self.hueys
            for name, task_type in task_types.BY_NAME.items()
        }

    def submit(
        self,
        task_type: TaskType[Job, Result],
        job: Job,
        description: str,
        collections: Allowed = None,
        request: RequestKey | None = None,
        *,
        bulk: bool = False,
        task_id: str | None = None,
    ) -> Task:
        """Store a task and queue its job, or give the task of the request that this one repeats.

        `collections` are those that the task touches, and so decide who may see it. A `bulk` job
        starts in the slow lane, behind all others.
        """
        lane, priority = task_type.lane, task_type.priority
        if bulk:
            lane, priority = SLOW_LANE_OF.get(lane, lane), Priority.LOW
        huey_job = self._huey_tasks[lane, task_type.name].s(
            job.model_dump_json(), priority=int(priority)
        )
        huey_job.id = task_id or new_id()
        with db.atomic():
            if first := self.first_task_of(request):
                return first
            self.check_room(task_type)
            task: Task = Task.create(
                id=huey_job.id,
                type=task_type.name,
                description=description,
                stage=message("stage_queued"),
                collections=None if collections is None else sorted(collections),
                request_key=request and request.key,
                request_digest=request and request.digest,
                lane=lane,
                priority=priority,
            )
            self.hueys[lane].enqueue(huey_job)
        return task

    def first_task_of(self, request: RequestKey | None) -> Task | None:
        """Find the task that an earlier request with this key started."""
        if request is None:
            return None
        first = tasks.by_request_key(request.key)
        # Format 1 kept no digests.
        if first and first.request_digest not in (None, request.digest):
            raise Conflict(message("request_key_reused", task_id=first.id))
        return first

    def check_room(self, task_type: TaskType[Any, Any]) -> None:
        """Raise if a task of this type would be refused now."""
        if task_type.already_running and (running := tasks.active(task_type.name)):
            raise TaskRunning(message(task_type.already_running, task_id=running.id))
        if jobs.count() >= self._max_queued_tasks:
            raise Overloaded(message("queue_full", count=self._max_queued_tasks))

    def cancel(self, task_id: str) -> None:
        if not tasks.fail(task_id, message("task_was_cancelled"), message("stage_cancelled")):
            raise Conflict(message("task_already_finished", task_id=task_id))

    def retry(self, task_id: str) -> None:
        with db.atomic():
            task = tasks.get(task_id)
            if task.status != "failed":
                raise Conflict(message("task_not_failed", task_id=task_id))
            self.check_room(task_types.BY_NAME[task.type])
            tasks.reopen(task)

    def run_one(self, lane: Lane) -> bool:
        """Run the lane's next job, and say whether there was one."""
        huey = self.hueys[lane]
        huey_job = huey.dequeue()
        if huey_job is None:
            return False
        huey.execute(huey_job)
        huey.ack(huey_job)
        return True

    def _register(self, lane: Lane, task_type: TaskType[Job, Result]) -> Any:
        def run(job: str, task: Any) -> None:
            self._run(task_type, job, _Lease(task.id, lane, task.receipt))

        return self.hueys[lane].task(name=task_type.name, context=True)(run)

    def _run(self, task_type: TaskType[Job, Result], job: str, lease: _Lease) -> None:
        """Attempt a job. It ends finished, failed, or back in a lane for another attempt."""
        task_id = lease.task_id
        try:
            self._attempt(task_type, task_type.job.model_validate_json(job), lease)
        except Cancelled:
            log.info("task %s cancelled", task_id)
        except GiveWay:
            jobs.put_back(lease.receipt, lease.lane)
        except NotQuick:
            tasks.update(task_id, stage=message("stage_queued"))
            jobs.put_back(lease.receipt, SLOW_LANE_OF[lease.lane])
        except Wait as wait:
            tasks.update(task_id, stage=str(wait))
            jobs.put_back(lease.receipt, lease.lane, RETRY_SECONDS / 4)
        except ModelDown as error:
            self._wait_or_give_up(lease, message("stage_waiting_for_model"), str(error))
        except STORAGE_ERRORS as error:
            remedy = message("cannot_write_data", reason=str(error))
            self._wait_or_give_up(lease, message("stage_waiting_for_disk"), remedy)
        except RagqError as error:
            log.info("task %s failed: %s", task_id, error)
            tasks.fail(task_id, str(error))
        except Exception as error:
            log.exception("task %s failed", task_id)
            tasks.fail(task_id, message("task_internal_error", kind=type(error).__name__))

    def _attempt(self, task_type: TaskType[Job, Result], job: Job, lease: _Lease) -> None:
        task = tasks.get(lease.task_id)
        if task.deaths > 2 * DEATHS_TO_GIVE_UP:
            raise RagqError(message("worker_kept_dying", count=task.deaths))
        if task.status == "pending":
            log.info("task %s started: %s", task.id, task.type)
            stage = message("stage_started")
            tasks.update(task.id, status="running", stage=stage, started_at=time.time())
        checkpoint = partial(_checkpoint, lease, task.priority)
        progress = Progress(task, quick=lease.lane in SLOW_LANE_OF, checkpoint=checkpoint)
        result = task_type.pipeline(self._pipelines).run(job, progress)
        stored = result.model_dump_json(context=FOR_STORAGE)
        tasks.complete(task.id, stored, message(task_type.finished))
        log.info("task %s completed", task.id)

    def _wait_or_give_up(self, lease: _Lease, stage: str, remedy: str) -> None:
        """Put the job back and say what it waits for, unless it has waited too long."""
        task_id = lease.task_id
        since = tasks.get(task_id).waiting_since
        if since is None:
            log.warning("task %s waits: %s", task_id, remedy)
            since = time.time()
        elif time.time() > since + self._wait_seconds:
            tasks.fail(task_id, message("task_gave_up", seconds=self._wait_seconds, remedy=remedy))
            return
        tasks.update(task_id, stage=stage, message=remedy, waiting_since=since)
        jobs.put_back(lease.receipt, lease.lane, RETRY_SECONDS)


def _checkpoint(lease: _Lease, priority: int) -> None:
    """Interrupt a job that was cancelled, or that keeps a more urgent one out of a slow lane."""
    if not jobs.is_live(lease.receipt):
        raise Cancelled
    if lease.lane not in SLOW_LANE_OF and jobs.is_outranked(lease.lane, priority):
        raise GiveWay
