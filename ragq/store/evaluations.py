"""Evaluation runs that the service made: a row for each, and a folder of its files."""

import shutil
from pathlib import Path

from ragq.config import Settings
from ragq.errors import NotFound
from ragq.language import message
from ragq.store.tables import Allowed, Evaluation, within


def folder(settings: Settings, run_id: str) -> Path:
    return settings.state / "evaluations" / run_id


def add(run_id: str, collections: list[str] | None, name: str = "") -> None:
    """Record a run, unless it is there already."""
    Evaluation.insert(id=run_id, collections=collections, name=name).on_conflict_ignore().execute()


def begin(settings: Settings, run_id: str, collections: list[str] | None) -> Path:
    """Give the folder for a run's files. A run that was deleted and then retried is listed again."""
    add(run_id, collections)
    return folder(settings, run_id)


def listing(allowed: Allowed, limit: int, offset: int) -> tuple[list[Evaluation], int]:
    """Give a page of runs, newest first, and how many there are in all."""
    query = Evaluation.select().where(within(allowed))
    page = query.order_by(Evaluation.created_at.desc()).limit(limit).offset(offset)
    return list(page), query.count()


def get(run_id: str, allowed: Allowed) -> Evaluation:
    run: Evaluation | None = Evaluation.get_or_none(Evaluation.id == run_id, within(allowed))
    if run is None:
        raise NotFound(message("run_missing", run_id=run_id))
    return run


def remove(settings: Settings, run: Evaluation) -> None:
    shutil.rmtree(folder(settings, run.id), ignore_errors=True)
    run.delete_instance()
