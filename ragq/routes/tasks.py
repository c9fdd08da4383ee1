"""Tasks: list, poll, follow, cancel and retry."""

import bottle

from ragq.operations.access import Role
from ragq.operations.tasks import TaskList, TaskQuery, TaskStats, TaskView
from ragq.routing.call import Call
from ragq.routing.envelope import worded
from ragq.routing.route import route
from ragq.routing.streams import EVENT_STREAM, event, stream


@route("GET /tasks", Role.EDITOR)
def list_tasks(call: Call, query: TaskQuery) -> TaskList:
    """Tasks, newest first, without their results."""
    return call.app.tasks.listing(call.caller, query)


@route("GET /tasks/stats", Role.EDITOR)
def task_stats(call: Call) -> TaskStats:
    """How many tasks there are of each status and type."""
    return call.app.tasks.stats(call.caller)


@route("GET /tasks/<task_id>", Role.EDITOR)
def get_task(call: Call, task_id: str) -> TaskView:
    """One task, with its result or error once it has finished."""
    return call.app.tasks.get(call.caller, task_id)


@route("GET /tasks/<task_id>/progress", Role.EDITOR, produces=[EVENT_STREAM])
def follow_task(call: Call, task_id: str) -> bottle.HTTPResponse:
    """The task as an event at each change, ending with the finished one."""
    changes = call.app.tasks.follow(call.caller, task_id)
    return stream(call, (event(worded(call, task)) if task else None for task in changes))


@route("POST /tasks/<task_id>/cancel", Role.EDITOR, 2005, "task_cancelled")
def cancel_task(call: Call, task_id: str) -> TaskView:
    """Fail a task that has not finished. What it has done stays."""
    return call.app.tasks.cancel(call.caller, task_id)


@route("POST /tasks/<task_id>/retry", Role.EDITOR, 2005, "task_queued_again")
def retry_task(call: Call, task_id: str) -> TaskView:
    """Queue a failed task again, under the same id."""
    return call.app.tasks.retry(call.caller, task_id)
