"""The write lock is held for little work at a time, and the index is rebuilt only for damage."""

import builtins
import os
import weakref
from itertools import pairwise

import pytest

from ragq.passage import Passage
from ragq.pipelines.ingest import mirror
from ragq.store import chunks, documents, readings
from ragq.store.chunks import Filter
from ragq.store.database import db, rows
from ragq.store.index import Index

MANY = 20_000


def test_recording_a_difference_touches_no_file(box, monkeypatch):
    for name in ("touched", "edited", "deleted", "moved"):
        box.write(f"a/{name}.txt", f"The {name} one.")
    box.sync()
    (box.documents / "a/touched.txt").touch()
    box.write("a/edited.txt", "The EDITED one.")
    (box.documents / "a/deleted.txt").unlink()
    (box.documents / "a/moved.txt").rename(box.documents / "a/elsewhere.txt")
    difference = mirror.compare(box.app.folders, [""])
    with monkeypatch.context() as patch:
        for module, name in ((builtins, "open"), (os, "stat"), (os, "lstat"), (os, "listdir")):
            patch.setattr(module, name, None)
        changes = mirror.apply(box.app.folders, difference)
    assert (changes.documents_added, changes.documents_modified) == (1, 1)
    assert changes.documents_deleted == 2


def most_rows_in_one_transaction(work):
    """Count rows, with those of triggers, as a measure that no other load on the machine moves."""
    connection = db.connection()
    counts = []

    def before_statement(sql):
        if not connection.in_transaction:
            counts.append(connection.total_changes)

    connection.set_trace_callback(before_statement)
    try:
        work()
        rows("SELECT 1")
    finally:
        connection.set_trace_callback(None)
    assert counts[-1] - counts[0] >= MANY
    return max(after - before for before, after in pairwise(counts))


@pytest.mark.parametrize("job", ["replace", "reset", "embeddings", "delete"])
def test_large_changes_are_made_in_short_transactions(box, job):
    folders, file = box.app.folders, box.write("a/big.txt", "Big.")
    mirror.apply(folders, mirror.compare(folders, [""]))
    (document,) = documents.known([""])
    first, second = ([Passage(f"{word} {n}") for n in range(MANY)] for word in ("old", "new"))
    readings.save_reading(document, "first", first)
    chunks.strike_off("terms", chunks.ids_of([document.id]))
    chunks.save_embeddings("earlier model", {passage.digest: b"vector" for passage in first})
    file.unlink()
    work = {
        "replace": lambda: readings.save_reading(document, "second", second),
        "reset": lambda: chunks.reset_backlog("terms", []),
        "embeddings": lambda: chunks.drop_unused_embeddings("model"),
        "delete": lambda: mirror.apply(folders, mirror.compare(folders, [""])),
    }
    assert most_rows_in_one_transaction(work[job]) < MANY / 2
    expected = {"replace": second, "delete": []}.get(job, first)
    assert [chunk.body for chunk in chunks.of_document(document.id)] == [p.body for p in expected]


def tables(box):
    return sorted(folder.name for folder in (box.data / "state/index").glob("*.lance"))


def search_with_errors(box, monkeypatch):
    def fail(kind):
        raise OSError("Too many open files")

    with monkeypatch.context() as patch:
        patch.setattr(box.app.index, "table", fail)
        assert box.finds("oil") == ["a/x.txt"]


def test_passing_search_errors_rebuild_nothing(box, monkeypatch):
    box.add("a/x.txt", "Turbines need oil.")
    before = tables(box)
    for _ in range(2):
        search_with_errors(box, monkeypatch)
        assert box.search("lubricant")[0].similarity is not None
        box.app.indexer.writer.check()
    assert tables(box) == before


def test_search_errors_that_keep_coming_do_rebuild_the_index(box, monkeypatch):
    box.add("a/x.txt", "Turbines need oil.")
    before = tables(box)
    for _ in range(6):
        search_with_errors(box, monkeypatch)
        box.app.indexer.writer.check()
    assert not set(tables(box)) & set(before)


def test_damage_that_only_a_search_meets_is_repaired_at_the_next_check(box):
    box.add("a/x.txt", "Turbines need oil.")
    box.app.indexer.writer.rebuild()
    before = tables(box)
    for file in (box.data / "state/index").glob("terms-*/_indices/*/*"):
        file.write_bytes(b"")
    box.restart()
    assert box.app.index.by_terms(["oil"], Filter(), 5)
    box.app.indexer.writer.check()
    assert len(set(tables(box)) - set(before)) == 1


def test_tidying_lets_go_of_the_cache_of_the_earlier_index(handbooks):
    reader = Index(handbooks.app.settings.state)
    found = reader.by_terms(["probat"], Filter(), 5)
    earlier = weakref.ref(reader.table("terms"))
    assert found and reader.table("terms") is earlier()
    handbooks.app.indexer.writer.tidy("terms")
    assert reader.by_terms(["probat"], Filter(), 5).keys() == found.keys()
    assert earlier() is None
