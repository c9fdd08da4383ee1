"""The one Ollama client: timeouts, no proxy, and never a prompt cut short."""

import hashlib
import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from ragq.config import Settings
from ragq.errors import ModelDown, ModelError, ModelMissing, PromptTooLong
from ragq.inference.chat import GREEDY, ChatModel, Messages, Sampling, Usage
from ragq.inference.thinking import Piece, separate_thinking
from ragq.language import message

KEEP_LOADED = "24h"
QUICK_SECONDS = 2
DESCRIBE_SECONDS = 10
TRANSFER_SECONDS = 3600

# A model's own value applies to every option that a request leaves out. Penalties must be off:
# they punish quoting the evidence, and skew a one-word judgement whose words are in the prompt.
_SAMPLING_OPTIONS = {
    "top_k": 20,
    "top_p": 0.95,
    "min_p": 0,
    "presence_penalty": 0,
    "frequency_penalty": 0,
    "repeat_penalty": 1,
}
# A model that always takes the likeliest token tends to think in circles.
_LEAST_THINKING_TEMPERATURE = 0.6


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


class Ollama(ChatModel):
    """An Ollama server, and the chat model on it that the settings name."""

    def __init__(self, settings: Settings) -> None:
        self.url = settings.ollama_url
        self.model = settings.chat_model
        self.context_tokens = settings.context_tokens
        self._http = httpx.Client(
            base_url=self.url,
            timeout=httpx.Timeout(settings.model_timeout_seconds, connect=QUICK_SECONDS),
            trust_env=False,
            verify=self.url.startswith("https"),  # Loading certificates takes time and memory.
        )

    # What the server has

    def server_version(self) -> str:
        """Give the release of Ollama itself, such as "0.24.0"."""
        with self._translated_errors():
            return _text(self._get("/api/version")["version"])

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
            (shown,) = self._frames("/api/show", {"model": self.model}, timeout=DESCRIBE_SECONDS)
            parser = re.search(r"^PARSER (\S+)$", shown.get("modelfile", ""), re.MULTILINE)
            return Description(
                can_think="thinking" in shown.get("capabilities", []),
                parser=parser[1] if parser else "",
                requires=_text(shown.get("requires", "")),
            )

    # Using a model

    def version(self) -> str:
        return self.digest(self.model)

    def can_think(self) -> bool:
        return self.describe().can_think

    def stream(
        self,
        messages: Messages,
        max_tokens: int,
        sampling: Sampling = GREEDY,
        usage: Usage | None = None,
    ) -> Iterator[Piece]:
        request = self._chat_request(messages, max_tokens, sampling)
        return separate_thinking(self._pieces(request, usage or Usage()))

    def choose(self, messages: Messages, choices: Sequence[str]) -> list[float]:
        request = self._chat_request(messages, 1, GREEDY) | {"logprobs": True, "top_logprobs": 20}
        weights = dict.fromkeys((choice.casefold() for choice in choices), 0.0)
        with self._translated_errors():
            for frame in self._frames("/api/chat", request):
                first_token = (frame.get("logprobs") or [{}])[0]
                for candidate in first_token.get("top_logprobs", []):
                    word = candidate["token"].strip().casefold()
                    if word in weights:
                        weights[word] += math.exp(candidate["logprob"])
        total = sum(weights.values())
        if not total:
            listed = ", ".join(choices)
            raise ModelError(message("model_chose_nothing", model=self.model, choices=listed))
        return [weights[choice.casefold()] / total for choice in choices]

    def embed(self, model: str, texts: Sequence[str]) -> list[list[float]]:
        """Give a vector for each text, or raise PromptTooLong in place of cutting one."""
        request = {"model": model, "input": texts, "truncate": False, "keep_alive": KEEP_LOADED}
        vectors = []
        with self._translated_errors():
            for frame in self._frames("/api/embed", request):
                vectors += frame["embeddings"]
        if len(vectors) != len(texts):
            raise ModelError(
                message("model_vector_count", model=model, vectors=len(vectors), texts=len(texts))
            )
        return vectors

    def _chat_request(
        self, messages: Messages, max_tokens: int, sampling: Sampling
    ) -> dict[str, Any]:
        least_temperature = _LEAST_THINKING_TEMPERATURE if sampling.think else 0
        options: dict[str, Any] = {
            **_SAMPLING_OPTIONS,
            "temperature": max(sampling.temperature, least_temperature),
            "seed": sampling.seed,
            "num_predict": max_tokens,
            "num_ctx": self.context_tokens,  # The same in every call: a change reloads the model.
        }
        if sampling.stop:
            options["stop"] = sampling.stop
        request = {
            "model": self.model,
            "messages": messages,
            "options": options,
            "think": sampling.think,
            "keep_alive": KEEP_LOADED,
            # With these two off, a prompt that is too long is refused, not cut.
            "truncate": False,
            "shift": False,
        }
        if sampling.schema:
            request["format"] = sampling.schema
        return request

    def _pieces(self, request: dict[str, Any], usage: Usage) -> Iterator[Piece]:
        with self._translated_errors():
            for frame in self._frames("/api/chat", request):
                if thought := frame["message"].get("thinking"):
                    yield Piece("think", _text(thought))
                if said := frame["message"].get("content"):
                    yield Piece("response", _text(said))
                if frame.get("done"):
                    usage.prompt_tokens = frame.get("prompt_eval_count", 0)
                    usage.answer_tokens = frame.get("eval_count", 0)
                    usage.cut_off = frame.get("done_reason") == "length"
                    return
        raise ModelDown(message("ollama_broke_off"))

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
                _checked(self._http.post(path, content=content, timeout=TRANSFER_SECONDS))
        return digest

    def _steps(self, path: str, request: dict[str, Any]) -> Iterator[Step]:
        with self._translated_errors():
            for frame in self._frames(path, request, timeout=TRANSFER_SECONDS):
                yield Step(frame["status"], frame.get("completed", 0), frame.get("total", 0))

    # HTTP

    def _get(self, path: str) -> Any:
        return _checked(self._http.get(path, timeout=QUICK_SECONDS)).json()

    def _frames(
        self, path: str, request: dict[str, Any], **options: Any
    ) -> Iterator[dict[str, Any]]:
        """Post a request, and give each line of JSON in the reply as it arrives."""
        with self._http.stream("POST", path, json=request, **options) as response:
            if response.status_code == 404:
                raise _missing(request["model"])
            for line in filter(None, _checked(response).iter_lines()):
                frame = json.loads(line)
                if "error" in frame:
                    raise ModelError(message("ollama_reports", reason=frame["error"]))
                yield frame

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        """Raise ModelDown for a failed connection, or for a reply of the wrong shape."""
        try:
            yield
        except httpx.ReadTimeout as error:
            raise ModelDown(message("ollama_slow", url=self.url)) from error
        except httpx.HTTPError as error:
            raise ModelDown(message("ollama_down", url=self.url)) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelDown(message("ollama_is_something_else", url=self.url)) from error


def _text(value: object) -> str:
    """Check that a value in a reply is text."""
    if not isinstance(value, str):
        raise TypeError(value)
    return value


def _missing(model: str) -> ModelMissing:
    return ModelMissing(message("ollama_lacks_model", model=model))


def _checked(response: httpx.Response) -> httpx.Response:
    """Give back a successful response, and raise the error that fits any other."""
    if response.is_success:
        return response
    reason = response.read().decode(errors="replace")[:300]
    with suppress(ValueError, LookupError, TypeError):  # A proxy's error is not Ollama's JSON.
        reason = _text(response.json()["error"])[:300]
    if "context length" in reason or "context size" in reason:
        raise PromptTooLong(message("model_prompt_too_long"))
    # A server's fault may pass, but a text that embeds as NaN will do so again.
    may_pass = response.is_server_error and "NaN" not in reason
    error_type = ModelDown if may_pass else ModelError
    raise error_type(message("ollama_reports", reason=reason))
