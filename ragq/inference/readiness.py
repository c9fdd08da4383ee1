"""Whether Ollama is up, has the chat model, and is new enough to run it properly."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from pydantic import BaseModel, Field

from ragq.errors import ModelError, ModelMissing
from ragq.inference.ollama import Description, Ollama
from ragq.language import message

# Token probabilities, on which one-word judgements rest, came with this release.
LEAST_VERSION = "0.12.11"
# If a built-in parser reads a model's thinking, older releases ignore a JSON schema while
# thinking is off. One parser was mended ahead of the others.
SCHEMA_VERSION = "0.31.2"
SCHEMA_VERSION_BY_PARSER = {"gemma4": "0.21.1"}
_BUILT_FROM_SOURCE = "0.0.0"


class ModelState(BaseModel):
    """The state of the chat model. One on an Ollama that is too old is still ready to chat."""

    status: Literal["ready", "no_model", "down"]
    model: str
    version: str | None = Field(None, description="Ollama's version.")
    needed_version: str | None = Field(None, description="Given only if Ollama is older.")
    remedy: str | None = None


def release(version: str) -> tuple[int, ...]:
    """Turn a version such as "0.31.2-rc1" into numbers that can be compared."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3])


def look_for_model(ollama: Ollama) -> ModelState:
    """Ask Ollama about the chat model. Any trouble is reported in the state, not raised."""
    try:
        digest = ollama.digest(ollama.model)
    except ModelMissing as error:
        return ModelState(status="no_model", model=ollama.model, remedy=str(error))
    except ModelError as error:
        return ModelState(status="down", model=ollama.model, remedy=str(error))

    state = ModelState(status="ready", model=ollama.model)
    with suppress(ModelError):  # A proxy may pass on only some of Ollama's routes.
        found = state.version = ollama.server_version()
        needed = _needed_version(_description(ollama, digest, found))
        if found != _BUILT_FROM_SOURCE and release(found) < release(needed):
            state.needed_version = needed
            state.remedy = message("ollama_too_old", found=found, needed=needed, model=ollama.model)
    return state


@lru_cache(maxsize=1)
def _description(ollama: Ollama, digest: str, version: str) -> Description:
    """Ollama reads the model's file to answer, so ask again only when either has changed."""
    return ollama.describe()


def _needed_version(model: Description) -> str:
    versions = [LEAST_VERSION, model.requires]
    if model.can_think and model.parser:
        versions.append(SCHEMA_VERSION_BY_PARSER.get(model.parser, SCHEMA_VERSION))
    return max(versions, key=release)
