"""The intent tree: its nodes, and the checks that keep it a tree."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from pydantic import Field, StringConstraints

from ragq.errors import BadRequest, Conflict, NotFound, TooLarge
from ragq.language import message
from ragq.shapes import Camel, Input, Name, Names, QuestionText
from ragq.store import facts
from ragq.store.database import db, new_id
from ragq.store.tables import Intent

MAX_EXAMPLES = 5000
MAX_DEPTH = 8
TOPIC_LEVEL = 2
Prose = Annotated[str, StringConstraints(max_length=4000)]


class Kind(IntEnum):
    KNOWLEDGE = 0
    SYSTEM = 1
    TOOL = 2


class Node(Input, Camel):
    intent_code: Name
    name: Name
    level: int = Field(TOPIC_LEVEL, ge=0, le=TOPIC_LEVEL)
    parent_code: str = ""
    kind: Kind = Kind.KNOWLEDGE
    kb_id: str = ""
    collection_names: Names = []
    description: Prose = ""
    examples: list[QuestionText] = []
    top_k: int | None = Field(None, ge=1, le=100)
    mcp_tool_id: str = ""
    prompt_template: Prose = ""
    enabled: bool = True

    @property
    def collections(self) -> list[str]:
        """The collections that the node names, in either of the protocol's two fields."""
        return [*self.collection_names, self.kb_id] if self.kb_id else self.collection_names


class Tree(Node):
    id: str = ""
    children: list["Tree"] = []


def version() -> str:
    """Give a string that changes whenever the tree does."""
    return facts.intent_version.get()


def nodes() -> dict[str, Node]:
    """Give every node, by its id."""
    rows = Intent.select().order_by(Intent.id)
    return {str(row.id): Node.model_validate(row.data) for row in rows}


def trees() -> list[Tree]:
    """Give the roots, each with all that is under it."""
    by_code = {node.intent_code: Tree(id=id_, **dict(node)) for id_, node in nodes().items()}
    for tree in by_code.values():
        if tree.parent_code:
            by_code[tree.parent_code].children.append(tree)
    return [tree for tree in by_code.values() if not tree.parent_code]


def leaves(among: Sequence[Tree] | None = None) -> list[Tree]:
    """List the enabled leaves. Disabling a node disables all that is under it."""
    found = []
    for tree in trees() if among is None else among:
        if tree.enabled:
            found += leaves(tree.children) if tree.children else [tree]
    return found


def get(node_id: str) -> Node:
    return _one_of(nodes(), node_id)


def _one_of(among: dict[str, Node], node_id: str) -> Node:
    if node := among.get(node_id):
        return node
    raise NotFound(message("intent_missing", node_id=node_id))


def add(node: Node) -> str:
    """Add a node, and give its id."""
    with db.atomic():
        _accept([*nodes().values(), node])
        return str(Intent.insert(**_columns(node)).execute())


def update(node_id: str, node: Node) -> None:
    """Replace a node. If its code changes, its children follow."""
    with db.atomic():
        old_code = get(node_id).intent_code
        changed = {node_id: node}
        for id_, child in nodes().items():
            if child.parent_code == old_code and id_ != node_id:
                changed[id_] = child.model_copy(update={"parent_code": node.intent_code})
        _accept(list((nodes() | changed).values()))
        for id_, each in changed.items():
            Intent.update(**_columns(each)).where(Intent.id == id_).execute()


def remove(node_id: str) -> None:
    """Remove a node and all that is under it."""
    with db.atomic():
        everything = list(nodes().values())
        removed = {get(node_id).intent_code}
        for _ in range(MAX_DEPTH):
            removed |= {node.intent_code for node in everything if node.parent_code in removed}
        _accept([node for node in everything if node.intent_code not in removed])
        Intent.delete().where(Intent.code.in_(list(removed))).execute()


def remove_exactly(node_ids: Sequence[str]) -> None:
    """Remove these nodes, or none if one is missing or has a child that is not among them."""
    with db.atomic():
        everything = nodes()
        removed = {_one_of(everything, node_id).intent_code for node_id in node_ids}
        kept = [node for node in everything.values() if node.intent_code not in removed]
        if orphan := next((node for node in kept if node.parent_code in removed), None):
            codes = {"code": orphan.parent_code, "child": orphan.intent_code}
            raise BadRequest(message("intent_child_left", **codes))
        _accept(kept)
        Intent.delete().where(Intent.code.in_(list(removed))).execute()


def replace(roots: list[Tree]) -> int:
    """Replace the whole tree, and give its number of nodes."""
    flat = _flatten(roots, parent_code="", depth=0)
    with db.atomic():
        _accept(flat)
        Intent.delete().execute()
        for node in flat:
            Intent.insert(**_columns(node)).execute()
    return len(flat)


def _flatten(among: list[Tree], parent_code: str, depth: int) -> list[Node]:
    """List nested nodes, giving each the parent and the level that its place implies."""
    flat = []
    for tree in among:
        fields = dict(tree) | {"parent_code": parent_code or tree.parent_code}
        if "level" not in tree.model_fields_set:
            fields["level"] = min(depth, TOPIC_LEVEL)
        flat.append(Node.model_validate(fields))
        flat += _flatten(tree.children, tree.intent_code, depth + 1)
    return flat


def _columns(node: Node) -> dict[str, object]:
    return {"code": node.intent_code, "data": node.model_dump(mode="json")}


def _accept(proposed: list[Node]) -> None:
    """Check that these nodes can be the whole tree, and note that the tree changes."""
    parents: dict[str, str] = {}
    for node in proposed:
        if node.intent_code in parents:
            raise Conflict(message("intent_code_taken", code=node.intent_code))
        parents[node.intent_code] = node.parent_code
    for code in parents:
        _check_ancestors(code, parents)
    if sum(1 + len(node.examples) for node in proposed) > MAX_EXAMPLES:
        raise TooLarge(message("intent_tree_too_large", most=MAX_EXAMPLES))
    facts.intent_version.set(new_id())


def _check_ancestors(code: str, parents: dict[str, str]) -> None:
    ancestor = parents[code]
    for _ in range(MAX_DEPTH):
        if ancestor and ancestor not in parents:
            raise BadRequest(message("intent_parent_missing", code=ancestor))
        ancestor = parents.get(ancestor, "")
    if ancestor:
        raise BadRequest(message("intent_too_deep", code=code, most=MAX_DEPTH))
