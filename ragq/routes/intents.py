"""The intent tree. It is shared by all collections, so a key limited to some may not touch it."""

from typing import Any

import bottle
import yaml
from pydantic import TypeAdapter

from ragq.access import Role
from ragq.errors import BadRequest
from ragq.readers.text import decode
from ragq.routes.base import Call, download, route
from ragq.shapes import Name
from ragq.store import intents
from ragq.store.intents import Node, Tree

YAML = "application/yaml"
_Trees = TypeAdapter(list[Tree])


class NodeChange(Node):
    intent_code: Name = ""
    name: Name = ""


class _Loader(yaml.BaseLoader):
    """Every scalar stays text, so the example `no` is not false; and no aliases, which can explode."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError("aliases (*name) are not supported")
        return super().compose_node(parent, index)


@route("GET /intent-tree/trees", Role.EDITOR)
def list_trees(call: Call) -> list[Tree]:
    """The roots, each with its `children`."""
    call.caller.require_all_collections()
    return intents.trees()


@route("POST /intent-tree", Role.EDITOR, 2001)
def add_intent(call: Call, body: Node) -> str:
    """Add a node. Returns its id."""
    call.caller.require_all_collections()
    return intents.add(body)


@route("GET /intent-tree/export", Role.EDITOR, produces=[YAML])
def export_tree(call: Call) -> bottle.HTTPResponse:
    """The whole tree as YAML."""

    def plain(tree: Tree) -> dict[str, Any]:
        own = tree.model_dump(
            mode="json", exclude_defaults=True, exclude={"id", "parent_code", "children"}
        )
        children = {"children": list(map(plain, tree.children))} if tree.children else {}
        return own | {"level": tree.level} | children

    text = yaml.safe_dump(list(map(plain, list_trees(call))), allow_unicode=True, sort_keys=False)
    return download(text.encode(), "intents.yaml", YAML)


@route("POST /intent-tree/import", Role.EDITOR, 2005, accepts={YAML: {"type": "string"}})
def import_tree(call: Call) -> int:
    """Replace the whole tree from YAML. Returns the number of nodes."""
    call.caller.require_all_collections()
    try:
        roots = yaml.load(decode(call.body()), _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise BadRequest(f"That is not usable YAML: {error}") from error
    return intents.replace(_Trees.validate_python(roots))


@route("PUT /intent-tree/<node_id>", Role.EDITOR, 2005)
def update_intent(call: Call, body: NodeChange, node_id: str) -> None:
    """Change the fields that are given."""
    call.caller.require_all_collections()
    changes = {name: getattr(body, name) for name in body.model_fields_set}
    intents.update(node_id, intents.get(node_id).model_copy(update=changes))


@route("DELETE /intent-tree/<node_id>", Role.EDITOR, 2004)
def delete_intent(call: Call, node_id: str) -> None:
    """Remove a node and all that is under it."""
    call.caller.require_all_collections()
    intents.remove(node_id)
