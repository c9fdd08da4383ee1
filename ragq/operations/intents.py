"""The intent tree. All collections share it, so a caller limited to some may not touch it."""

from typing import Any

import yaml
from pydantic import TypeAdapter

from ragq.errors import BadRequest
from ragq.language import message
from ragq.operations.access import Caller
from ragq.readers.text import decode
from ragq.shapes import Name
from ragq.store import intents
from ragq.store.database import db
from ragq.store.intents import Node, Tree

__all__ = ["Intents", "Node", "NodeChange", "Tree"]

_Trees = TypeAdapter(list[Tree])


class NodeChange(Node):
    intent_code: Name = ""
    name: Name = ""


class _Loader(yaml.BaseLoader):
    """Reads every scalar as text, so that the example `no` is not false.

    It refuses aliases, with which a small file can stand for a huge tree.
    """

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError(message("yaml_aliases_unsupported"))
        return super().compose_node(parent, index)


class Intents:
    def trees(self, caller: Caller) -> list[Tree]:
        caller.require_all_collections()
        return intents.trees()

    def add(self, caller: Caller, node: Node) -> str:
        """Add a node, and give its id."""
        caller.require_all_collections()
        return intents.add(node)

    def change(self, caller: Caller, node_id: str, change: NodeChange) -> None:
        """Change the fields that are given."""
        caller.require_all_collections()
        given = {name: getattr(change, name) for name in change.model_fields_set}
        with db.atomic():
            intents.update(node_id, intents.get(node_id).model_copy(update=given))

    def delete(self, caller: Caller, node_id: str) -> None:
        caller.require_all_collections()
        intents.remove(node_id)

    def export_yaml(self, caller: Caller) -> str:
        roots = [_as_plain_data(tree) for tree in self.trees(caller)]
        return str(yaml.safe_dump(roots, allow_unicode=True, sort_keys=False))

    def import_yaml(self, caller: Caller, content: bytes) -> int:
        """Replace the whole tree, and give its number of nodes."""
        caller.require_all_collections()
        try:
            roots = yaml.load(decode(content), _Loader)
        except (yaml.YAMLError, RecursionError) as error:
            raise BadRequest(message("yaml_unusable", reason=str(error))) from error
        return intents.replace(_Trees.validate_python(roots))


def _as_plain_data(tree: Tree) -> dict[str, Any]:
    """Leave out defaults, and what the nesting already says."""
    data = tree.model_dump(
        mode="json", exclude_defaults=True, exclude={"id", "parent_code", "children"}
    )
    data["level"] = tree.level
    if tree.children:
        data["children"] = [_as_plain_data(child) for child in tree.children]
    return data
