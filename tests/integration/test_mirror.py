import os
import random
import shutil

import pytest

from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.job import IngestJob
from ragq.readers import parse
from ragq.store import chunks, claims
from ragq.task_types import WATCH
from tests.support.files import pdf, prose

MANY_CHUNKS = "".join(f"# Part {n}\n\nZebra note {n}.\n\n" for n in range(500))


@pytest.mark.parametrize("when", ["idle", "embedding", "stopped"])
def test_a_deleted_file_leaves_no_hit(box, monkeypatch, when):
    file = box.write("a/big.md", MANY_CHUNKS)
    if when == "embedding":
        real = chunks.save_embeddings

        def delete_then_save(*arguments):
            file.unlink(missing_ok=True)
            mirror.apply(box.app.folders, mirror.compare(box.app.folders, [""]))
            real(*arguments)

        monkeypatch.setattr(chunks, "save_embeddings", delete_then_save)
    box.add("a/small.md", "A horse.")
    if when != "embedding":
        assert box.listing()["a/big.md"].chunk_count == 500
        file.unlink()
    if when == "stopped":
        box.restart()
    box.sync()
    assert [hit.chunk.path for hit in box.search("Zebra")] == ["a/small.md"]
    box.assert_index_matches_database()


def test_a_rename_embeds_nothing(box):
    box.add("a/old/one.md", "Turbines need oil.")
    box.embedded.clear()
    (box.documents / "a/old/one.md").rename(box.documents / "a/old/two.md")
    (box.documents / "a/old").rename(box.documents / "a/new")
    box.sync()
    assert (box.embedded, box.finds("Turbines")) == ([], ["a/new/two.md"])


def test_an_edit_that_keeps_size_and_time_is_found_and_a_touch_is_not_read(box):
    file = box.write("a/leave.txt", "年假为5天。")
    box.sync()
    times = file.stat().st_atime_ns, file.stat().st_mtime_ns
    box.write("a/leave.txt", "年假为8天。")
    os.utime(file, ns=times)
    assert box.sync()["documents_modified"] == 1
    assert [hit.chunk.text for hit in box.search("年假")] == ["年假为8天。"]
    file.touch()
    assert box.sync()["documents_modified"] == 0


def test_copies_give_one_passage_and_outlive_each_other(box):
    for number in range(70):
        box.write(f"a/copy{number:02}.txt", "Turbines need oil.")
    box.add("b/other.txt", "Turbines are loud, and some need oil more often than the makers say.")
    assert box.finds("Turbines") == ["a/copy00.txt", "b/other.txt"]
    (box.documents / "a/copy00.txt").unlink()
    box.sync()
    assert box.finds("Turbines") == ["a/copy01.txt", "b/other.txt"]


def test_a_corrupt_file_is_read_once_and_the_good_version_stays(box, monkeypatch):
    box.add("a/x.pdf", pdf("Turbines need oil."))
    assert "damaged" in box.add("a/x.pdf", b"%PDF-1.4 broken")["errors"][0]
    monkeypatch.setattr(box.app.quick_readers, "submit", None)
    box.sync()
    listed = box.listing()["a/x.pdf"]
    assert listed.status == "failed" and "earlier version" in listed.error
    assert box.finds("Turbines") == ["a/x.pdf"]


def test_ignored_files_are_not_listed_and_all_others_are(box):
    for name in ("~$x.docx", "x.pdf.part", "x.crdownload", ".hidden.txt", ".git/x.txt", "tool.exe"):
        box.write(f"a/{name}", "x")
    box.sync()
    assert {path: each.status for path, each in box.listing().items()} == {"a/tool.exe": "failed"}


def test_a_vanished_share_is_not_a_deletion(box, tmp_path):
    (share := tmp_path / "share").mkdir()
    (share / "x.txt").write_text("Turbines need oil.")
    box.restart(folders={"nas": share})
    box.sync()
    share.rename(away := tmp_path / "away")
    for _ in ("missing", "an empty mount point"):
        box.sync()
        assert "--confirm-removal" in box.listing()["nas/x.txt"].error
        assert box.finds("Turbines") == ["nas/x.txt"]
        share.mkdir(exist_ok=True)
    away.replace(share)
    box.sync()
    assert box.listing()["nas/x.txt"].error is None
    share.rename(away)
    box.sync(confirm_removal=True)
    assert box.listing() == {}
    away.rename(share)
    box.sync()
    (share / "x.txt").unlink()  # emptied on purpose
    assert box.sync()["documents_deleted"] == 1


def test_a_gbk_name_is_indexed_and_links_out_are_not_followed(box, tmp_path):
    (tmp_path / "secret.txt").write_text("Outside words.")
    box.write("人事/合同.txt".encode("gbk"), "Turbines need oil.")
    box.write("b/private.txt", "Private words.")
    (box.documents / "a").mkdir()
    for name, target in (
        ("out.txt", tmp_path / "secret.txt"),
        ("dir", tmp_path),
        ("across.txt", box.documents / "b/private.txt"),
    ):
        (box.documents / "a" / name).symlink_to(target)
    box.sync()
    box.run(WATCH, IngestJob(scopes=["a/dir/secret.txt"]))
    assert (
        box.finds("Turbines"),
        box.finds("Outside"),
        box.search("Private", collections=["a"]),
    ) == (["人事/合同.txt"], [], [])
    assert "links" in box.listing()["a/out.txt"].error


