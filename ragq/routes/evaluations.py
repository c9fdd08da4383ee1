"""Evaluation as a task."""

from pathlib import Path

import bottle
from pydantic import BaseModel, Field

from ragq.access import Role
from ragq.errors import NotFound, TooLarge
from ragq.pipelines.evaluation.job import EvaluationJob
from ragq.pipelines.evaluation.metrics import Figures, Scores
from ragq.pipelines.evaluation.records import RECORDS, REPORT, SCORES
from ragq.pipelines.evaluation.sets import Query, checked, load_set
from ragq.routes.base import Call, Started, Submission, download, route
from ragq.routes.forms import form_schema, read_upload
from ragq.routes.tasks import timestamp
from ragq.shapes import Names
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


def _start(call: Call, queries: list[Query], options: RunOptions) -> Started:
    if len(queries) > MAX_QUERIES:
        raise TooLarge(f"A run takes {MAX_QUERIES} queries at most. Split the set.")
    among = call.collections(options.collections)
    job = EvaluationJob(
        queries=queries,
        collections=None if among is None else list(among),
        limited=call.caller.collections is not None,
        **options.model_dump(include={"top_k", "answers", "judge"}),
    )
    task = call.submit("eval", f"评测 ({len(queries)} 条)", job, among, options.request_id)
    return Started(task_id=task.id, message=f"评测任务已启动，通过 GET /tasks/{task.id} 查询结果")


def _file(call: Call, run_id: str, name: str) -> Path:
    file = (
        evaluations.folder(
            call.services.settings, evaluations.get(run_id, call.caller.collections).id
        )
        / name
    )
    if not file.exists():
        raise NotFound(f"The run {run_id} has not finished. See GET /tasks/{run_id}.")
    return file


@route("POST /eval/runs", Role.EDITOR, 2001, "评测任务已启动")
def start_run(call: Call, body: RunRequest) -> Started:
    """Start measuring this server. The run's id is the task's."""
    return _start(call, checked(body.queries), body)


@route(
    "POST /eval/upload",
    Role.EDITOR,
    2001,
    "评测任务已启动",
    accepts=form_schema("file", "answers", "judge", "collections"),
)
def start_run_from_file(call: Call) -> Started:
    """The same, from a JSON Lines, CSV or XLSX file."""
    queries, fields = read_upload(call, load_set)
    return _start(call, queries, RunOptions.model_validate(fields))


@route("GET /eval/runs", Role.EDITOR)
def list_runs(call: Call) -> list[RunSummary]:
    """Newest first."""
    summaries = []
    for run in evaluations.listing(call.caller.collections):
        file = evaluations.folder(call.services.settings, run.id) / SCORES
        overall = Scores.model_validate_json(file.read_bytes()).overall if file.exists() else None
        summaries.append(
            RunSummary(run_id=run.id, created_at=timestamp(run.created_at), overall=overall)
        )
    return summaries


@route("GET /eval/runs/<run_id>", Role.EDITOR)
def get_scores(call: Call, run_id: str) -> Scores:
    """A finished run's scores."""
    return Scores.model_validate_json(_file(call, run_id, SCORES).read_bytes())


@route("GET /eval/runs/<run_id>/records", Role.EDITOR, produces=["application/jsonl"])
def get_records(call: Call, run_id: str) -> bottle.HTTPResponse:
    """Its records, which `ragq eval compare` reads."""
    return download(_file(call, run_id, RECORDS).read_bytes(), RECORDS, "application/jsonl")


@route("GET /eval/runs/<run_id>/report", Role.EDITOR, produces=["text/html"])
def get_report(call: Call, run_id: str) -> bottle.HTTPResponse:
    """Its report."""
    response = download(
        _file(call, run_id, REPORT).read_bytes(), REPORT, "text/html; charset=utf-8", "inline"
    )
    response.set_header(
        "Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    )
    return response


@route("DELETE /eval/runs/<run_id>", Role.EDITOR, 2004)
def delete_run(call: Call, run_id: str) -> None:
    """With the passages that its records quote."""
    evaluations.remove(call.services.settings, evaluations.get(run_id, call.caller.collections))
