"""Commands that are run on a data folder of another format, before `serve` has upgraded it."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from ragq.config import Settings
from ragq.doctor import examine
from ragq.store.backup import restore_backup, write_backup
from tests.support.service import NO_OLLAMA

FORMAT_1 = Path(__file__).parents[1] / "acceptance/format-1.tar.gz"


@pytest.fixture
def released(tmp_path, monkeypatch):
    """The settings for a data folder as the first release left it."""
    monkeypatch.setattr("ragq.doctor.LIBRARIES", "sys")
    return Settings(data=unpack(FORMAT_1, tmp_path / "data"), ollama_url=NO_OLLAMA)


def unpack(archive, folder):
    with tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
    return folder


def sql(data, statement):
    with closing(sqlite3.connect(data / "state/ragq.sqlite3")) as database, database:
        return [value for (value,) in database.execute(statement)]


def formats(data):
    return sql(data, "SELECT name FROM schema_migration")


def database_finding(settings):
    return next(finding for finding in examine(settings) if finding.subject == "database")


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_backup_keeps_the_older_format_so_that_one_can_go_back(released, tmp_path, is_deleted):
    if is_deleted:
        (released.documents / "hr/rules.md").rename(tmp_path / "rules.md")
        (released.documents / "hr/other.md").write_text("Other.")
    archive = tmp_path / "backup.tar.gz"
    write_backup(released, archive)
    copy = unpack(archive, tmp_path / "copy")
    assert formats(copy) == formats(released.data) == ["0001_initial"]
    assert sql(copy, "SELECT path FROM document") == ([] if is_deleted else ["hr/rules.md"])
    assert bool(sql(copy, "SELECT id FROM chunk")) != is_deleted
    assert restore_backup(archive, tmp_path / "restored") == 3


def test_the_doctor_says_that_an_older_format_will_be_upgraded(released):
    finding = database_finding(released)
    assert finding.level == "warning" and "ragq serve" in finding.remedy
    assert formats(released.data) == ["0001_initial"]


def test_the_doctor_says_that_a_newer_format_needs_a_newer_ragq(released):
    sql(released.data, "INSERT INTO schema_migration (name, applied) VALUES ('9999_later', 0)")
    finding = database_finding(released)
    assert finding.level == "problem" and "9999_later" in finding.text
