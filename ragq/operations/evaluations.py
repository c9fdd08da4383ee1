"""Evaluation runs of this server: starting them as tasks, and reading what they found."""

from contextlib import suppress
from pathlib import Path
from typing import cast

from pydantic import BaseModel, Field

from ragq import task_types
from ragq.config import Settings
from ragq.errors import Conflict, NotFound, TooLarge
from ragq.language import message
from ragq.language.translatable import Translatable
from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.operations.data_files import read_data_file
from ragq.operations.tasks import Status
from ragq.operations.uploads import IncomingFile
from ragq.pipelines.evaluation import report
from ragq.pipelines.evaluation.compare import Comparison, compare
from ragq.pipelines.evaluation.documents import KnownDocuments
from ragq.pipelines.evaluation.job import EvaluationJob
from ragq.pipelines.evaluation.measures import Measure, described, faults_of
from ragq.pipelines.evaluation.metrics import Figures, Scores, figures_of
from ragq.pipelines.evaluation.records import RECORDS, REPORT, SCORES, Record, read_records
from ragq.pipelines.evaluation.sets import Query, checked, is_sheet, load_set
from ragq.pipelines.evaluation.targets import file_names
from ragq.queue import Queue, RequestKey
from ragq.readers.blocks import Limits
from ragq.shapes import ExportedFile, Names, Page, Submission, timestamp
from ragq.store import evaluations, tasks
from ragq.store.database import db
from ragq.store.tables import Evaluation

MAX_QUERIES = 20_000


class RunOptions(Submission):
    name: str = Field("", max_length=255)
    """What the run is listed as. For an uploaded set, the default is the file's name."""
    collections: Names | None = None
    top_k: int | None = Field(None, ge=1, le=200)
    answers: bool = True
    judge: bool = False


class RunRequest(RunOptions):
    queries: list[Query] = Field(min_length=1)


class RunSummary(BaseModel):
    run_id: str
    name: str
    collections: list[str] | None
    created_at: str
    status: Status
    progress: float
    overall: Figures | None
    """Null until the run has finished."""


class RunList(BaseModel):
    runs: list[RunSummary]
    total: int


class RunScores(Scores):
    name: str
    created_at: str
    measures: list[Measure]
    """The overall figures, with their names."""


class QueryFilter(Page):
    faulty: bool = False
    """Whether to list only the queries with which something went wrong."""


class QueryOutcome(BaseModel):
    query_id: str
    query: str
    faults: list[Translatable]


class QueryList(BaseModel):
    queries: list[QueryOutcome]
    total: int


class QueryTrace(Record):
    """All that a run kept of one query."""

    faults: list[Translatable]
    measures: list[Measure]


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
        with db.atomic():
            task = self._queue.submit(task_types.EVALUATE, job, description, among, request)
            evaluations.add(task.id, job.collections, options.name)
        return task.id

    def start_from_file(
        self, caller: Caller, file: IncomingFile, options: RunOptions, request: RequestKey | None
    ) -> str:
        """Start a run of an uploaded set. A sheet is typed by hand, so its documents must exist."""
        among = self._collections.covered(caller, options.collections)
        queries = read_data_file(file, load_set, self._limits)
        if is_sheet(file.name):
            KnownDocuments(file_names(among)).require(queries)
        named = options.model_copy(update={"name": options.name or file.name[-255:]})
        return self.start(caller, queries, named, request)

    def listing(self, caller: Caller, page: Page) -> RunList:
        runs, total = evaluations.listing(caller.collections, page.limit, page.offset)
        return RunList(runs=[self._summary(run) for run in runs], total=total)

    def scores(self, caller: Caller, run_id: str) -> RunScores:
        run = evaluations.get(run_id, caller.collections)
        scores = self._scores(run)
        return RunScores(
            **dict(scores),
            name=run.name,
            created_at=timestamp(run.created_at),
            measures=described(scores.overall),
        )

    def queries(self, caller: Caller, run_id: str, wanted: QueryFilter) -> QueryList:
        """List a page of a run's queries, in the order of its set."""
        outcomes = [
            QueryOutcome(query_id=each.query_id, query=each.query, faults=faults_of(each))
            for each in self._records(caller, run_id).values()
        ]
        matching = [each for each in outcomes if each.faults or not wanted.faulty]
        return QueryList(queries=matching[wanted.span], total=len(matching))

    def trace(self, caller: Caller, run_id: str, query_id: str) -> QueryTrace:
        record = self._records(caller, run_id).get(query_id)
        if record is None:
            raise NotFound(message("run_query_missing", query_id=query_id))
        measures = described(figures_of(record))
        return QueryTrace(**dict(record), faults=faults_of(record), measures=measures)

    def compare(self, caller: Caller, before_id: str, after_id: str) -> Comparison:
        return compare(self._records(caller, before_id), self._records(caller, after_id))

    def records(self, caller: Caller, run_id: str) -> ExportedFile:
        folder = self._finished_folder(evaluations.get(run_id, caller.collections))
        return ExportedFile(RECORDS, (folder / RECORDS).read_bytes())

    def report(self, caller: Caller, run_id: str, language: str | None) -> ExportedFile:
        """Write a run's report in the language with this code, or else in that of its queries."""
        records = list(self._records(caller, run_id).values())
        page = report.render(self.scores(caller, run_id), records, language)
        return ExportedFile(REPORT, page.encode())

    def delete(self, caller: Caller, run_id: str) -> None:
        run = evaluations.get(run_id, caller.collections)
        with suppress(Conflict):  # a task that went on would bring its run back
            self._queue.cancel(run_id)
        evaluations.remove(self._settings, run)

    def _summary(self, run: Evaluation) -> RunSummary:
        """A run with no scores is as its task is, and has failed if that has expired."""
        summary = RunSummary(
            run_id=run.id,
            name=run.name,
            collections=run.collections,
            created_at=timestamp(run.created_at),
            status="failed",
            progress=0,
            overall=None,
        )
        with suppress(NotFound):
            task = tasks.get(run.id)
            summary.status, summary.progress = cast(Status, task.status), task.progress
        with suppress(NotFound):
            summary.overall = self._scores(run).overall
            summary.status, summary.progress = "completed", 100
        return summary

    def _scores(self, run: Evaluation) -> Scores:
        return Scores.model_validate_json((self._finished_folder(run) / SCORES).read_bytes())

    def _records(self, caller: Caller, run_id: str) -> dict[str, Record]:
        return read_records(self._finished_folder(evaluations.get(run_id, caller.collections)))

    def _finished_folder(self, run: Evaluation) -> Path:
        folder = evaluations.folder(self._settings, run.id)
        if not (folder / SCORES).exists():
            raise NotFound(message("run_unfinished", run_id=run.id))
        return folder
