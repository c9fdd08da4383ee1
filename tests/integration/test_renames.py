"""A renamed folder stays findable at every step, under the rights of its new collection."""

import pytest

from ragq.pipelines.ingest import mirror
from ragq.readers.isolation import Readers
from ragq.store import chunks
from ragq.store.chunks import Filter
from ragq.store.folders import Folders
from tests.support.files import pdf

COUNT = 6


@pytest.fixture
def turbines(box):
    for number in range(COUNT):
        box.write(f"a/old/{number}.txt", f"Turbines of type {number} need oil.")
    box.write("a/stays.txt", "A horse.")
    box.add("b/other.txt", "A zebra.")
    box.embedded.clear()
    return box


def notice(box, *scopes, **options):
    """Record what has changed, as the watcher does before any task has run."""
    folders = box.app.folders
    return mirror.apply(folders, mirror.compare(folders, scopes, **options))


def rename(box, old, new):
    (box.documents / old).rename(box.documents / new)


def found(box, *collections):
    """The paths about turbines, which keywords and vectors must agree on."""
    index, embedder = box.app.index, box.app.embedder
    only = Filter(collections or None)
    by_terms = index.by_terms(["oil"], only, 50)
    by_vector = index.by_vector(embedder.queries(["oil"])[0], embedder.name, only, 50)
    paths = [
        sorted(chunk.path for chunk in chunks.by_ids(ids) if "oil" in chunk.body)
        for ids in (by_terms, by_vector)
    ]
    assert paths[0] == paths[1]
    return paths[0]


def under(folder):
    return [f"{folder}/{number}.txt" for number in range(COUNT)]


@pytest.mark.parametrize(
    "scopes",
    [[""], ["a/old", "a/new"], ["a/old"], ["a/new"], ["a/old/0.txt"]],
    ids=["rescan", "events", "only the old place", "only the new place", "one old file"],
)
def test_a_renamed_folder_is_findable_as_soon_as_it_is_noticed(turbines, scopes):
    rename(turbines, "a/old", "a/new")
    notice(turbines, *scopes)
    assert found(turbines) == under("a/new")
    assert {each.status for each in turbines.listing().values()} == {"ready"}
    turbines.sync()
    assert (found(turbines), turbines.embedded) == (under("a/new"), [])
    turbines.assert_index_matches_database()


@pytest.mark.parametrize("scope", ["", "a", "b"])
def test_a_folder_moved_to_another_collection_changes_hands_at_once(turbines, scope):
    rename(turbines, "a/old", "b/new")
    notice(turbines, scope)
    for step in (turbines.restart, turbines.sync, lambda: None):
        assert found(turbines) == found(turbines, "b") == under("b/new")
        assert found(turbines, "a") == []
        assert [hit.chunk.path for hit in turbines.search("oil", collections=["a"])] == [
            "a/stays.txt"
        ]
        step()
    table = turbines.app.index.table("terms")
    assert table.count_rows("collection = 'b'") == COUNT + 1
    turbines.assert_index_matches_database()


def test_a_folder_renamed_in_the_middle_of_a_scan_is_not_lost(turbines, monkeypatch):
    real = Folders.walk

    def walk(self, scopes):
        for entry in real(self, scopes):
            yield entry
            if entry.path.startswith("a/old") and (turbines.documents / "a/old").exists():
                rename(turbines, "a/old", "a/new")

    monkeypatch.setattr(Folders, "walk", walk)
    notice(turbines, "")
    assert found(turbines) == under("a/new")


def test_a_rename_is_followed_while_its_events_are_still_settling(turbines):
    rename(turbines, "a/old", "a/new")
    notice(turbines, "a/old", "a/new", skipping={*under("a/new")[:2], *under("a/old")[4:]})
    assert found(turbines) == under("a/new")


def test_a_stale_comparison_does_not_undo_a_rename(turbines):
    folders = turbines.app.folders
    rename(turbines, "a/old", "../outside")
    stale = mirror.compare(folders, [""])
    rename(turbines, "../outside", "a/new")
    notice(turbines, "")
    mirror.apply(folders, stale)
    assert found(turbines) == under("a/new")


def test_a_folder_renamed_while_it_is_read_again_keeps_its_documents(turbines, monkeypatch):
    before = {each.id for each in turbines.listing().values()}
    real = Readers.submit

    def rename_then_read(*arguments):
        if (turbines.documents / "a/old").exists():
            rename(turbines, "a/old", "a/new")
        return real(*arguments)

    monkeypatch.setattr(Readers, "submit", rename_then_read)
    assert turbines.sync(reread="all")["errors"] == []
    assert {each.id for each in turbines.listing().values()} == before
    assert found(turbines) == under("a/new")


def test_a_file_that_was_away_for_a_moment_while_it_was_read_does_not_fail(box, monkeypatch):
    real = Readers.submit

    def read_while_away(*arguments):
        monkeypatch.undo()
        rename(box, "a/old", "a/new")
        (future := real(*arguments)).exception()
        rename(box, "a/new", "a/old")
        return future

    monkeypatch.setattr(Readers, "submit", read_while_away)
    assert box.add("a/old/0.txt", "Turbines need oil.")["errors"] == []
    assert found(box) == ["a/old/0.txt"]


def test_a_folder_that_moves_while_it_is_first_indexed_ends_in_its_new_collection(box, monkeypatch):
    box.add("b/other.txt", "A zebra.")
    real = chunks.save_embeddings

    def move_then_save(*arguments):
        rename(box, "a/old", "b/new")
        notice(box, "")
        box.app.indexer.writer.relabel()
        real(*arguments)

    monkeypatch.setattr(chunks, "save_embeddings", move_then_save)
    box.add("a/old/0.txt", "Turbines need oil.")
    assert (found(box, "a"), found(box, "b")) == ([], ["b/new/0.txt"])


def test_a_renamed_file_stays_findable_and_is_then_found_by_its_new_name(box):
    box.add("a/walrus.txt", "Turbines need oil.")
    rename(box, "a/walrus.txt", "a/penguin.txt")
    notice(box, "")
    assert found(box) == ["a/penguin.txt"]
    box.sync()
    by_terms = box.app.index.by_terms
    assert (len(by_terms(["penguin"], Filter(), 5)), by_terms(["walrus"], Filter(), 5)) == (1, {})
    box.assert_index_matches_database()


def test_the_last_good_version_of_a_damaged_file_moves_with_its_folder(box):
    box.add("a/old/x.pdf", pdf("Turbines need oil."))
    box.add("a/old/x.pdf", b"%PDF-1.4 broken")
    rename(box, "a/old", "a/new")
    box.sync()
    assert found(box) == ["a/new/x.pdf"]


def test_another_file_of_the_same_name_and_size_is_not_taken_for_a_move(box):
    box.add("a/x.txt", "Secret oil.")
    (box.documents / "a/x.txt").unlink()
    box.write("b/x.txt", "Public tea.")
    notice(box, "")
    assert found(box) == []
