"""Every type of task: its input, its result, the pipeline that does it, and where it queues."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel

from ragq.pipelines.answer.job import SummaryJob, SummaryResult
from ragq.pipelines.evaluation.job import EvaluationJob, EvaluationResult
from ragq.pipelines.exam.job import ExamJob, ExamResult
from ragq.pipelines.grading.job import GradingJob, GradingResult, RemarkJob, RemarkResult
from ragq.pipelines.ingest.job import IngestJob, IngestResult
from ragq.pipelines.progress import Pipeline

Job = TypeVar("Job", bound=BaseModel)
Result = TypeVar("Result", bound=BaseModel)

Lane = Literal["ingest", "bulk", "quick", "model"]
"""A lane runs one job at a time."""

SLOW_LANE_OF: dict[Lane, Lane] = {"ingest": "bulk", "quick": "model"}
"""A job that proves slow in a quick lane moves to its slow one."""

LANES_OF_WORKER: dict[str, tuple[Lane, ...]] = {
    "indexer": ("ingest", "bulk"),
    "examiner": ("quick", "model"),
}


class Priority(IntEnum):
    LOW = 0
    NORMAL = 1
    HIGH = 2


class Pipelines(Protocol):
    """Where a worker finds the pipelines. Each is built when a job first needs it."""

    @property
    def ingest(self) -> Pipeline[IngestJob, IngestResult]: ...

    @property
    def exam_writing(self) -> Pipeline[ExamJob, ExamResult]: ...

    @property
    def grading(self) -> Pipeline[GradingJob, GradingResult]: ...

    @property
    def remarking(self) -> Pipeline[RemarkJob, RemarkResult]: ...

    @property
    def evaluation(self) -> Pipeline[EvaluationJob, EvaluationResult]: ...

    @property
    def summarising(self) -> Pipeline[SummaryJob, SummaryResult]: ...


@dataclass(frozen=True)
class TaskType(Generic[Job, Result]):
    """The queue makes a Huey task of each of these, whose message carries the job."""

    name: str
    job: type[Job]
    pipeline: Callable[[Pipelines], Pipeline[Job, Result]]
    lane: Lane
    priority: Priority
    finished: str
    """The key of the message that a completed task shows."""
    already_running: str | None = None
    """For a type that runs one at a time, the key of the message that refuses a second."""

    def __post_init__(self) -> None:
        BY_NAME[self.name] = self


BY_NAME: dict[str, TaskType[Any, Any]] = {}

UPLOAD = TaskType[IngestJob, IngestResult](
    name="upload",
    job=IngestJob,
    pipeline=lambda pipelines: pipelines.ingest,
    lane="ingest",
    priority=Priority.HIGH,
    finished="upload_finished",
)

BATCH_UPLOAD = TaskType[IngestJob, IngestResult](
    name="batch_upload",
    job=IngestJob,
    pipeline=lambda pipelines: pipelines.ingest,
    lane="ingest",
    priority=Priority.NORMAL,
    finished="upload_finished",
)

WATCH = TaskType[IngestJob, IngestResult](
    name="watch",
    job=IngestJob,
    pipeline=lambda pipelines: pipelines.ingest,
    lane="ingest",
    priority=Priority.NORMAL,
    finished="sync_finished",
)

SYNC = TaskType[IngestJob, IngestResult](
    name="sync",
    job=IngestJob,
    pipeline=lambda pipelines: pipelines.ingest,
    lane="bulk",
    priority=Priority.LOW,
    finished="sync_finished",
    already_running="sync_already_running",
)

REINDEX = TaskType[IngestJob, IngestResult](
    name="reindex",
    job=IngestJob,
    pipeline=lambda pipelines: pipelines.ingest,
    lane="bulk",
    priority=Priority.LOW,
    finished="reindex_finished",
    already_running="reindex_already_running",
)

GRADE = TaskType[GradingJob, GradingResult](
    name="exam_grade",
    job=GradingJob,
    pipeline=lambda pipelines: pipelines.grading,
    lane="quick",
    priority=Priority.HIGH,
    finished="grading_finished",
)

REMARK = TaskType[RemarkJob, RemarkResult](
    name="exam_remark",
    job=RemarkJob,
    pipeline=lambda pipelines: pipelines.remarking,
    lane="quick",
    priority=Priority.NORMAL,
    finished="grading_finished",
)

WRITE_EXAM = TaskType[ExamJob, ExamResult](
    name="exam_generate",
    job=ExamJob,
    pipeline=lambda pipelines: pipelines.exam_writing,
    lane="model",
    priority=Priority.NORMAL,
    finished="exam_finished",
)

EVALUATE = TaskType[EvaluationJob, EvaluationResult](
    name="eval",
    job=EvaluationJob,
    pipeline=lambda pipelines: pipelines.evaluation,
    lane="model",
    priority=Priority.LOW,
    finished="evaluation_finished",
)

SUMMARISE = TaskType[SummaryJob, SummaryResult](
    name="summary",
    job=SummaryJob,
    pipeline=lambda pipelines: pipelines.summarising,
    lane="model",
    priority=Priority.NORMAL,
    finished="summary_finished",
)
