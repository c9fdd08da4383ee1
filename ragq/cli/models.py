"""Commands that get models: into Ollama, and ready to run inside ragq."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ragq.cli.common import data_option, json_option, local_app, progress_bar, say, show
from ragq.language import message

if TYPE_CHECKING:
    from ragq.operations.models import AddedModel


def _announce(model: "AddedModel") -> None:
    say(message("model_ready", model=model.name))
    if model.next_step:
        say(model.next_step)


@click.group()
def models() -> None:
    """Get the models that ragq uses."""


@models.command("list")
@data_option
@json_option
def list_models(data: Path | None) -> None:
    """List Ollama's models."""
    rows = [model.model_dump() for model in local_app(data).models.listing()]
    show(rows, rows, "name use")


@models.command()
@click.argument("name", required=False)
@data_option
def pull(name: str | None, data: Path | None) -> None:
    """Download a model from Ollama's library: by default, the chat model."""
    with progress_bar() as update:
        added = local_app(data).models.pull(name, update)
    _announce(added)


@models.command("import")
@click.argument("source")
@click.option("--name", required=True)
@click.option("--quantize", metavar="LEVEL", help="For example q4_K_M. Only older Ollamas can.")
@data_option
def import_(source: str, name: str, quantize: str | None, data: Path | None) -> None:
    """Import a GGUF file. Older Ollamas also take a folder or a Hugging Face model."""
    with progress_bar() as update:
        added = local_app(data).models.import_(source, name, quantize, update)
    _announce(added)


@models.command()
@data_option
def fetch(data: Path | None) -> None:
    """Download and prepare the models that run inside ragq, as the first start does."""
    for source in local_app(data).models.fetch():
        say(message("model_ready", model=source))


COMMANDS = (models,)
