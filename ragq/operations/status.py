"""The state of the service: its processes, its chat model, and its metrics."""

import logging
from datetime import datetime
from typing import Literal

from prometheus_client import CollectorRegistry, Gauge, generate_latest
from pydantic import BaseModel

import ragq
from ragq.config import Settings
from ragq.inference.readiness import ModelState, look_for_model
from ragq.inference.server import ModelServer
from ragq.metrics import Metrics
from ragq.operations.access import Caller, Role
from ragq.store import chunks, documents, processes, tasks

log = logging.getLogger(__name__)


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class FullHealth(Health):
    version: str
    role: str
    workers: dict[str, bool]
    watcher: bool
    ollama: ModelState
    embed_model: str
    documents_folder: str | None
    utc_offset: str
    """The time zone of the times in replies, such as `+08:00`."""
    max_file_mb: int
    trash_days: float


class Status:
    def __init__(self, settings: Settings, server: ModelServer, metrics: Metrics) -> None:
        self._settings = settings
        self._server = server
        self._metrics = metrics
        self.model = look_for_model(server)
        """The chat model's state at the last check, so that no request waits for its server."""
        if self.model.needed_version:
            log.warning("%s", self.model.remedy)

    def check_model(self) -> None:
        self.model = look_for_model(self._server)

    def health(self, caller: Caller) -> FullHealth | Health:
        """Say that the service is up. A caller with any rights also gets the state of each part."""
        if caller.role == Role.ANYONE:
            return Health()
        running = processes.running()
        return FullHealth(
            version=ragq.__version__,
            role=caller.role.name.lower(),
            workers={name: running[name] for name in ("indexer", "examiner")},
            watcher=running["watcher"],
            ollama=self.model,
            embed_model=self._settings.embed_model,
            documents_folder=str(self._settings.documents) if caller.role == Role.ADMIN else None,
            utc_offset=datetime.now().astimezone().isoformat()[-len("+08:00") :],
            max_file_mb=self._settings.max_file_mb,
            trash_days=self._settings.trash_days,
        )

    def prometheus_text(self, caller: Caller) -> bytes:
        caller.require_all_collections()
        now = CollectorRegistry()
        parts_up = processes.running() | {"ollama": self.model.status == "ready"}
        for name, label, values in (
            ("tasks", "status", tasks.counts().by_status),
            ("documents", "status", documents.counts_by_status()),
            ("up", "part", parts_up),
        ):
            gauge = Gauge(f"ragq_{name}", f"{name} by {label}", [label], registry=now)
            for key, value in values.items():
                gauge.labels(key).set(value)
        Gauge("ragq_chunks", "Chunks", registry=now).set(chunks.count())
        return generate_latest(now) + generate_latest(self._metrics.registry)
