"""Whether the chat model's server is up, has the model, and is fit to run it properly."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from pydantic import BaseModel, Field

from ragq.errors import ModelError, ModelMissing
from ragq.inference.ollama import Description, Ollama
from ragq.inference.openai_server import OpenAiServer
from ragq.inference.server import ModelServer
from ragq.language import message
from ragq.language.translatable import Translatable

# Token probabilities, on which one-word judgements rest, came with this release.
LEAST_VERSION = "0.12.11"
# If a built-in parser reads a model's thinking, older releases ignore a JSON schema while
# thinking is off. One parser was mended ahead of the others.
SCHEMA_VERSION = "0.31.2"
SCHEMA_VERSION_BY_PARSER = {"gemma4": "0.21.1"}
_BUILT_FROM_SOURCE = "0.0.0"


class ModelState(BaseModel):
    """The state of the chat model. One that is ready to chat may still have a `remedy`."""

    status: Literal["ready", "no_model", "down"]
    model: str
    server: Literal["ollama", "openai"] = Field(description="`openai` if `chat_url` is set.")
    version: str | None = Field(None, description="Ollama's version.")
    needed_version: str | None = Field(None, description="Given only if Ollama is older.")
    remedy: Translatable | None = None


def release(version: str) -> tuple[int, ...]:
    """Turn a version such as "0.31.2-rc1" into numbers that can be compared."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3])


def look_for_model(server: ModelServer) -> ModelState:
    """Ask a server about the chat model. Any trouble is reported in the state, not raised."""
    is_ollama = isinstance(server, Ollama)
    state = ModelState(
        status="ready", model=server.model, server="ollama" if is_ollama else "openai"
    )
    try:
        if isinstance(server, Ollama):
            _check_release(server, state)
        elif isinstance(server, OpenAiServer):
            state.remedy = _remedy_for_window(server)
    except ModelError as error:
        state.status = "no_model" if isinstance(error, ModelMissing) else "down"
        state.remedy = str(error)
    return state


def _check_release(ollama: Ollama, state: ModelState) -> None:
    """Note Ollama's version in the state, and a newer one if the model needs it."""
    digest = ollama.digest(ollama.model)
    with suppress(ModelError):  # A proxy may pass on only some of Ollama's routes.
        found = state.version = ollama.server_version()
        needed = _needed_version(_description(ollama, digest, found))
        if found != _BUILT_FROM_SOURCE and release(found) < release(needed):
            state.needed_version = needed
            state.remedy = message("ollama_too_old", found=found, needed=needed, model=ollama.model)


def _remedy_for_window(server: OpenAiServer) -> str | None:
    """Unlike Ollama's, this server's window is fixed when it starts."""
    window, needed = server.window(), server.context_tokens
    if window is None:
        return message("chat_server_window_unknown", needed=needed)
    if window < needed:
        return message("chat_server_window_small", window=window, needed=needed)
    return None


@lru_cache(maxsize=1)
def _description(ollama: Ollama, digest: str, version: str) -> Description:
    """Ollama reads the model's file to answer, so ask again only when either has changed."""
    return ollama.describe()


def _needed_version(model: Description) -> str:
    versions = [LEAST_VERSION, model.requires]
    if model.can_think and model.parser:
        versions.append(SCHEMA_VERSION_BY_PARSER.get(model.parser, SCHEMA_VERSION))
    return max(versions, key=release)
