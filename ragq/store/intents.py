"""The intent tree."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from pydantic import Field, StringConstraints

from ragq.errors import BadRequest, Conflict, NotFound, TooLarge
from ragq.shapes import Camel, Input, Name, Names, QuestionText
from ragq.store import facts
from ragq.store.database import db, new_id
from ragq.store.tables import Intent

MAX_EXAMPLES = 5000
MAX_DEPTH = 8
Prose = Annotated[str, StringConstraints(max_length=4000)]


class Kind(IntEnum):
    KNOWLEDGE = 0
    SYSTEM = 1
    TOOL = 2


class Node(Input, Camel):
    intent_code: Name
    name: Name
    level: int = Field(2, ge=0, le=2)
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
        return [*self.collection_names, *filter(None, [self.kb_id])]


class Tree(Node):
    id: str = ""
    children: list["Tree"] = []


def version() -> str:
    return facts.intent_version.get()


def nodes() -> dict[str, Node]:
    return {
        str(row.id): Node.model_validate(row.data) for row in Intent.select().order_by(Intent.id)
    }


def trees() -> list[Tree]:
    made = {node.intent_code: Tree(id=id_, **dict(node)) for id_, node in nodes().items()}
    for tree in made.values():
        if tree.parent_code:
            made[tree.parent_code].children.append(tree)
    return [tree for tree in made.values() if not tree.parent_code]


def leaves(among: Sequence[Tree] | None = None) -> list[Tree]:
    """Disabling a node disables all that is under it."""
    enabled = [tree for tree in (trees() if among is None else among) if tree.enabled]
    return [
        leaf for tree in enabled for leaf in (leaves(tree.children) if tree.children else [tree])
    ]


def get(node_id: str) -> Node:
    if node := nodes().get(node_id):
        return node
    raise NotFound(f"There is no intent {node_id}. See GET /intent-tree/trees.")


def add(node: Node) -> str:
    with db.atomic():
        _check([*nodes().values(), node])
        return str(Intent.insert(**_columns(node)).execute())


def update(node_id: str, node: Node) -> None:
    with db.atomic():
        code, changed = get(node_id).intent_code, {node_id: node}
        for id_, child in nodes().items():
            if child.parent_code == code and id_ != node_id:
                changed[id_] = child.model_copy(update={"parent_code": node.intent_code})
        _check(list((nodes() | changed).values()))
        for id_, each in changed.items():
            Intent.update(**_columns(each)).where(Intent.id == id_).execute()


def remove(node_id: str) -> None:
    """With all that is under it."""
    with db.atomic():
        doomed, everything = {get(node_id).intent_code}, list(nodes().values())
        for _ in range(MAX_DEPTH):
            doomed |= {node.intent_code for node in everything if node.parent_code in doomed}
        _check([node for node in everything if node.intent_code not in doomed])
        Intent.delete().where(Intent.code.in_(list(doomed))).execute()


def replace(roots: list[Tree]) -> int:
    flat = _flatten(roots, "", 0)
    with db.atomic():
        _check(flat)
        Intent.delete().execute()
        for node in flat:
            Intent.insert(**_columns(node)).execute()
    return len(flat)


def _flatten(among: list[Tree], parent: str, depth: int) -> list[Node]:
    flat = []
    for tree in among:
        placed = {"parent_code": parent or tree.parent_code}
        level = {} if "level" in tree.model_fields_set else {"level": min(depth, 2)}
        flat.append(Node.model_validate(dict(tree) | placed | level))
        flat += _flatten(tree.children, tree.intent_code, depth + 1)
    return flat


def _columns(node: Node) -> dict[str, object]:
    return {"code": node.intent_code, "data": node.model_dump(mode="json")}


def _check(proposed: list[Node]) -> None:
    """Accept these nodes as the whole tree, or say why not."""
    parents: dict[str, str] = {}
    for node in proposed:
        if node.intent_code in parents:
            raise Conflict(f"The intent code {node.intent_code} is already in use.")
        parents[node.intent_code] = node.parent_code
    for code, ancestor in parents.items():
        for _ in range(MAX_DEPTH):
            if ancestor and ancestor not in parents:
                raise BadRequest(f"parentCode: there is no intent {ancestor}. Create it first.")
            ancestor = parents.get(ancestor, "")
        if ancestor:
            raise BadRequest(f"{code} is its own ancestor, or is over {MAX_DEPTH} levels deep.")
    if sum(1 + len(node.examples) for node in proposed) > MAX_EXAMPLES:
        raise TooLarge(f"A tree holds {MAX_EXAMPLES} nodes and examples at most. Keep the best.")
    facts.intent_version.set(new_id())
