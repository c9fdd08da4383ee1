"""Sitting an exam."""

from ragq.operations.access import Role
from ragq.operations.gradings import NewScore
from ragq.operations.sitting.attempts import AttemptView, GivenAnswers, LastAnswers, Saved
from ragq.pipelines.grading.records import Result
from ragq.routing.call import Call
from ragq.routing.route import route


@route("POST /assignments/<assignment_id>/attempts", Role.READER)
def start_attempt(call: Call, assignment_id: str) -> AttemptView:
    """Start an attempt, or get the caller's open one with its saved answers."""
    return call.app.attempts.start(call.caller, assignment_id)


@route("PUT /attempts/<attempt_id>/answers", Role.READER, 2005)
def save_answers(call: Call, body: GivenAnswers, attempt_id: str) -> Saved:
    """Save answers, with option keys as the attempt showed them. They are merged with those saved."""
    return call.app.attempts.save(call.caller, attempt_id, body)


@route("POST /attempts/<attempt_id>/hand-in", Role.READER)
def hand_in(call: Call, body: LastAnswers, attempt_id: str) -> AttemptView:
    """Hand in what is saved, and any `answers` sent here. Handing in twice is handing in once."""
    return call.app.attempts.hand_in(call.caller, attempt_id, body)


@route("GET /attempts/<attempt_id>", Role.READER)
def get_attempt(call: Call, attempt_id: str) -> AttemptView:
    """One's own attempt, with keys as `show_keys` allows. Its assignment's editors see any."""
    return call.app.attempts.get(call.caller, attempt_id)


@route("PUT /attempts/<attempt_id>/marks/<question_id>", Role.EDITOR, 2005)
def set_mark(call: Call, body: NewScore, attempt_id: str, question_id: str) -> Result:
    """Set the mark of one answer. Later answers to that question are marked in its light."""
    return call.app.review.set_mark(call.caller, attempt_id, question_id, body)


@route("DELETE /attempts/<attempt_id>", Role.EDITOR, 2004)
def delete_attempt(call: Call, attempt_id: str) -> None:
    """Delete an attempt and its marks, so that its person can sit again."""
    call.app.attempts.delete(call.caller, attempt_id)
