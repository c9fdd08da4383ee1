"""Turning attempts that have ended into gradings.

An attempt is first closed, in one small write after which no answer can change, and then graded.
The clock finishes whatever a kill or a full queue left between the two.
"""

import logging
import threading
import time

from ragq import task_types
from ragq.errors import Overloaded
from ragq.language import message
from ragq.operations.sitting import papers
from ragq.pipelines.grading import marks
from ragq.pipelines.grading.job import GradingJob
from ragq.queue import Queue
from ragq.store import assignments, attempts, gradings
from ragq.store.attempts import Attempt
from ragq.store.batches import paced
from ragq.store.database import db, new_id

log = logging.getLogger(__name__)


class HandIns:
    def __init__(self, queue: Queue, partial_credit: bool) -> None:
        self._queue = queue
        self._partial_credit = partial_credit
        # Marking takes the processor, which a room that hands in together must share with saves.
        self._one_at_a_time = threading.Lock()

    def hand_in(self, attempt_id: str) -> None:
        """Close an attempt and grade it. Doing so again changes nothing."""
        attempts.close(attempt_id, time.time())
        self.grade(attempt_id)

    def hand_in_overdue(self) -> None:
        """Hand in each attempt whose time is up, and grade any that was closed but not graded."""
        attempts.close_overdue(time.time())
        faults = []
        for attempt in paced(attempts.ungraded()):
            try:
                self.grade(attempt.id)
            except Exception as fault:  # one paper that cannot be graded must not hold up the rest
                faults.append(fault)
        if faults:
            raise faults[0]

    def grade(self, attempt_id: str) -> None:
        """Store a closed attempt's grading, unless it has one."""
        with self._one_at_a_time:
            try:
                while attempt := _awaiting_grading(attempt_id):
                    self._try_to_grade(attempt)
            except Overloaded:
                log.debug("attempt %s waits for room in the queue", attempt_id)

    def _try_to_grade(self, attempt: Attempt) -> None:
        """Mark outside the write lock. Store nothing if a key was corrected meanwhile."""
        assignment = assignments.get(attempt.assignment_id)
        answers = [slot.for_marking(attempt) for slot in papers.slots_of(attempt)]
        rows = [marks.as_row(marks.first_mark(each, self._partial_credit)) for each in answers]
        pending = sum(row.status == "pending" for row in rows)
        grading_id, collections = new_id(), assignment.collections
        with db.atomic():
            is_current = assignments.revision(assignment.id) == assignment.revision
            if not is_current or not _awaiting_grading(attempt.id):
                return
            if pending:
                job = GradingJob(grading_id=grading_id)
                description = message("grading_task", count=pending)
                self._queue.submit(
                    task_types.GRADE, job, description, collections, task_id=grading_id
                )
            owner = f"attempt {attempt.id}"
            gradings.create(grading_id, assignment.exam_id, collections, owner, rows)
            attempts.set_grading(attempt.id, grading_id)


def _awaiting_grading(attempt_id: str) -> Attempt | None:
    attempt = attempts.find(attempt_id)
    is_waiting = attempt and attempt.handed_in_at is not None and attempt.grading_id is None
    return attempt if is_waiting else None
