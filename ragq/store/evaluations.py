"""Evaluation runs that the service made: a row for each, and a folder of its files."""

import shutil
from pathlib import Path

from ragq.config import Settings
from ragq.errors import NotFound
from ragq.language import message
from ragq.store.tables import Allowed, Evaluation, within


def folder(settings: Settings, run_id: str) -> Path:
    return settings.state / "evaluations" / run_id


def begin(settings: Settings, run_id: str, collections: list[str] | None) -> Path:
    """Record a run, unless it is being resumed, and give the folder for its files."""
    Evaluation.insert(id=run_id, collections=collections).on_conflict_ignore().execute()
    return folder(settings, run_id)


def listing(allowed: Allowed) -> list[Evaluation]:
    return list(Evaluation.select().where(within(allowed)).order_by(Evaluation.created_at.desc()))


def get(run_id: str, allowed: Allowed) -> Evaluation:
    run: Evaluation | None = Evaluation.get_or_none(Evaluation.id == run_id, within(allowed))
    if run is None:
        raise NotFound(message("run_missing", run_id=run_id))
    return run


def remove(settings: Settings, run: Evaluation) -> None:
    shutil.rmtree(folder(settings, run.id), ignore_errors=True)
    run.delete_instance()
