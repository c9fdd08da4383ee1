"""Evaluation as a task."""

import bottle

from ragq.language import message
from ragq.operations.access import Role
from ragq.operations.evaluations import (
    QueryFilter,
    QueryList,
    QueryTrace,
    RunOptions,
    RunRequest,
    RunScores,
    RunSummary,
)
from ragq.pipelines.evaluation.compare import Comparison
from ragq.routing.call import Call
from ragq.routing.envelope import language_of_request
from ragq.routing.forms import form_schema, read_form
from ragq.routing.replies import JSON_LINES, Started, attachment, download
from ragq.routing.route import route
from ragq.shapes import Input, Name, Page

_SET_FORM = form_schema("file", "name", "answers", "judge", "collections", "top_k", "request_id")
_REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'"


class WhichQuery(Input):
    query_id: Name


@route("POST /eval/runs", Role.EDITOR, 2001, "evaluation_started")
def start_run(call: Call, body: RunRequest) -> Started:
    """Start measuring this server. The run's id is the task's."""
    return _started(
        call.app.evaluations.start(call.caller, body.queries, body, call.request_key(body))
    )


@route("POST /eval/upload", Role.EDITOR, 2001, "evaluation_started", accepts=_SET_FORM)
def start_run_from_file(call: Call) -> Started:
    """The same, from a JSON Lines, CSV or XLSX file."""
    with read_form(call) as form:
        options = RunOptions.model_validate(form.fields)
        request = call.request_key(options, form.files)
        return _started(
            call.app.evaluations.start_from_file(call.caller, form.files[0], options, request)
        )


@route("GET /eval/runs", Role.EDITOR)
def list_runs(call: Call, query: Page) -> list[RunSummary]:
    """Runs, newest first. `total` is beside `data`."""
    found = call.app.evaluations.listing(call.caller, query)
    call.beside_data["total"] = found.total
    return found.runs


@route("GET /eval/runs/<run_id>", Role.EDITOR)
def get_scores(call: Call, run_id: str) -> RunScores:
    """A finished run's scores."""
    return call.app.evaluations.scores(call.caller, run_id)


@route("GET /eval/runs/<run_id>/queries", Role.EDITOR)
def list_run_queries(call: Call, query: QueryFilter, run_id: str) -> QueryList:
    """A finished run's queries, each with what went wrong."""
    return call.app.evaluations.queries(call.caller, run_id, query)


@route("GET /eval/runs/<run_id>/trace", Role.EDITOR)
def get_query_trace(call: Call, query: WhichQuery, run_id: str) -> QueryTrace:
    """What was expected, found and answered for one query."""
    return call.app.evaluations.trace(call.caller, run_id, query.query_id)


@route("GET /eval/runs/<run_id>/compare/<before_id>", Role.EDITOR)
def compare_runs(call: Call, run_id: str, before_id: str) -> Comparison:
    """How a run differs from an earlier one, and the queries that got worse."""
    return call.app.evaluations.compare(call.caller, before_id, run_id)


@route("GET /eval/runs/<run_id>/records", Role.EDITOR, produces=[JSON_LINES])
def get_records(call: Call, run_id: str) -> bottle.HTTPResponse:
    """A finished run's records, which `ragq eval compare` reads."""
    return attachment(call.app.evaluations.records(call.caller, run_id))


@route("GET /eval/runs/<run_id>/report", Role.EDITOR, produces=["text/html"])
def get_report(call: Call, run_id: str) -> bottle.HTTPResponse:
    """A finished run's report."""
    report = call.app.evaluations.report(call.caller, run_id, language_of_request(call.environ))
    response = download(report.content, report.name, "text/html; charset=utf-8", "inline")
    response.set_header("Content-Security-Policy", _REPORT_POLICY)
    return response


@route("DELETE /eval/runs/<run_id>", Role.EDITOR, 2004)
def delete_run(call: Call, run_id: str) -> None:
    """Delete a run, with the passages that its records quote."""
    call.app.evaluations.delete(call.caller, run_id)


def _started(task_id: str) -> Started:
    return Started(task_id=task_id, message=message("follow_evaluation", task_id=task_id))
