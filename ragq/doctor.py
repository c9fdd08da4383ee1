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
from ragq.config import LocalModel, Settings
from ragq.errors import ModelError, Unavailable
from ragq.inference.hub import prepared_folder
from ragq.inference.ollama import Ollama
from ragq.inference.readiness import look_for_model, release
from ragq.inference.server import ModelServer
from ragq.language import message
from ragq.pipelines.ingest import mirror
from ragq.process import cores
from ragq.store import chunks, database, documents
from ragq.store.chunks import KINDS

GIGABYTE = 1 << 30
ENOUGH_DISK = GIGABYTE
LIBRARIES = "lancedb, onnxruntime"
LEAST_SQLITE = "3.35"  # The queue's SQL uses RETURNING.
SAFE_SQLITE = "3.51.3"  # Older ones are reported to have a rare race that corrupts a WAL database.


@dataclass(frozen=True)
class Finding:
    """The result of one check. A problem makes the command fail, and a warning does not."""

    level: Literal["ok", "warning", "problem"]
    subject: str
    text: str
    remedy: str = ""


def examine(settings: Settings) -> list[Finding]:
    """Run every check, but for those that rest on something which is found to be broken."""
    app = App(settings)
    processor = _processor()
    findings = [processor, _disk(settings.data), _sqlite()]
    findings += map(_local_model, settings.local_models)
    findings.append(_chat_model(app.chat_server))
    if settings.ollama_embed_model:
        findings.append(_ollama_embedder(app.ollama, settings.ollama_embed_model))

    stored = _database(settings)
    findings.append(stored)
    if stored.level == "ok":
        findings += _folders(app)
        if processor.level == "ok":
            findings += _index(app)
    return findings


def _processor() -> Finding:
    # In a child, because on the wrong processor the import kills the process with a signal.
    trial = subprocess.run([sys.executable, "-c", f"import {LIBRARIES}"], capture_output=True)
    if trial.returncode:
        remedy = message("processor_lacks_avx2" if trial.returncode < 0 else "doctor_reinstall")
        return Finding("problem", "processor", message("doctor_libraries_fail"), remedy)
    text = message("doctor_libraries_load", cores=cores(), machine=platform.machine())
    return Finding("ok", "processor", text)


def _disk(data: Path) -> Finding:
    nearest_folder = next(folder for folder in (data, *data.parents) if folder.exists())
    free = shutil.disk_usage(nearest_folder).free
    text = message("doctor_disk_free", gigabytes=f"{free / GIGABYTE:.1f}")
    if free < ENOUGH_DISK:
        return Finding("problem", "disk", text, message("doctor_free_space"))
    return Finding("ok", "disk", text)


def _sqlite() -> Finding:
    """Check the SQLite that Peewee chose: pysqlite3's if that is newer, or else the system's."""
    found = peewee.sqlite3.sqlite_version  # type: ignore[attr-defined]
    remedy = message("doctor_upgrade_sqlite")
    if release(found) < release(LEAST_SQLITE):
        text = message("doctor_sqlite_too_old", found=found, needed=LEAST_SQLITE)
        return Finding("problem", "sqlite", text, remedy)
    if release(found) < release(SAFE_SQLITE):
        text = message("doctor_sqlite_has_race", found=found, needed=SAFE_SQLITE)
        return Finding("warning", "sqlite", text, remedy)
    return Finding("ok", "sqlite", message("doctor_sqlite_version", found=found))


def _local_model(model: LocalModel) -> Finding:
    subject = "embedder" if model.setting == "embed_model" else "model"
    if prepared_folder(model.source).exists():
        return Finding("ok", subject, message("doctor_model_prepared", source=model.source))
    key = "doctor_required_model_missing" if model.required else "doctor_optional_model_missing"
    text = message(key, source=model.source, setting=model.setting)
    return Finding("warning", subject, text, message("doctor_fetch_models"))


def _chat_model(server: ModelServer) -> Finding:
    state = look_for_model(server)
    subject, remedy = "ollama" if state.server == "ollama" else "chat", state.remedy or ""
    if state.status != "ready":
        text = message("doctor_model_unavailable", model=state.model)
        return Finding("warning", subject, text, remedy)
    if state.needed_version:
        return Finding("problem", subject, message("doctor_ollama_too_old", url=server.url), remedy)
    text = message("doctor_model_at", model=state.model, url=server.url)
    return Finding("warning" if remedy else "ok", subject, text, remedy)


def _ollama_embedder(ollama: Ollama, model: str) -> Finding:
    try:
        ollama.digest(model)
    except ModelError as error:
        text = message("doctor_model_unavailable", model=model)
        return Finding("problem", "ollama", text, str(error))
    return Finding("ok", "ollama", message("doctor_model_at", model=model, url=ollama.url))


def _database(settings: Settings) -> Finding:
    if not (settings.state / database.DATABASE_FILE).exists():
        text = message("doctor_never_served", folder=settings.data)
        return Finding("warning", "database", text, message("doctor_serve"))
    database.connect(settings.state)
    try:
        verdict = database.rows("PRAGMA quick_check(1)")[0][0]
    except (peewee.DatabaseError, *database.STORAGE_ERRORS) as error:
        verdict = str(error)
    if verdict != "ok":
        text = message("doctor_database_damaged", verdict=verdict)
        return Finding("problem", "database", text, message("doctor_restore"))
    try:
        database.refuse_newer_format(settings.state)
    except Unavailable as error:
        return Finding("problem", "database", str(error))
    if database.has_older_format():
        text = message("doctor_older_format")
        return Finding("warning", "database", text, message("doctor_back_up_and_serve"))
    document_count = sum(documents.counts().values())
    text = message("doctor_database_holds", documents=document_count, chunks=chunks.count())
    return Finding("ok", "database", text)


def _folders(app: App) -> Iterator[Finding]:
    if changed := mirror.compare(app.folders, [""]).locations():
        text = message("doctor_files_differ", count=len(changed))
        yield Finding("problem", "folders", text, message("doctor_catch_up"))
    else:
        yield Finding("ok", "folders", message("doctor_files_agree"))
    if missing := sum(document.missing for document in documents.known([""])):
        text = message("doctor_folder_missing", count=missing)
        yield Finding("warning", "folders", text, message("doctor_mount_again"))
    if failed := documents.counts_by_status().get("failed"):
        text = message("doctor_documents_failed", count=failed)
        yield Finding("warning", "documents", text, message("doctor_list_failed"))


def _index(app: App) -> Iterator[Finding]:
    wanted = set(chunks.ids_of(document.id for document in documents.known([""])))
    for kind in KINDS:
        indexed = app.index.ids(kind)
        if indexed is None:
            text = message("doctor_index_damaged", kind=kind)
            yield Finding("problem", "index", text, message("doctor_restart"))
        elif lacking := wanted.difference(indexed):
            text = message("doctor_index_lacks", kind=kind, count=len(lacking))
            yield Finding("problem", "index", text, message("doctor_catch_up"))
        else:
            yield Finding("ok", "index", message("doctor_index_whole", kind=kind))
