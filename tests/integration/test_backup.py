"""An archive holds every document that its database lists, or the backup fails and says why."""

import os
import random
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from ragq.config import Settings
from ragq.errors import RagqError
from ragq.store.backup import restore_backup, write_backup
from tests.support.permissions import locked, run_unprivileged
from tests.support.trees import DEEP, make_deep, removed_afterwards

NOTES = sorted(f"Note {number}." for number in range(30))


@pytest.fixture
def notes(box):
    for number, text in enumerate(NOTES):
        box.write(f"m/old/{number}.txt", text)
    box.write("a/first.md", "First.")
    box.add("z/last.md", "Last.")
    return box


def back_up_and_restore(box, name="copy", **settings):
    """Return the restored documents folder, having checked it against the restored database."""
    archive, copy = box.data.parent / "backup.tar.gz", box.data.parent / name
    write_backup(Settings(data=box.data, **settings), archive)
    restore_backup(archive, copy)
    with closing(sqlite3.connect(copy / "state/ragq.sqlite3")) as database:
        listed = database.execute("SELECT location FROM document WHERE collection != 'nas'")
        assert [place for (place,) in listed if not (copy / "documents" / place).exists()] == []
    return copy / "documents"


def texts(folder):
    return sorted(file.read_text() for file in folder.rglob("*.txt"))


def at_copy(monkeypatch, number, action):
    """Do something just before the backup copies its nth file."""
    real, calls = shutil.copyfileobj, []

    def copy(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            action()
        real(*arguments)

    monkeypatch.setattr(shutil, "copyfileobj", copy)


@pytest.mark.parametrize("moment", [1, 15])
@pytest.mark.parametrize("new_place", ["m/new", "a/new", "z/new", "new"])
def test_a_folder_renamed_during_a_backup_is_in_it_once(notes, monkeypatch, moment, new_place):
    at_copy(
        monkeypatch, moment, lambda: (notes.documents / "m/old").rename(notes.documents / new_place)
    )
    restored = back_up_and_restore(notes)
    assert texts(restored) == texts(restored / new_place) == NOTES


def test_a_backup_outlasts_changes_that_never_stop(notes):
    chance, done = random.Random(1), threading.Event()

    def churn():
        place = notes.documents / "m/old"
        while not done.wait(0.002):
            place = place.rename(notes.documents / chance.choice(["m/old", "m/new", "a/new"]))
            notes.write(f"z/{chance.randrange(5)}.md", "Passing.")
            (notes.documents / f"z/{chance.randrange(5)}.md").unlink(missing_ok=True)

    (changer := threading.Thread(target=churn)).start()
    try:
        for attempt in range(5):
            assert set(texts(back_up_and_restore(notes, f"copy{attempt}"))) == set(NOTES)
    finally:
        done.set()
        changer.join()


def test_a_file_deleted_during_a_backup_is_not_listed_in_it(notes, monkeypatch):
    at_copy(monkeypatch, 1, lambda: shutil.rmtree(notes.documents / "m/old"))
    assert (back_up_and_restore(notes) / "z/last.md").read_text() == "Last."


@pytest.mark.parametrize(
    ("place", "mode"), [("m/old", 0), ("m/old", 0o644), ("m/old", 0o111), ("a/first.md", 0)]
)
def test_a_backup_names_what_it_cannot_read_and_keeps_the_last_archive(notes, place, mode):
    archive = notes.data.parent / "backup.tar.gz"
    archive.write_text("the last archive")
    with locked(notes.documents / place, mode):
        done = run_unprivileged("-m", "ragq", "backup", archive, "--data", notes.data)
    assert done.returncode != 0
    assert f"documents/{place}" in done.stderr and "Traceback" not in done.stderr
    assert archive.read_text() == "the last archive"


def test_an_unreadable_folder_that_ragq_ignores_does_not_stop_a_backup(notes):
    (ignored := notes.documents / "lost+found").mkdir()
    with locked(ignored, 0):
        done = run_unprivileged("-m", "ragq", "backup", notes.data / "b.tgz", "--data", notes.data)
    assert done.returncode == 0, done.stderr


def test_a_backup_fails_while_the_documents_are_unmounted(notes):
    notes.documents.rename(notes.data / "away")
    notes.documents.mkdir()
    with pytest.raises(RagqError, match=r"documents/a/first\.md"):
        back_up_and_restore(notes)


def test_links_odd_names_and_mapped_folders_survive_a_backup(box, tmp_path):
    mapped = {"nas": tmp_path / "share"}
    mapped["nas"].mkdir()
    (mapped["nas"] / "x.txt").write_text("Mapped.")
    box.restart(folders=mapped)
    original = box.write("a/original.txt", "Linked.")
    (box.documents / "a/absolute.txt").symlink_to(original)
    (box.documents / "a/hard.txt").hardlink_to(original)
    (box.documents / "empty").mkdir()
    box.sync()
    box.write("a/合同.txt".encode("gbk"), "Odd.")
    os.mkfifo(box.documents / "a/pipe")
    restored = back_up_and_restore(box, folders=mapped)
    assert texts(restored) == ["Linked.", "Linked.", "Linked.", "Odd."]
    assert (restored / "empty").is_dir()


def test_a_very_deep_tree_is_backed_up_and_restored(box, tmp_path):
    with removed_afterwards(tmp_path):
        make_deep(box.documents / "a", "Deep.")
        assert (back_up_and_restore(box) / "a" / DEEP / "bottom.txt").read_text() == "Deep."
