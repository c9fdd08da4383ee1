"""Huey's storage: messages in our own database, leased until their task has finished."""

import os
import time
from collections.abc import Iterable, Sequence

from huey.serializer import JSONSerializer
from huey.storage import BlackHoleStorage

from ragq.store.database import array, db, rows
from ragq.store.tables import Job, Task


class LeaseStorage(BlackHoleStorage):
    """One lane's messages. Results, schedules and revocation are the task row's business.

    A lane has one consumer, so a lease that it finds in its own name is one it failed to end.
    """

    def enqueue(self, data: bytes, priority: int | None = None) -> None:
        task_id = JSONSerializer().deserialize(data).id
        Job.insert(task_id=task_id, lane=self.name, priority=priority or 0, message=data).execute()

    def reserve(self) -> tuple[bytes | None, int | None]:
        if job := _next(self.name):
            lease = "UPDATE job SET leased_by = ? WHERE id = ? RETURNING message, id"
            for message, receipt in rows(lease, os.getpid(), job[0]):
                return message, receipt
        return None, None

    def ack(self, receipt: int) -> None:
        """Finishing a task deletes its job. One still leased here could not record its outcome."""
        rows(
            "UPDATE job SET leased_by = NULL, not_before = ? "
            "WHERE id = ? AND lane = ? AND leased_by = ?",
            *(time.time() + 1, receipt, self.name, os.getpid()),
        )


def _next(lane: str) -> tuple[int, int] | None:
    found = rows(
        "SELECT id, priority FROM job WHERE lane = ?1 AND not_before <= ?2 "
        "AND coalesce(leased_by, ?3) = ?3 ORDER BY priority DESC, id LIMIT 1",
        *(lane, time.time(), os.getpid()),
    )
    return found[0] if found else None


def due_lanes(lanes: Sequence[str]) -> list[str]:
    """Looking takes no lock, so an idle poll costs microseconds and delays no writer."""
    query = (
        "SELECT value FROM json_each(?) WHERE EXISTS "
        "(SELECT 1 FROM job WHERE lane = value AND not_before <= ?)"
    )
    return [lane for (lane,) in rows(query, array(lanes), time.time())]


def exists(receipt: int) -> bool:
    return bool(rows("SELECT 1 FROM job WHERE id = ?", receipt))


def is_outranked(lane: str, priority: int) -> bool:
    job = _next(lane)
    return job is not None and job[1] > priority


def put_back(task_id: str, lane: str, delay: float = 0) -> None:
    fields = {"lane": lane, "leased_by": None, "not_before": time.time() + delay}
    Job.update(**fields).where(Job.task_id == task_id).execute()


def release(dead_worker: int | None = None) -> None:
    """Free a dead worker's leases, counting the death against its tasks; or free all, blamelessly."""
    leased = Job.leased_by.is_null(False) if dead_worker is None else Job.leased_by == dead_worker
    with db.atomic():
        if dead_worker is not None:
            held = Job.select(Job.task_id).where(leased)
            Task.update(deaths=Task.deaths + 1).where(Task.id.in_(held)).execute()
        Job.update(leased_by=None).where(leased).execute()


def count(lanes: Iterable[str] | None = None) -> int:
    query = Job.select()
    return int((query if lanes is None else query.where(Job.lane.in_(list(lanes)))).count())
