"""The one Ollama client: timeouts, no proxy, and never a prompt cut short."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from ragq.config import Settings
from ragq.errors import ModelDown, ModelError, ModelMissing, PromptTooLong
from ragq.inference.chat import GREEDY, ChatModel, Sampling, Usage
from ragq.inference.chat import Messages as Messages
from ragq.inference.chat import dialogue as dialogue
from ragq.inference.thinking import Piece, separate_thinking

KEEP_LOADED = "24h"


@dataclass(frozen=True)
class Step:
    """Progress in getting a model."""

    status: str
    completed: int = 0
    total: int = 0


class Ollama(ChatModel):
    def __init__(self, settings: Settings) -> None:
        self.url, self.model = settings.ollama_url, settings.chat_model
        self.context_tokens = settings.context_tokens
        self._http = httpx.Client(
            base_url=self.url,
            timeout=httpx.Timeout(settings.model_timeout_seconds, connect=2),
            trust_env=False,
            verify=self.url.startswith("https"),  # loading certificates takes time and memory
        )

    def models(self) -> dict[str, str]:
        """Each model's name and digest."""
        with self._translated_errors():
            reply = _checked(self._http.get("/api/tags", timeout=2)).json()
            return {model["name"]: model["digest"] for model in reply["models"] or []}

    def digest(self, model: str) -> str:
        models = {name.lower(): digest for name, digest in self.models().items()}
        if digest := models.get(model.lower()) or models.get(f"{model.lower()}:latest"):
            return digest
        raise _missing(model)

    def version(self) -> str:
        return self.digest(self.model)

    def is_up(self) -> bool:
        try:
            self.models()
        except ModelError:
            return False
        return True

    def embed(self, model: str, texts: Sequence[str]) -> list[list[float]]:
        request = {"model": model, "input": texts, "truncate": False, "keep_alive": KEEP_LOADED}
        with self._translated_errors():
            vectors = [
                v for frame in self._frames("/api/embed", request) for v in frame["embeddings"]
            ]
        if len(vectors) != len(texts):
            raise ModelError(f"{model} gave {len(vectors)} vectors for {len(texts)} texts.")
        return vectors

    def stream(
        self,
        messages: Messages,
        max_tokens: int,
        sampling: Sampling = GREEDY,
        usage: Usage | None = None,
    ) -> Iterator[Piece]:
        options = {"temperature": sampling.temperature, "seed": sampling.seed}
        request: dict[str, Any] = {"think": sampling.think, "options": options}
        if sampling.stop:
            request["options"]["stop"] = sampling.stop
        if sampling.schema:
            request["format"] = sampling.schema
        return separate_thinking(self._pieces(messages, max_tokens, usage or Usage(), request))

    def choose(self, messages: Messages, choices: Sequence[str]) -> list[float]:
        weights = [0.0] * len(choices)
        with self._translated_errors():
            for frame in self._chat(messages, 1, {"logprobs": True, "top_logprobs": 20}):
                for token in (frame.get("logprobs") or [{}])[0].get("top_logprobs", []):
                    for number, choice in enumerate(choices):
                        if token["token"].strip().casefold() == choice.casefold():
                            weights[number] += math.exp(token["logprob"])
        if not any(weights):
            raise ModelError(f"{self.model} answered with none of {', '.join(choices)}.")
        return [weight / sum(weights) for weight in weights]

    def can_think(self) -> bool:
        with self._translated_errors():
            (shown,) = self._frames("/api/show", {"model": self.model})
            return "thinking" in shown.get("capabilities", [])

    def pull(self, model: str) -> Iterator[Step]:
        return self._steps("/api/pull", {"model": model})

    def create(self, model: str, files: dict[str, Path], quantize: str | None) -> Iterator[Step]:
        digests = {}
        for name, file in files.items():
            size = file.stat().st_size
            yield Step(f"copying {name}", 0, size)
            with self._translated_errors(), open(file, "rb") as content:
                digests[name] = f"sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}"
                content.seek(0)
                _checked(
                    self._http.post(f"/api/blobs/{digests[name]}", content=content, timeout=None)
                )
            yield Step(f"copying {name}", size, size)
        request = {"model": model, "files": digests, "quantize": quantize}
        yield from self._steps("/api/create", request)

    def _steps(self, path: str, request: dict[str, Any]) -> Iterator[Step]:
        with self._translated_errors():
            for frame in self._frames(path, request, timeout=3600):
                yield Step(frame["status"], frame.get("completed", 0), frame.get("total", 0))

    def text(
        self, messages: Messages, max_tokens: int, sampling: Sampling = GREEDY, options: Any = None
    ) -> str:
        return super().text(messages, max_tokens, Sampling(**options) if options else sampling)

    def _pieces(
        self, messages: Messages, max_tokens: int, usage: Usage, request: dict[str, Any]
    ) -> Iterator[Piece]:
        with self._translated_errors():
            for frame in self._chat(messages, max_tokens, request):
                if thought := frame["message"].get("thinking"):
                    yield Piece("think", "" + thought)
                if said := frame["message"].get("content"):
                    yield Piece("response", "" + said)  # adding fails unless it is text
                if frame.get("done"):
                    usage.prompt_tokens = frame.get("prompt_eval_count", 0)
                    usage.answer_tokens = frame.get("eval_count", 0)
                    usage.cut_off = frame.get("done_reason") == "length"
                    return
        raise ModelDown("Ollama stopped in the middle of a reply. See its log.")

    def _chat(
        self, messages: Messages, max_tokens: int, request: dict[str, Any]
    ) -> Iterator[dict[str, Any]]:
        # One context size for every call, since a change reloads the model.
        options = {"temperature": 0, "seed": 0, "num_ctx": self.context_tokens}
        options |= {"num_predict": max_tokens, **request.get("options", {})}
        fixed = {"model": self.model, "messages": messages, "keep_alive": KEEP_LOADED}
        defaults = {"think": False, "truncate": False, "shift": False}
        return self._frames("/api/chat", defaults | request | fixed | {"options": options})

    def _frames(
        self, path: str, request: dict[str, Any], **options: Any
    ) -> Iterator[dict[str, Any]]:
        with self._http.stream("POST", path, json=request, **options) as response:
            if response.status_code == 404:
                raise _missing(request["model"])
            for line in filter(None, _checked(response).iter_lines()):
                frame = json.loads(line)
                if "error" in frame:
                    raise ModelError(f"Ollama reports: {frame['error']}")
                yield frame

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except httpx.ReadTimeout as error:
            raise ModelDown(
                f"Ollama at {self.url} is too slow. Restart it, or raise model_timeout_seconds."
            ) from error
        except httpx.HTTPError as error:
            raise ModelDown(
                f"Ollama does not answer at {self.url}. Install it (ollama.com) or start it "
                "(ollama serve), or set RAGQ_OLLAMA_URL."
            ) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelDown(f"The server at {self.url} does not reply as Ollama does.") from error


def _missing(model: str) -> ModelMissing:
    return ModelMissing(f"Ollama has no model {model}. Run: ragq models pull {model}")


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    reason = response.read().decode(errors="replace")[:300]
    if "context length" in reason or "context size" in reason:
        raise PromptTooLong("The text is too long for the model. Raise context_tokens.")
    is_passing = response.status_code >= 500 and "NaN" not in reason
    raise (ModelDown if is_passing else ModelError)(f"Ollama reports: {reason}")
