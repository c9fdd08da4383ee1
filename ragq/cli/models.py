"""Commands that get models: into Ollama, and ready to run inside ragq."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ragq.cli.common import data_option, json_option, progress_bar, say, show
from ragq.language import message

if TYPE_CHECKING:
    from ragq.inference.ollama import Ollama, Step


@contextmanager
def _ollama(data: Path | None) -> Iterator["Ollama"]:
    """Give the running server, or one that is started for this command."""
    from ragq import config
    from ragq.inference import setup
    from ragq.inference.ollama import Ollama

    settings = config.load(data)
    server = None
    if setup.should_start_ollama(settings):
        server = setup.start_ollama(settings, Path(os.devnull))
    try:
        if server:
            setup.wait_for_ollama(settings, server)
        yield Ollama(settings)
    finally:
        if server:
            server.terminate()
            server.wait()


def _follow(ollama: "Ollama", name: str, steps: Iterable["Step"]) -> None:
    """Show a model's progress into Ollama, then say what is left to do."""
    from ragq.inference.readiness import look_for_model

    with progress_bar() as update:
        for step in steps:
            update(step.status, step.completed, step.total)
    say(message("model_ready", model=name))
    if name != ollama.model:
        say(message("model_how_to_use", model=name))
    elif remedy := look_for_model(ollama).remedy:
        say(remedy, fg="yellow")


@click.group()
def models() -> None:
    """Get the models that ragq uses."""


@models.command("list")
@data_option
@json_option
def list_models(data: Path | None) -> None:
    """List Ollama's models."""
    with _ollama(data) as ollama:
        chat = (ollama.model, f"{ollama.model}:latest")
        rows = [{"name": name, "use": "chat" if name in chat else None} for name in ollama.models()]
    show(rows, rows, "name use")


@models.command()
@click.argument("name", required=False)
@data_option
def pull(name: str | None, data: Path | None) -> None:
    """Download a model from Ollama's library: by default, the chat model."""
    with _ollama(data) as ollama:
        name = name or ollama.model
        _follow(ollama, name, ollama.pull(name))


@models.command("import")
@click.argument("source")
@click.option("--name", required=True)
@click.option("--quantize", metavar="LEVEL", help="For example q4_K_M. Only older Ollamas can.")
@data_option
def import_(source: str, name: str, quantize: str | None, data: Path | None) -> None:
    """Import a GGUF file. Older Ollamas also take a folder or a Hugging Face model."""
    from ragq.inference.importing import import_model

    with _ollama(data) as ollama:
        _follow(ollama, name, import_model(ollama, source, name, quantize))


@models.command()
@data_option
def fetch(data: Path | None) -> None:
    """Download and prepare the models that run inside ragq, as the first start does."""
    from ragq import config
    from ragq.inference.local_models import ensure_prepared

    for model in config.load(data).local_model_list:
        ensure_prepared(model.source)
        say(message("model_ready", model=model.source))


COMMANDS = (models,)
