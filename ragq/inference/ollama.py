"""The client of Ollama: its chat model, its embedders, and getting models into it."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ragq.config import Settings
from ragq.errors import ModelError, ModelMissing
from ragq.inference.chat import Messages, Sampling, Usage
from ragq.inference.server import Frame, ModelServer, as_text, reason_in, sampling_options
from ragq.language import message

KEEP_LOADED = "24h"
DESCRIBE_SECONDS = 10
TRANSFER_SECONDS = 3600


@dataclass(frozen=True)
class Step:
    """Progress in getting a model."""

    status: str
    completed: int = 0
    total: int = 0


@dataclass(frozen=True)
class Description:
    """What Ollama says of a model."""

    can_think: bool
    parser: str
    """The name of the built-in parser that reads its replies, if it has one."""
    requires: str
    """The oldest Ollama that runs it, if its publisher states one."""


class Ollama(ModelServer):
    """An Ollama server, and the chat model on it that the settings name."""

    title = "Ollama"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, settings.ollama_url)

    # What the server has

    def server_version(self) -> str:
        """Give the release of Ollama itself, such as "0.24.0"."""
        with self._translated_errors():
            return as_text(self._get("/api/version")["version"])

    def models(self) -> dict[str, str]:
        """Give each model's digest, by its name."""
        with self._translated_errors():
            listed = self._get("/api/tags")["models"] or []
            return {model["name"]: model["digest"] for model in listed}

    def digest(self, model: str) -> str:
        """Give the digest of a model's manifest, or raise ModelMissing."""
        models = {name.lower(): digest for name, digest in self.models().items()}
        if digest := models.get(model.lower()) or models.get(f"{model.lower()}:latest"):
            return digest
        raise _missing(model)

    def is_up(self) -> bool:
        """Say whether the server answers."""
        try:
            self.models()
        except ModelError:
            return False
        return True

    def describe(self) -> Description:
        """Ask about the chat model. This does not load it."""
        with self._translated_errors():
            (shown,) = self._lines("/api/show", {"model": self.model}, timeout=DESCRIBE_SECONDS)
            parser = re.search(r"^PARSER (\S+)$", shown.get("modelfile", ""), re.MULTILINE)
            return Description(
                can_think="thinking" in shown.get("capabilities", []),
                parser=parser[1] if parser else "",
                requires=as_text(shown.get("requires", "")),
            )

    # Using a model

    def version(self) -> str:
        return self.digest(self.model)

    def can_think(self) -> bool:
        return self.describe().can_think

    def embed(self, model: str, texts: Sequence[str]) -> list[list[float]]:
        """Give a vector for each text, or raise PromptTooLong in place of cutting one."""
        request = {"model": model, "input": texts, "truncate": False, "keep_alive": KEEP_LOADED}
        vectors = []
        with self._translated_errors():
            for reply in self._lines("/api/embed", request):
                vectors += reply["embeddings"]
        if len(vectors) != len(texts):
            raise ModelError(
                message("model_vector_count", model=model, vectors=len(vectors), texts=len(texts))
            )
        return vectors

    def _chat(
        self, messages: Messages, max_tokens: int, sampling: Sampling, **more: object
    ) -> Iterator[Frame]:
        options = sampling_options(sampling) | {
            "num_predict": max_tokens,
            "num_ctx": self.context_tokens,  # The same in every call: a change reloads the model.
        }
        request = {
            "model": self.model,
            "messages": messages,
            "options": options,
            "think": sampling.think,
            "keep_alive": KEEP_LOADED,
            # With these two off, a prompt that is too long is refused, not cut.
            "truncate": False,
            "shift": False,
            **more,
        }
        if sampling.schema:
            request["format"] = sampling.schema
        for line in self._lines("/api/chat", request):
            usage = Usage(
                prompt_tokens=line.get("prompt_eval_count", 0),
                answer_tokens=line.get("eval_count", 0),
                cut_off=line.get("done_reason") == "length",
            )
            yield Frame(
                thought=line["message"].get("thinking") or "",
                said=line["message"].get("content") or "",
                logprobs=line.get("logprobs") or [],
                usage=usage if line.get("done") else None,
            )

    # Getting a model

    def pull(self, model: str) -> Iterator[Step]:
        """Have the server download a model from its library."""
        return self._steps("/api/pull", {"model": model})

    def create(self, model: str, files: dict[str, Path], quantize: str | None) -> Iterator[Step]:
        """Copy files to the server under the names given, and have it make a model of them."""
        digests = {}
        for name, file in files.items():
            status, size = message("model_copying", name=name), file.stat().st_size
            yield Step(status, 0, size)
            digests[name] = self._upload(file)
            yield Step(status, size, size)
        request = {"model": model, "files": digests, "quantize": quantize}
        yield from self._steps("/api/create", request)

    def _upload(self, file: Path) -> str:
        """Copy a file to the server unless it is there already, and give its digest."""
        with open(file, "rb") as content, self._translated_errors():
            digest = f"sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}"
            path = f"/api/blobs/{digest}"
            if not self._http.head(path).is_success:
                content.seek(0)
                self._checked(self._http.post(path, content=content, timeout=TRANSFER_SECONDS))
        return digest

    def _steps(self, path: str, request: dict[str, Any]) -> Iterator[Step]:
        with self._translated_errors():
            for reply in self._lines(path, request, timeout=TRANSFER_SECONDS):
                yield Step(reply["status"], reply.get("completed", 0), reply.get("total", 0))

    # HTTP

    def _lines(
        self, path: str, request: dict[str, Any], **options: Any
    ) -> Iterator[dict[str, Any]]:
        """Post a request, and give each line of JSON in the reply as it arrives."""
        with self._http.stream("POST", path, json=request, **options) as response:
            if response.status_code == 404:
                raise _missing(request["model"])
            for line in filter(None, self._checked(response).iter_lines()):
                reply = json.loads(line)
                if "error" in reply:
                    raise self._refusal(reason_in(reply))
                yield reply

    def _unreachable(self) -> str:
        return message("ollama_down", url=self.url)


def _missing(model: str) -> ModelMissing:
    return ModelMissing(message("ollama_lacks_model", model=model))