def test_a_loose_file_belongs_to_the_default_collection_unless_its_name_is_taken(box):
    box.add("x.txt", "Loose words.")
    assert box.finds("Loose") == ["public_kb/x.txt"]
    inside = box.write("public_kb/x.txt", "Filed words.")
    box.run(WATCH, IngestJob(scopes=["public_kb/x.txt"]))
    assert box.finds("words") == box.finds("Filed") == ["public_kb/x.txt"]
    assert "same name" in box.listing()["public_kb/x.txt (loose)"].error
    inside.unlink()
    box.run(WATCH, IngestJob(scopes=["public_kb/x.txt"]))
    assert box.finds("Loose") == ["public_kb/x.txt"]


def test_a_new_model_of_the_same_dimension_never_mixes_with_the_old(box, double):
    box.add("a/x.txt", "Turbines need oil.")
    box.restart(**double.settings, embed_model="ollama:scripted")
    assert [hit.similarity for hit in box.search("Turbines")] == [None]
    box.app.indexer.writer.check()
    assert box.listing()["a/x.txt"].status == "indexing"
    box.sync()
    assert box.search("Turbines need oil.")[0].similarity > 1
    box.assert_index_matches_database()
    double.stop()
    assert box.finds("Turbines") == ["a/x.txt"]


def test_one_text_that_breaks_the_embedder_is_named(box, double):
    box.restart(**double.settings, embed_model="ollama:scripted")
    box.write("a/good.txt", "Turbines need oil.")
    (error,) = box.add("a/bad.md", "# One\nFine words.\n# Two\nPOISON words.")["errors"]
    assert error.startswith("a/bad.md") and "POISON words" in error
    assert box.listing()["a/good.txt"].status == "ready"
    assert len(box.app.index.ids("vectors")) == 2


@pytest.mark.parametrize("damage", ["manifest", "data", "folder"])
def test_a_damaged_index_is_rebuilt_without_embedding_while_search_works(box, damage):
    box.add("a/x.txt", "Turbines need oil.")
    index = box.data / "state/index"
    for file in index.rglob({"manifest": "*.manifest", "data": "data/*"}.get(damage, "none")):
        file.write_bytes(b"")
    if damage == "folder":
        shutil.rmtree(index)
    box.restart()
    assert box.finds("Turbines") == ["a/x.txt"]
    box.sync()
    assert box.embedded == []
    box.assert_index_matches_database()


def test_a_thousand_edits_leave_an_index_like_a_fresh_one(box):
    def footprint():
        files = [each for each in (box.data / "state/index").rglob("*") if each.is_file()]
        return len(files), sum(each.stat().st_size for each in files)

    footprints = []
    for round_ in range(26):
        for number in range(40):
            box.write(f"a/{number}.txt", f"Note {number}, version {round_}.")
        box.sync()
        footprints.append(footprint())
    box.app.indexer.scrub()
    assert all(now <= 1.5 * then for now, then in zip(footprint(), footprints[0], strict=True))
    box.assert_index_matches_database()


@pytest.mark.parametrize("seed", range(3))
def test_the_index_always_ends_equal_to_the_folder(box, seed):
    chance = random.Random(seed)
    box.sync()
    for step in range(45):
        files = sorted(box.documents.rglob("*.md"))
        place = f"{chance.choice(['a', 'b', 'a/deep'])}/{chance.randrange(4)}.md"
        action = chance.choice(
            ["create", "create", "edit", "rename", "delete", "sync", "part", "restart"]
        )
        if action == "create" or not files:
            box.write(place, prose(chance.randrange(6), chance.randrange(1, 8), 3))
        elif action == "edit":
            (file := chance.choice(files)).write_text(f"{file.read_text()}\n\nEdit {step}.")
        elif action == "rename":
            chance.choice(files).replace(
                box.write(place, "")
                if not (box.documents / place).exists()
                else box.documents / place
            )
        elif action == "delete":
            chance.choice(files).unlink()
        elif action == "restart":
            box.restart()
        else:
            box.queue.submit(WATCH, IngestJob(scopes=["" if action == "sync" else place]), "")
            if chance.random() < 0.7:
                box.drain()
    box.sync()
    on_disk = {
        str(file.relative_to(box.documents)): [
            each.text for each in parse(file, box.app.limits, {}).passages
        ]
        for file in box.documents.rglob("*.md")
    }
    assert {
        path: [c.text for c in chunks.of_document(each.id)] for path, each in box.listing().items()
    } == on_disk
    assert claims.unclaimed() == []
    box.assert_index_matches_database()
