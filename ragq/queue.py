"""The durable queue: Huey with leases, in one transaction with the task row."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from importlib import import_module
from typing import Any, get_type_hints

from huey import Huey
from huey.serializer import JSONSerializer
from pydantic import BaseModel

from ragq.errors import Conflict, ModelDown, Overloaded, RagqError, TaskRunning
from ragq.pipelines.progress import (
    DEATHS_TO_GIVE_UP,
    Cancelled,
    GiveWay,
    NotQuick,
    Progress,
    Wait,
)
from ragq.services import Services
from ragq.store import jobs, tasks
from ragq.store.database import STORAGE_ERRORS, db
from ragq.store.tables import Allowed, Task

log = logging.getLogger(__name__)

# A lane runs one job at a time. A job in a quick lane that proves slow moves to the other.
SLOW_LANE_OF = {"ingest": "bulk", "quick": "model"}
WORKERS = {"indexer": ("ingest", "bulk"), "examiner": ("quick", "model")}
RETRY_SECONDS = 1


class Priority(IntEnum):
    LOW = 0
    NORMAL = 1
    HIGH = 2


@dataclass(frozen=True)
class TaskType:
    pipeline: str
    lane: str
    priority: Priority
    finished: str
    already_running: str = ""
    """The refusal of a second task, for the types that run one at a time."""


_INGEST = "ingest.job:run"
TYPES = {
    "upload": TaskType(_INGEST, "ingest", Priority.HIGH, "向量化完成"),
    "batch_upload": TaskType(_INGEST, "ingest", Priority.NORMAL, "向量化完成"),
    "watch": TaskType(_INGEST, "ingest", Priority.NORMAL, "同步完成"),
    "sync": TaskType(_INGEST, "bulk", Priority.LOW, "同步完成", "同步任务正在执行中"),
    "reindex": TaskType(_INGEST, "bulk", Priority.LOW, "重新索引完成", "重建索引任务正在执行中"),
    "exam_grade": TaskType("grading.job:run", "quick", Priority.HIGH, "批阅完成"),
    "exam_generate": TaskType("exam.job:run", "model", Priority.NORMAL, "出题完成"),
    "eval": TaskType("evaluation.job:run", "model", Priority.LOW, "评测完成"),
}


class Queue:
    def __init__(self, services: Services) -> None:
        self.services = services
        self.hueys: dict[str, Huey] = {}
        self._wrappers = {}
        for lane in (*SLOW_LANE_OF, *SLOW_LANE_OF.values()):
            huey = self.hueys[lane] = Huey(
                lane, results=False, serializer=JSONSerializer(), storage_class=jobs.LeaseStorage
            )

            def run(task: Any, lane: str = lane) -> None:
                self._run(task.id, task.receipt, lane)

            self._wrappers[lane] = huey.task(context=True)(run)

    def check_room(self, type_: str) -> None:
        refusal = TYPES[type_].already_running
        if refusal and (running := tasks.active(type_)):
            raise TaskRunning(f"{refusal} (task_id: {running.id})，请等待完成")
        if jobs.count() >= (most := self.services.settings.max_queued_tasks):
            raise Overloaded(f"{most} tasks are queued. Try later, or raise max_queued_tasks.")

    def submit(
        self,
        type_: str,
        description: str,
        job: BaseModel,
        collections: Allowed = None,
        request_key: str | None = None,
        *,
        bulk: bool = False,
    ) -> Task:
        """`collections` are those that the task touches, and so decide who may see it."""
        kind, payload = TYPES[type_], job.model_dump_json()
        with db.atomic():
            if first := tasks.by_request_key(request_key):
                return first
            self.check_room(type_)
            task: Task = Task.create(
                type=type_,
                description=description,
                collections=None if collections is None else sorted(collections),
                request_key=request_key,
                lane=SLOW_LANE_OF.get(kind.lane, kind.lane) if bulk else kind.lane,
                priority=Priority.LOW if bulk else kind.priority,
            )
            tasks.save(task.id, tasks.INPUT, payload)
            self._enqueue(task)
        return task

    def cancel(self, task: Task) -> None:
        if not tasks.fail(task.id, "任务已取消 (cancelled)", stage="已取消"):
            raise Conflict(f"Task {task.id} has already finished.")

    def retry(self, task: Task) -> None:
        with db.atomic():
            if tasks.get(task.id).status != "failed":
                raise Conflict(f"Task {task.id} has not failed, so there is nothing to retry.")
            self.check_room(task.type)
            tasks.reopen(task.id)
            self._enqueue(task)

    def run_one(self, lane: str) -> bool:
        """Run the lane's next job, if there is one."""
        huey = self.hueys[lane]
        if job := huey.dequeue():
            huey.execute(job)
            huey.ack(job)
        return job is not None

    def _enqueue(self, task: Task) -> None:
        job = self._wrappers[task.lane].s(priority=int(task.priority))
        job.id = task.id
        self.hueys[task.lane].enqueue(job)

    def _run(self, task_id: str, receipt: int, lane: str) -> None:
        task = tasks.get(task_id)
        try:
            self._attempt(task, lane, partial(_checkpoint, task, receipt, lane))
        except Cancelled:
            log.info("task %s cancelled", task_id)
        except GiveWay:
            jobs.put_back(task_id, lane)
        except NotQuick:
            tasks.update(task_id, stage="排队中")
            jobs.put_back(task_id, SLOW_LANE_OF[lane])
        except Wait as wait:
            tasks.update(task_id, stage=str(wait))
            jobs.put_back(task_id, lane, RETRY_SECONDS / 4)
        except ModelDown as error:
            self._wait(task_id, lane, "等待模型 (waiting for Ollama)", str(error))
        except STORAGE_ERRORS as error:
            remedy = f"Cannot write to the data folder: {error}. Check its free space."
            self._wait(task_id, lane, "等待存储 (waiting for the disk)", remedy)
        except RagqError as error:
            log.info("task %s failed: %s", task_id, error)
            tasks.fail(task_id, str(error))
        except Exception as error:
            log.exception("task %s failed", task_id)
            tasks.fail(task_id, f"Internal error ({type(error).__name__}). See the log.")

    def _attempt(self, task: Task, lane: str, checkpoint: Callable[[], None]) -> None:
        kind = TYPES[task.type]
        if task.deaths > 2 * DEATHS_TO_GIVE_UP:
            raise RagqError(f"The worker died {task.deaths} times on this task. See the log.")
        if task.status == "pending":
            log.info("task %s started: %s", task.id, task.type)
            tasks.update(task.id, status="running", stage="开始", started_at=time.time())
        module, name = kind.pipeline.split(":")
        pipeline = getattr(import_module(f"ragq.pipelines.{module}"), name)
        payload = tasks.saved(task.id, tasks.INPUT)
        job = get_type_hints(pipeline)["job"].model_validate_json(payload)
        progress = Progress(task, quick=lane in SLOW_LANE_OF, checkpoint=checkpoint)
        result = pipeline(self.services, job, progress)
        tasks.complete(task.id, result.model_dump_json(), kind.finished)
        log.info("task %s completed", task.id)

    def _wait(self, task_id: str, lane: str, stage: str, remedy: str) -> None:
        patience = self.services.settings.model_wait_seconds
        since = tasks.get(task_id).waiting_since
        if since is None:
            log.warning("task %s waits: %s", task_id, remedy)
        elif time.time() > since + patience:
            tasks.fail(
                task_id, f"Gave up after waiting {patience:g} s. {remedy} Then retry the task."
            )
            return
        tasks.update(task_id, stage=stage, message=remedy, waiting_since=since or time.time())
        jobs.put_back(task_id, lane, RETRY_SECONDS)


def _checkpoint(task: Task, receipt: int, lane: str) -> None:
    if not jobs.exists(receipt):
        raise Cancelled
    if lane not in SLOW_LANE_OF and jobs.is_outranked(lane, task.priority):
        raise GiveWay
