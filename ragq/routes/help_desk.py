"""The help desk: unanswered questions, and the answers that trainers write."""

from ragq.operations.access import Role
from ragq.operations.help_desk import Answer, GroupList, SavedAnswer, UnansweredQuery
from ragq.routing.call import Call
from ragq.routing.route import route


@route("GET /unanswered", Role.EDITOR)
def list_unanswered(call: Call, query: UnansweredQuery) -> GroupList:
    """Questions that were refused or voted down, grouped by meaning, most asked first."""
    return call.app.help_desk.listing(call.caller, query)


@route("DELETE /unanswered/<group_id>", Role.EDITOR, 2004, "group_dismissed")
def dismiss_group(call: Call, group_id: str) -> None:
    """Take a group that needs no answer off the list."""
    call.app.help_desk.dismiss(call.caller, group_id)


@route("POST /answers", Role.EDITOR, 2001, "answer_saved")
def write_answer(call: Call, body: Answer) -> SavedAnswer:
    """Save an answer as a document of a collection. The question's group leaves the list."""
    return call.app.help_desk.answer(call.caller, body, call.request_key(body))
