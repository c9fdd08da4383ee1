"""Huey's storage: messages in our own database, leased to a worker until their task ends."""

import os
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from huey.serializer import JSONSerializer
from huey.storage import BlackHoleStorage

from ragq.store.database import array, db, rows
from ragq.store.tables import Job, Task

PARKED = "parked"
"""The lane of a failed task's job. No worker reads it, and a retry takes the job out again."""


class _Waiting(NamedTuple):
    receipt: int
    priority: int


class LeaseStorage(BlackHoleStorage):
    """One lane's messages. Results, schedules and revocation are kept by the task row instead."""

    def enqueue(self, data: bytes, priority: int | None = None) -> None:
        task_id = JSONSerializer().deserialize(data).id
        Job.insert(task_id=task_id, lane=self.name, priority=priority or 0, message=data).execute()

    def reserve(self) -> tuple[bytes | None, int | None]:
        """Lease the next message to this process, and give it with its receipt."""
        if waiting := _next(self.name):
            lease = "UPDATE job SET leased_by = ? WHERE id = ? AND lane = ? RETURNING message"
            for (message,) in rows(lease, os.getpid(), waiting.receipt, self.name):
                return message, waiting.receipt
        return None, None

    def ack(self, receipt: int) -> None:
        """End a lease. A job that is still leased could not record its outcome, so it runs again."""
        still_leased = (Job.id == receipt, Job.lane == self.name, Job.leased_by == os.getpid())
        Job.update(leased_by=None, not_before=time.time() + 1).where(*still_leased).execute()


def _next(lane: str) -> _Waiting | None:
    # A lane has one consumer, so a lease in its own name is one that it failed to end.
    found = rows(
        "SELECT id, priority FROM job WHERE lane = ?1 AND not_before <= ?2 "
        "AND coalesce(leased_by, ?3) = ?3 ORDER BY priority DESC, id LIMIT 1",
        lane,
        time.time(),
        os.getpid(),
    )
    return _Waiting(*found[0]) if found else None


def due_lanes(lanes: Sequence[str]) -> list[str]:
    """List the lanes that have work. This takes no lock, so polling delays no writer."""
    query = (
        "SELECT value FROM json_each(?) WHERE EXISTS "
        "(SELECT 1 FROM job WHERE lane = value AND not_before <= ?)"
    )
    return [lane for (lane,) in rows(query, array(lanes), time.time())]


def is_live(receipt: int) -> bool:
    """Say whether a job is still wanted. After a cancel it is not, even once it is retried."""
    return bool(rows("SELECT 1 FROM job WHERE id = ? AND lane != ?", receipt, PARKED))


def is_outranked(lane: str, priority: int) -> bool:
    """Say whether a job of a higher priority waits in the lane."""
    waiting = _next(lane)
    return waiting is not None and waiting.priority > priority


def put_back(receipt: int, lane: str, delay: float = 0) -> None:
    """Queue a live job again, keeping its place."""
    change = Job.update(lane=lane, leased_by=None, not_before=time.time() + delay)
    change.where(Job.id == receipt, Job.lane != PARKED).execute()


def park(task_id: str) -> None:
    Job.update(lane=PARKED, leased_by=None).where(Job.task_id == task_id).execute()


def unpark(task_id: str, lane: str) -> None:
    """Queue a parked job at the back of a lane, under a new receipt."""
    rows(
        "REPLACE INTO job (task_id, lane, priority, message, not_before) "
        "SELECT task_id, ?, priority, message, 0 FROM job WHERE task_id = ?",
        lane,
        task_id,
    )


def remove(task_id: str) -> None:
    Job.delete().where(Job.task_id == task_id).execute()


def release(dead_worker: int | None = None) -> None:
    """Free a dead worker's leases, counting the death against its tasks.

    With no worker named, free every lease and count nothing, as after a stop of the service.
    """
    leased = Job.leased_by.is_null(False) if dead_worker is None else Job.leased_by == dead_worker
    with db.atomic():
        if dead_worker is not None:
            held = Job.select(Job.task_id).where(leased)
            Task.update(deaths=Task.deaths + 1).where(Task.id.in_(held)).execute()
        Job.update(leased_by=None).where(leased).execute()


def count(lanes: Iterable[str] | None = None) -> int:
    """Count the jobs that are queued or running, in these lanes or in all."""
    among = Job.lane != PARKED if lanes is None else Job.lane.in_(list(lanes))
    return int(Job.select().where(among).count())
