"""Folders that cannot be read, very deep trees, and the trash."""

import io
import os
import threading
import time

import pytest

from ragq.operations.access import LOCAL_ADMIN
from ragq.store.files import PARTIAL_PREFIX, in_trash
from ragq.store.tables import Trash
from tests.support.permissions import locked, run_unprivileged
from tests.support.service import Service, eventually
from tests.support.trees import DEEP, make_deep, removed_afterwards

DAY = 86400
COMPARE_AND_APPLY = """
import sys
from ragq.config import Settings
from ragq.pipelines.ingest import mirror
from ragq.store import database
from ragq.store.folders import Folders

settings = Settings(data=sys.argv[1])
database.connect(settings.state)
folders = Folders(settings)
for confirm_removal in (False, True):
    for scope in ("a/sub/deeper/y.txt", "a/sub", "loose.txt", ""):
        mirror.apply(folders, mirror.compare(folders, [scope], confirm_removal=confirm_removal))
"""


@pytest.mark.parametrize(
    ("place", "mode"), [("a/sub", 0o644), ("a/sub", 0), ("a/sub", 0o111), ("a", 0o644), ("", 0o644)]
)
def test_what_cannot_be_read_is_not_deleted(box, place, mode):
    paths = ["a/sub/deeper/y.txt", "a/sub/x.txt"]
    for path in paths:
        box.write(path, f"Turbines in {path}.")
    (box.documents / "a/link.txt").symlink_to("sub/x.txt")
    box.sync()
    before = box.listing()
    with locked(box.documents / place, mode):
        done = run_unprivileged("-c", COMPARE_AND_APPLY, box.data)
    assert done.returncode == 0, done.stderr
    assert box.listing().keys() >= before.keys()
    assert len(box.finds("Turbines")) == 2
    assert any(each.error for each in box.listing().values())
    box.sync()
    assert box.listing() == before


def test_a_very_deep_tree_is_read_deleted_and_put_back(box, tmp_path):
    files, location = box.app.files, f"a/{DEEP}/bottom.txt"
    with removed_afterwards(tmp_path):
        make_deep(box.documents / "a", "Turbines need oil.")
        box.add("b/other.txt", "A horse.")
        assert box.finds("Turbines") == [location]
        files.delete(location)
        files.delete_folder("a")
        assert not (box.documents / "a").exists()
        assert box.sync()["documents_deleted"] == 1
        files.restore(in_trash(None)[0])
        files.sweep(30)
        box.sync()
        assert box.finds("Turbines") == [location]


def test_a_tree_too_deep_for_the_system_is_listed_as_failed(box, tmp_path):
    with removed_afterwards(tmp_path):
        bottom = make_deep(box.documents / "a", "Turbines need oil.").parent
        make_deep(tmp_path / "more", "Out of reach.")
        (tmp_path / "more").rename(bottom / "more")
        (error,) = box.sync()["errors"]
        assert "too long" in error
        assert len(box.finds("Turbines")) == 1


def test_the_watcher_outlives_a_very_deep_tree(tmp_path):
    documents = tmp_path / "data/documents"
    with removed_afterwards(tmp_path):
        make_deep(documents / "a", "Turbines need oil.")
        make_deep(tmp_path / "outside", "Zebras need hay.")
        with Service(tmp_path / "data", rescan_seconds=3600) as service:
            eventually(lambda: service.finds("Turbines"))
            (tmp_path / "outside").rename(documents / "b")
            eventually(lambda: service.finds("Zebras"))
            (documents / "b" / DEEP / "later.txt").write_text("Walruses need ice.")
            eventually(lambda: service.finds("Walruses"))
        assert "Traceback" not in service.log.read_text()


def test_the_sweep_removes_old_trash_and_leftovers_and_nothing_else(box):
    files, bin_ = box.app.files, box.data / "state/trash"
    for name in ("old", "recent", "standby"):
        box.write(f"a/{name}.txt", name)
    files.delete("a/old.txt")
    files.delete("a/recent.txt")
    files.write("a/standby.txt", io.BytesIO(b"not read yet"))
    Trash.update(deleted_at=time.time() - 31 * DAY).execute()
    Trash.update(deleted_at=time.time() - 29 * DAY).where(Trash.path == "a/recent.txt").execute()
    (bin_ / "stray").write_text("stray")
    box.write(f"a/{PARTIAL_PREFIX}1", "abandoned")
    box.write(f"a/sub/{PARTIAL_PREFIX}2", "abandoned")
    box.write("a/.hidden", "the user's own")
    for file in [*bin_.iterdir(), *box.documents.rglob("*")]:
        os.utime(file, (time.time() - 40 * DAY,) * 2)
    (bin_ / "fresh").write_text("being copied")
    box.write(f"a/{PARTIAL_PREFIX}3", "being uploaded")

    files.sweep(trash_days=30)

    assert {item.path for item in in_trash(None)} == {"a/recent.txt", "a/standby.txt"}
    assert {file.read_text() for file in bin_.iterdir()} == {"recent", "standby", "being copied"}
    left = {file.read_text() for file in box.documents.rglob("*") if file.is_file()}
    assert left == {"not read yet", "the user's own", "being uploaded"}


def test_ignored_loose_files_are_no_part_of_the_default_collection(box):
    box.restart(ignore=["private-*"])
    ignored = [box.write(name, "Salaries.") for name in (".notes.txt", "private-pay.txt")]
    box.write("open.txt", "Turbines.")
    box.finish(box.app.syncs.sync(LOCAL_ADMIN, "public_kb", False, None))
    assert list(box.listing()) == ["public_kb/open.txt"]
    box.app.collections.delete(LOCAL_ADMIN, "public_kb", force=True)
    assert all(file.exists() for file in ignored)


@pytest.mark.parametrize("first", ["upload", "delete"])
def test_a_file_uploaded_during_another_change_to_it_is_not_lost(box, monkeypatch, first):
    files, file = box.app.files, box.write("a/x.txt", "original")
    second = threading.Thread(target=files.write, args=("a/x.txt", io.BytesIO(b"second")))
    record_in_trash = Trash.create

    def upload_meanwhile(**fields):
        record_in_trash(**fields)
        if second.ident is None:
            second.start()
            second.join(0.5)

    monkeypatch.setattr(Trash, "create", upload_meanwhile)
    if first == "upload":
        files.write("a/x.txt", io.BytesIO(b"first"))
    else:
        files.delete("a/x.txt")
    second.join()
    kept = sorted(each.read_text() for each in [*file.parent.iterdir(), *files.bin.iterdir()])
    assert kept == (["first"] if first == "upload" else []) + ["original", "second"]
