"""Evaluation as a task."""

import bottle

from ragq.language import message
from ragq.operations.access import Role
from ragq.operations.evaluations import RunOptions, RunRequest, RunSummary
from ragq.pipelines.evaluation.metrics import Scores
from ragq.routing.call import Call
from ragq.routing.forms import form_schema, read_form
from ragq.routing.replies import JSON_LINES, Started, attachment, download
from ragq.routing.route import route

_SET_FORM = form_schema("file", "answers", "judge", "collections", "top_k", "request_id")
_REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'"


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
def list_runs(call: Call) -> list[RunSummary]:
    """Runs, newest first."""
    return call.app.evaluations.listing(call.caller)


@route("GET /eval/runs/<run_id>", Role.EDITOR)
def get_scores(call: Call, run_id: str) -> Scores:
    """A finished run's scores."""
    return call.app.evaluations.scores(call.caller, run_id)


@route("GET /eval/runs/<run_id>/records", Role.EDITOR, produces=[JSON_LINES])
def get_records(call: Call, run_id: str) -> bottle.HTTPResponse:
    """A finished run's records, which `ragq eval compare` reads."""
    return attachment(call.app.evaluations.records(call.caller, run_id))


@route("GET /eval/runs/<run_id>/report", Role.EDITOR, produces=["text/html"])
def get_report(call: Call, run_id: str) -> bottle.HTTPResponse:
    """A finished run's report."""
    report = call.app.evaluations.report(call.caller, run_id)
    response = download(report.content, report.name, "text/html; charset=utf-8", "inline")
    response.set_header("Content-Security-Policy", _REPORT_POLICY)
    return response


@route("DELETE /eval/runs/<run_id>", Role.EDITOR, 2004)
def delete_run(call: Call, run_id: str) -> None:
    """Delete a run, with the passages that its records quote."""
    call.app.evaluations.delete(call.caller, run_id)


def _started(task_id: str) -> Started:
    return Started(task_id=task_id, message=message("follow_evaluation", task_id=task_id))
