"""The intent tree."""

import bottle
from pydantic import Field

from ragq.operations.access import Role
from ragq.operations.intents import Node, NodeChange, Tree, Trial
from ragq.routing.call import Call
from ragq.routing.replies import YAML, attachment
from ragq.routing.route import route
from ragq.shapes import ExportedFile, Input, QuestionText


class NodeIds(Input):
    ids: list[str] = Field(min_length=1)


class TrialQuestion(Input):
    question: QuestionText


@route("GET /intent-tree/trees", Role.EDITOR)
def list_trees(call: Call) -> list[Tree]:
    """The roots, each with its `children`."""
    return call.app.intents.trees(call.caller)


@route("POST /intent-tree", Role.EDITOR, 2001)
def add_intent(call: Call, body: Node) -> str:
    """Add a node. Returns its id."""
    return call.app.intents.add(call.caller, body)


@route("GET /intent-tree/export", Role.EDITOR, produces=[YAML])
def export_tree(call: Call) -> bottle.HTTPResponse:
    """The whole tree as YAML."""
    text = call.app.intents.export_yaml(call.caller)
    return attachment(ExportedFile("intents.yaml", text.encode()))


@route("POST /intent-tree/import", Role.EDITOR, 2005, accepts={YAML: {"type": "string"}})
def import_tree(call: Call) -> int:
    """Replace the whole tree from YAML. Returns the number of nodes."""
    return call.app.intents.import_yaml(call.caller, call.body())


@route("POST /intent-tree/try", Role.EDITOR)
def try_question(call: Call, body: TrialQuestion) -> Trial:
    """The intent that each part of a question gets, and the chunks that it finds."""
    return call.app.intents.try_question(call.caller, body.question)


@route("POST /intent-tree/batch/delete", Role.EDITOR, 2004)
def delete_intents(call: Call, body: NodeIds) -> None:
    """Remove several nodes. All that is under them must be named too."""
    call.app.intents.delete_several(call.caller, body.ids)


@route("PUT /intent-tree/<node_id>", Role.EDITOR, 2005)
def update_intent(call: Call, body: NodeChange, node_id: str) -> None:
    """Change the fields that are given."""
    call.app.intents.change(call.caller, node_id, body)


@route("DELETE /intent-tree/<node_id>", Role.EDITOR, 2004)
def delete_intent(call: Call, node_id: str) -> None:
    """Remove a node and all that is under it."""
    call.app.intents.delete(call.caller, node_id)
