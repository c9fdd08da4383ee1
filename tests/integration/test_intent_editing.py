import pytest

from ragq.errors import BadRequest, Invalid, NotFound
from ragq.operations.access import LOCAL_ADMIN
from ragq.operations.intents import Node, NodeChange


def add(box, code, **fields):
    return box.app.intents.add(LOCAL_ADMIN, Node(intent_code=code, name=code, **fields))


def roots(box):
    return box.app.intents.trees(LOCAL_ADMIN)


def test_a_node_that_could_not_work_is_refused_with_each_field_at_fault(box):
    with pytest.raises(Invalid) as refusal:
        add(box, "orders", kind=2, collection_names=["public_kb", "hrr"])
    assert [(each.field, each.reason) for each in refusal.value.faults] == [
        ("mcpToolId", "intent_needs_tool"),
        ("collectionNames", "collection_missing"),
    ]
    node_id = add(box, "leave")
    with pytest.raises(Invalid):
        box.app.intents.change(LOCAL_ADMIN, node_id, NodeChange(kind=2))
    with pytest.raises(Invalid, match="orders"):
        tree = b"[{intentCode: a, name: a, children: [{intentCode: orders, name: o, kind: 2}]}]"
        box.app.intents.import_yaml(LOCAL_ADMIN, tree)
    assert [(each.intent_code, each.kind) for each in roots(box)] == [("leave", 0)]


def test_a_node_can_be_changed_after_its_collection_has_gone(box):
    box.app.collections.create(LOCAL_ADMIN, "hr")
    node_id = add(box, "leave", collection_names=["hr"], top_k=3)
    box.app.collections.delete(LOCAL_ADMIN, "hr", force=False)
    box.app.intents.change(LOCAL_ADMIN, node_id, NodeChange(name="Time off", top_k=0))
    assert [(each.name, each.top_k) for each in roots(box)] == [("Time off", None)]


def test_a_batch_deletes_whole_subtrees_or_nothing(box):
    parent, other = add(box, "people"), add(box, "office")
    child = add(box, "leave", parent_code="people")
    with pytest.raises(BadRequest, match="leave"):
        box.app.intents.delete_several(LOCAL_ADMIN, [other, parent])
    with pytest.raises(NotFound):
        box.app.intents.delete_several(LOCAL_ADMIN, [other, "99"])
    assert len(roots(box)) == 2
    box.app.intents.delete_several(LOCAL_ADMIN, [parent, child, child])
    assert [each.intent_code for each in roots(box)] == ["office"]
