"""Evaluation runs of this server: starting them as tasks, and reading what they found."""

from contextlib import suppress

from pydantic import BaseModel, Field

from ragq import task_types
from ragq.config import Settings
from ragq.errors import Conflict, NotFound, TooLarge
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.operations.data_files import read_data_file
from ragq.operations.uploads import IncomingFile
from ragq.pipelines.evaluation.job import EvaluationJob
from ragq.pipelines.evaluation.metrics import Figures, Scores
from ragq.pipelines.evaluation.records import RECORDS, REPORT, SCORES
from ragq.pipelines.evaluation.sets import Query, checked, load_set
from ragq.queue import Queue, RequestKey
from ragq.readers.blocks import Limits
from ragq.shapes import ExportedFile, Names, Submission, timestamp
from ragq.store import evaluations

MAX_QUERIES = 20_000


class RunOptions(Submission):
    collections: Names | None = None
    top_k: int | None = Field(None, ge=1, le=200)
    answers: bool = True
    judge: bool = False


class RunRequest(RunOptions):
    queries: list[Query] = Field(min_length=1)


class RunSummary(BaseModel):
    run_id: str
    created_at: str
    overall: Figures | None
    """Null until the run has finished."""


class Evaluations:
    def __init__(
        self, collections: Collections, queue: Queue, limits: Limits, settings: Settings
    ) -> None:
        self._collections = collections
        self._queue = queue
        self._limits = limits
        self._settings = settings

    def start(
        self, caller: Caller, queries: list[Query], options: RunOptions, request: RequestKey | None
    ) -> str:
        """Start a run. Gives the task's id, which is also the run's."""
        if len(queries) > MAX_QUERIES:
            raise TooLarge(message("too_many_queries", most=MAX_QUERIES))
        among = self._collections.covered(caller, options.collections)
        job = EvaluationJob(
            queries=checked(queries),
            collections=None if among is None else list(among),
            limited=caller.is_limited,
            top_k=options.top_k,
            answers=options.answers,
            judge=options.judge,
        )
        description = message("evaluation_task", count=len(queries))
        return self._queue.submit(task_types.EVALUATE, job, description, among, request).id

    def start_from_file(
        self, caller: Caller, file: IncomingFile, options: RunOptions, request: RequestKey | None
    ) -> str:
        return self.start(caller, read_data_file(file, load_set, self._limits), options, request)

    def listing(self, caller: Caller) -> list[RunSummary]:
        summaries = []
        for run in evaluations.listing(caller.collections):
            overall = None
            with suppress(NotFound):
                overall = self.scores(caller, run.id).overall
            created_at = timestamp(run.created_at)
            summaries.append(RunSummary(run_id=run.id, created_at=created_at, overall=overall))
        return summaries

    def scores(self, caller: Caller, run_id: str) -> Scores:
        return Scores.model_validate_json(self._file(caller, run_id, SCORES).content)

    def records(self, caller: Caller, run_id: str) -> ExportedFile:
        return self._file(caller, run_id, RECORDS)

    def report(self, caller: Caller, run_id: str) -> ExportedFile:
        return self._file(caller, run_id, REPORT)

    def delete(self, caller: Caller, run_id: str) -> None:
        run = evaluations.get(run_id, caller.collections)
        with suppress(Conflict):  # a task that went on would bring its run back
            self._queue.cancel(run_id)
        evaluations.remove(self._settings, run)

    def _file(self, caller: Caller, run_id: str, name: str) -> ExportedFile:
        run = evaluations.get(run_id, caller.collections)
        file = evaluations.folder(self._settings, run.id) / name
        if not file.exists():
            raise NotFound(message("run_unfinished", run_id=run_id))
        return ExportedFile(name, file.read_bytes())
