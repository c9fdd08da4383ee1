"""Pictures are read after the text, and documents again when their reader improves."""

import io
from dataclasses import replace

import docx
import openpyxl
import pytest

from ragq import readers
from ragq.passage import Passage
from ragq.pipelines.ingest import mirror
from ragq.pipelines.ingest.job import IngestJob
from ragq.readers.formats import FORMATS
from ragq.store import documents, readings
from ragq.store.database import rows
from ragq.task_types import WATCH
from tests.support.files import saved, sign
from tests.support.trouble import troubled_recognise

LOGO = saved(sign("Harbour Freight"), format="png")


def with_logo(text):
    document = docx.Document()
    document.add_paragraph(text)
    document.add_picture(io.BytesIO(LOGO))
    return saved(document)


@pytest.fixture
def recognitions(box, monkeypatch):
    """For each picture that is sent to OCR, the statuses at that moment and what "Zebras" finds."""
    seen, submit = [], box.app.bulk_readers.submit

    def noting(function, *arguments):
        if function is readers.recognise:
            seen.append(({each.status for each in box.listing().values()}, box.finds("Zebras")))
        return submit(function, *arguments)

    monkeypatch.setattr(box.app.bulk_readers, "submit", noting)
    return seen


def test_text_is_searchable_before_pictures_and_a_logo_is_read_once(box, recognitions):
    box.write("a/one.docx", with_logo("Zebras graze."))
    box.add("a/two.docx", with_logo("Horses run."))
    assert recognitions == [({"indexing"}, ["a/one.docx"])]

    (box.documents / "a/one.docx").unlink()
    box.add("a/two.docx", with_logo("Horses trot."))
    box.add("a/three.docx", with_logo("Mules walk."))
    assert len(recognitions) == 1
    assert sorted(box.finds("Freight")) == ["a/three.docx", "a/two.docx"]
    assert {each.status for each in box.listing().values()} == {"ready"}
    box.assert_index_matches_database()

    for file in (box.documents / "a").iterdir():
        file.unlink()
    box.sync()
    assert rows("SELECT * FROM picture") == []


def test_pictures_are_still_read_after_a_restart_and_a_move(box):
    box.write("a/one.docx", with_logo("Zebras graze."))
    box.queue.submit(WATCH, IngestJob(scopes=[""]), "test")
    box.queue.run_one("ingest")
    assert box.listing()["a/one.docx"].status == "indexing"
    (box.documents / "a").rename(box.documents / "b")
    box.restart()
    box.sync()
    assert box.finds("Freight") == ["b/one.docx"]
    assert box.listing()["b/one.docx"].status == "ready"


def test_a_picture_that_crashes_ocr_is_a_note_and_not_a_failure(box, monkeypatch):
    monkeypatch.setattr(readers, "recognise", troubled_recognise)
    box.add("a/one.docx", with_logo("Zebras graze."))
    (document,) = box.listing().values()
    assert (document.status, document.notes) == ("ready", ["Pictures could not be read (1)."])


def test_the_listing_says_what_was_not_read_in_the_current_version(box):
    book = openpyxl.Workbook()
    book.active.append(["Zebras"])
    book.create_sheet("Wages").sheet_state = "hidden"
    box.add("a/b.xlsx", saved(book))
    assert box.listing()["a/b.xlsx"].notes == ["The hidden sheet Wages was not read."]
    book["Wages"].sheet_state = "visible"
    box.add("a/b.xlsx", saved(book))
    assert box.listing()["a/b.xlsx"].notes == []


def as_read_by_first_reader(box, name, content, old_text):
    box.write(name, content)
    mirror.apply(box.app.folders, mirror.compare(box.app.folders, [name]))
    (document,) = documents.known([name])
    digest = readers.digest_of(box.documents / name)
    readings.save_reading(document, digest, [Passage(old_text)], readings.HowRead(1))
    box.app.syncs.resume_unclaimed()
    box.drain()


def test_an_older_reader_s_text_is_served_until_the_newer_one_has_finished(box, recognitions):
    as_read_by_first_reader(box, "a/one.docx", with_logo("Horses run."), "Zebras, as misread.")
    box.app.syncs.follow_outside_change([""], ())
    assert box.listing()["a/one.docx"].status == "ready"
    box.drain()
    assert recognitions == [({"ready"}, ["a/one.docx"])]
    assert (box.finds("Zebras"), box.finds("Freight")) == ([], ["a/one.docx"])
    assert mirror.compare(box.app.folders, [""]).locations() == []


def test_a_file_that_only_the_older_reader_could_read_keeps_its_text(box):
    as_read_by_first_reader(box, "a/one.docx", b"no longer readable", "Zebras graze.")
    box.sync()
    (document,) = box.listing().values()
    assert (document.status, box.finds("Zebras")) == ("ready", ["a/one.docx"])
    assert "earlier reading" in document.notes[0]
    assert mirror.compare(box.app.folders, [""]).locations() == []


def test_only_the_improved_reader_s_files_are_read_again_and_failed_ones_too(box, monkeypatch):
    box.write("a/good.md", "Zebras graze.")
    box.write("a/empty.md", "")
    box.add("a/other.txt", "Horses run.")
    assert mirror.compare(box.app.folders, [""]).locations() == []
    monkeypatch.setitem(FORMATS, ".md", replace(FORMATS[".md"], version=99))
    assert mirror.compare(box.app.folders, [""]).locations() == ["a/empty.md", "a/good.md"]
