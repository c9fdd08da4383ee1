"""What ragq needs of the machine that it is installed on."""

import configparser
from pathlib import Path

import peewee
import pytest
from packaging.requirements import Requirement

from ragq.config import Settings
from ragq.doctor import examine
from tests.support.models import NO_OPTIONAL_MODELS


@pytest.fixture
def diagnose(tmp_path, double, monkeypatch):
    """Gives the doctor's findings by subject, without its slow check that the libraries load."""
    monkeypatch.setattr("ragq.doctor.LIBRARIES", "sys")

    def findings(**settings):
        found = examine(Settings(data=tmp_path, **double.settings, **settings))
        return {finding.subject: finding for finding in found}

    return findings


@pytest.mark.parametrize(("machine", "is_needed"), [("x86_64", True), ("aarch64", False)])
def test_pysqlite3_is_needed_only_where_it_has_a_wheel(machine, is_needed):
    setup = configparser.ConfigParser()
    setup.read(Path(__file__).parents[2] / "setup.cfg")
    lines = setup["options"]["install_requires"].splitlines()
    (marker,) = [Requirement(line).marker for line in lines if line.startswith("pysqlite3")]
    assert (not marker or marker.evaluate({"platform_machine": machine})) == is_needed


@pytest.mark.parametrize(
    ("version", "level", "needed"),
    [("3.34.1", "problem", "3.35"), ("3.40.1", "warning", "3.51.3"), ("3.51.3", "ok", "")],
)
def test_the_doctor_says_when_sqlite_is_too_old(version, level, needed, diagnose, monkeypatch):
    monkeypatch.setattr(peewee.sqlite3, "sqlite_version", version)
    finding = diagnose()["sqlite"]
    assert finding.level == level and version in finding.text and needed in finding.text
    assert ("pysqlite3" in finding.remedy) == (level != "ok")


def test_the_doctor_names_an_optional_model_that_is_missing(diagnose):
    finding = diagnose(**NO_OPTIONAL_MODELS | {"judge_model": "someone/judge"})["model"]
    assert finding.level == "warning" and "someone/judge" in finding.text
    assert "ragq models fetch" in finding.remedy
