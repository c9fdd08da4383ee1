"""Check an installation. Each finding comes with its remedy."""

import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import peewee

from ragq.app import App
from ragq.config import Settings
from ragq.errors import ModelError
from ragq.inference.hub import prepared_folder
from ragq.pipelines.ingest import mirror
from ragq.process import cores
from ragq.store import chunks, database, documents
from ragq.store.chunks import KINDS
from ragq.supervisor import NO_AVX2

ENOUGH_DISK = 1 << 30
CATCH_UP = "A running ragq catches up by itself. Otherwise run: ragq serve"


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "problem"]
    subject: str
    text: str
    remedy: str = ""


def examine(settings: Settings) -> list[Finding]:
    app = App(settings)
    processor = _processor()
    findings = [processor, _disk(settings.data), *_models(app)]
    if not (settings.state / database.DATABASE_FILE).exists():
        return [
            *findings,
            Finding(
                "warning", "database", f"{settings.data} has never been served.", "Run: ragq serve"
            ),
        ]
    findings.append(_database(settings))
    if findings[-1].level == "ok":
        findings += _folders(app)
        if processor.level == "ok":
            findings += _index(app)
    return findings


def _processor() -> Finding:
    if code := subprocess.run(
        [sys.executable, "-c", "import lancedb, onnxruntime"], capture_output=True
    ).returncode:
        return Finding(
            "problem",
            "processor",
            "The libraries do not load.",
            NO_AVX2 if code < 0 else "Reinstall ragq.",
        )
    return Finding("ok", "processor", f"{cores()} {platform.machine()} cores; the libraries load.")


def _disk(data: Path) -> Finding:
    free = shutil.disk_usage(
        next(folder for folder in (data, *data.parents) if folder.exists())
    ).free
    text = f"{free / (1 << 30):.1f} GB free."
    if free < ENOUGH_DISK:
        return Finding("problem", "disk", text, "Free some space: ragq trash --purge")
    return Finding("ok", "disk", text)


def _models(app: App) -> Iterator[Finding]:
    settings = app.settings
    for source in settings.local_models:
        if prepared_folder(source).exists():
            yield Finding("ok", "embedder", f"{source} is prepared.")
        else:
            yield Finding(
                "warning",
                "embedder",
                f"{source} is not prepared.",
                "Run ragq serve once with a network, or install a bundle.",
            )
    for model in filter(None, (settings.chat_model, settings.ollama_embed_model)):
        try:
            app.ollama.digest(model)
            yield Finding("ok", "ollama", f"{model} is at {settings.ollama_url}.")
        except ModelError as error:
            yield Finding(
                "warning" if model == settings.chat_model else "problem",
                "ollama",
                f"{model} is not available.",
                str(error),
            )


def _database(settings: Settings) -> Finding:
    database.connect(settings.state)
    try:
        verdict = database.rows("PRAGMA quick_check(1)")[0][0]
    except (peewee.DatabaseError, *database.STORAGE_ERRORS) as error:
        verdict = str(error)
    if verdict != "ok":
        return Finding(
            "problem",
            "database",
            f"It is damaged: {verdict}",
            "Restore a backup: ragq restore ARCHIVE",
        )
    return Finding(
        "ok", "database", f"{sum(documents.counts().values())} documents, {chunks.count()} chunks."
    )


def _folders(app: App) -> Iterator[Finding]:
    if changed := mirror.compare(app.folders, [""]).locations():
        yield Finding(
            "problem", "folders", f"{len(changed)} files differ from the database.", CATCH_UP
        )
    else:
        yield Finding("ok", "folders", "They agree with the database.")
    if missing := sum(document.missing for document in documents.known([""])):
        remedy = "Mount the folder again, or run: ragq sync --confirm-removal"
        yield Finding(
            "warning", "folders", f"The folder of {missing} documents is missing.", remedy
        )
    if failed := documents.counts_by_status().get("failed"):
        yield Finding(
            "warning",
            "documents",
            f"{failed} could not be read.",
            "See why: ragq list --status failed",
        )


def _index(app: App) -> Iterator[Finding]:
    wanted = set(chunks.ids_of(document.id for document in documents.known([""])))
    for kind in KINDS:
        indexed = app.index.ids(kind)
        if indexed is None:
            yield Finding(
                "problem",
                "index",
                f"The {kind} table is damaged or missing.",
                "Restart ragq, which rebuilds it.",
            )
        elif lacking := wanted.difference(indexed):
            yield Finding(
                "problem", "index", f"The {kind} table lacks {len(lacking)} chunks.", CATCH_UP
            )
        else:
            yield Finding("ok", "index", f"The {kind} table has every chunk.")
