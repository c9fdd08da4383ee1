"""The intent tree. All collections share it, so a caller limited to some may not touch it."""

from collections.abc import Sequence
from typing import Any

import yaml
from pydantic import BaseModel, Field, TypeAdapter

from ragq.errors import BadRequest, Fault, Invalid, fault_in
from ragq.inference.chat import Usage
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.collections import Collections
from ragq.pipelines.answer.trace import PartTrace, trace_of
from ragq.pipelines.answer.understand import Interpreter
from ragq.readers.text import decode
from ragq.shapes import Name
from ragq.store import intents
from ragq.store.chunks import Filter
from ragq.store.database import db
from ragq.store.intents import Kind, Node, Tree

__all__ = ["Intents", "Node", "NodeChange", "Tree", "Trial"]

_Trees = TypeAdapter(list[Tree])


class NodeChange(Node):
    intent_code: Name = ""
    name: Name = ""
    top_k: int | None = Field(None, ge=0, le=100)
    """0 goes back to the default, since a null leaves a field as it is."""


class Trial(BaseModel):
    """What the tree does with a question, for each of the questions in it."""

    parts: list[PartTrace]


class _Loader(yaml.BaseLoader):
    """Reads every scalar as text, so that the example `no` is not false.

    It refuses aliases, with which a small file can stand for a huge tree.
    """

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError(message("yaml_aliases_unsupported"))
        return super().compose_node(parent, index)


class Intents:
    def __init__(self, collections: Collections, interpreter: Interpreter) -> None:
        self._collections = collections
        self._interpreter = interpreter

    def trees(self, caller: Caller) -> list[Tree]:
        caller.require_all_collections()
        return intents.trees()

    def add(self, caller: Caller, node: Node) -> str:
        """Add a node, and give its id."""
        caller.require_all_collections()
        self._check(node, known_collections=())
        return intents.add(node)

    def change(self, caller: Caller, node_id: str, change: NodeChange) -> None:
        """Change the fields that are given."""
        caller.require_all_collections()
        given = {name: getattr(change, name) for name in change.model_fields_set}
        if change.top_k == 0:
            given["top_k"] = None
        with db.atomic():
            old = intents.get(node_id)
            new = old.model_copy(update=given)
            self._check(new, old.collections)
            intents.update(node_id, new)

    def delete(self, caller: Caller, node_id: str) -> None:
        caller.require_all_collections()
        intents.remove(node_id)

    def delete_several(self, caller: Caller, node_ids: Sequence[str]) -> None:
        """Delete whole subtrees, each of whose nodes is named."""
        caller.require_all_collections()
        intents.remove_exactly(node_ids)

    def try_question(self, caller: Caller, question: str) -> Trial:
        """Find a question's intents and evidence as chat would. Nothing is stored."""
        caller.require_all_collections()
        understood = self._interpreter.understand(question, Filter())
        return Trial(parts=trace_of(understood, [], Usage()).parts)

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
        trees = _Trees.validate_python(roots)
        if faults := [_no_tool(leaf) for leaf in intents.leaves(trees) if _lacks_tool(leaf)]:
            raise Invalid(*faults)
        return intents.replace(trees)

    def _check(self, node: Node, known_collections: Sequence[str]) -> None:
        """Refuse a node that could not work. One whose collection was deleted can still be changed."""
        # A domain or a category may only gather tools, but a topic must name its own.
        is_topic = node.level == intents.TOPIC_LEVEL
        faults = [_no_tool(node)] if is_topic and _lacks_tool(node) else []
        for name in node.collections:
            if name not in known_collections and not self._collections.exists(name):
                field = "collectionNames" if name in node.collection_names else "kbId"
                faults.append(fault_in(field, message("collection_missing", name=name)))
        if faults:
            raise Invalid(*faults)


def _lacks_tool(node: Node) -> bool:
    return node.kind == Kind.TOOL and not node.mcp_tool_id.strip()


def _no_tool(node: Node) -> Fault:
    return fault_in("mcpToolId", message("intent_needs_tool", code=node.intent_code))


def _as_plain_data(tree: Tree) -> dict[str, Any]:
    """Leave out defaults, and what the nesting already says."""
    data = tree.model_dump(
        mode="json", exclude_defaults=True, exclude={"id", "parent_code", "children"}
    )
    data["level"] = tree.level
    if tree.children:
        data["children"] = [_as_plain_data(child) for child in tree.children]
    return data
