"""What the web process keeps between requests."""

import logging
import threading
import time
from contextlib import suppress
from typing import Literal

from prometheus_client import CollectorRegistry, Counter, Histogram
from pydantic import BaseModel

from ragq.errors import ModelError, ModelMissing, Overloaded
from ragq.pipelines.answer import respond
from ragq.pipelines.answer.retrieval import search
from ragq.queue import Queue
from ragq.services import Services
from ragq.store.chunks import Filter
from ragq.store.database import STORAGE_ERRORS, db

log = logging.getLogger(__name__)
MODEL_CHECK_SECONDS = 3


class ModelState(BaseModel):
    status: Literal["ready", "no_model", "down"]
    model: str
    remedy: str | None = None


class Slots:
    def __init__(self, count: int, refusal: str) -> None:
        self._free, self._refusal = threading.BoundedSemaphore(count), refusal

    def take(self) -> None:
        if not self._free.acquire(blocking=False):
            raise Overloaded(self._refusal)

    def release(self) -> None:
        self._free.release()


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self._count = Counter("ragq_requests", "Requests", ["route", "status"], registry=registry)
        self._time = Histogram(
            "ragq_request_seconds", "Time to reply", ["route"], registry=registry
        )
        self.first_token = Histogram("ragq_first_token_seconds", "Wait in chat", registry=registry)

    def observe(self, route: str, status: int, seconds: float) -> None:
        self._count.labels(route, status).inc()
        self._time.labels(route).observe(seconds)


class Server:
    def __init__(self, services: Services) -> None:
        settings = services.settings
        self.services = services
        self.queue = Queue(services)
        self.metrics = Metrics()
        self.streams = Slots(settings.max_streams, "Too many open streams. Poll, or try later.")
        self.chats = Slots(settings.max_chats, "Too many questions at once. Try again shortly.")
        self.stops: dict[str, tuple[str, threading.Event]] = {}
        """For each chat under way: whose it is, and how to stop it."""
        self.model = self._look_for_model()

    def warm_up(self) -> None:
        for text in ("warm up", "预热"):
            search(self.services, text, Filter(), 1)
            with suppress(ModelError):
                self.services.embedder.scale(text)
        threading.Thread(target=self._keep_model_warm, daemon=True).start()

    def _look_for_model(self) -> ModelState:
        ollama = self.services.ollama
        try:
            ollama.digest(ollama.model)
        except ModelMissing as error:
            return ModelState(status="no_model", model=ollama.model, remedy=str(error))
        except ModelError as error:
            return ModelState(status="down", model=ollama.model, remedy=str(error))
        return ModelState(status="ready", model=ollama.model)

    def _keep_model_warm(self) -> None:
        is_warm = False
        with suppress(ModelError):
            self.services.intents.classify("warm up")
        while True:
            if self.model.status == "ready" and not is_warm:
                try:
                    respond.warm_up(self.services)
                except (ModelError, *STORAGE_ERRORS) as error:
                    log.warning("the model could not be loaded: %s", error)
            is_warm = self.model.status == "ready"
            db.close()
            self.services.rest()
            time.sleep(MODEL_CHECK_SECONDS)
            self.model = self._look_for_model()
