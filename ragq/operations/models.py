"""Getting models: into Ollama, and ready to run inside ragq."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from ragq.config import Settings
from ragq.inference import setup
from ragq.inference.importing import import_model
from ragq.inference.local_models import ensure_prepared
from ragq.inference.ollama import Ollama, Step
from ragq.inference.readiness import look_for_model
from ragq.language import message

ShowProgress = Callable[[str, int, int], None]
"""It is given what is being done, how much is done, and how much there is to do."""


class ListedModel(BaseModel):
    """A model that Ollama has, and what ragq uses it for."""

    name: str
    use: str | None


class AddedModel(BaseModel):
    """A model that Ollama has just got, and anything that is left to do before ragq can use it."""

    name: str
    next_step: str | None


class Models:
    """Models are managed at the machine's own shell, so these operations take no caller."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._ollama = Ollama(settings)

    def listing(self) -> list[ListedModel]:
        """List Ollama's models."""
        with self._running_ollama():
            names = self._ollama.models()
        return [
            ListedModel(name=name, use="chat" if self._is_chat_model(name) else None)
            for name in names
        ]

    def pull(self, name: str | None, show: ShowProgress) -> AddedModel:
        """Download a model from Ollama's library: the chat model, if none is named."""
        name = name or self._settings.chat_model
        return self._add(name, self._ollama.pull(name), show)

    def import_(
        self, source: str, name: str, quantize: str | None, show: ShowProgress
    ) -> AddedModel:
        """Put a file, a folder or a Hugging Face model into Ollama."""
        return self._add(name, import_model(self._ollama, source, name, quantize), show)

    def fetch(self) -> Iterator[str]:
        """Prepare every local model, and give the source of each as it becomes ready."""
        for model in self._settings.local_models:
            ensure_prepared(model.source)
            yield model.source

    def _add(self, name: str, steps: Iterable[Step], show: ShowProgress) -> AddedModel:
        """Work through the steps, which ask nothing of Ollama until they are iterated."""
        with self._running_ollama():
            for step in steps:
                show(step.status, step.completed, step.total)
            if self._is_chat_model(name):
                return AddedModel(name=name, next_step=look_for_model(self._ollama).remedy)
        return AddedModel(name=name, next_step=message("model_how_to_use", model=name))

    def _is_chat_model(self, name: str) -> bool:
        return name.removesuffix(":latest") == self._settings.chat_model.removesuffix(":latest")

    @contextmanager
    def _running_ollama(self) -> Iterator[None]:
        """Start an Ollama for the length of the block, if none is running."""
        if not setup.should_start_ollama(self._settings):
            yield
            return
        with setup.start_ollama(self._settings, Path(os.devnull)) as server:
            try:
                setup.wait_for_ollama(self._settings, server)
                yield
            finally:
                server.terminate()
