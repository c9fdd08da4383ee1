"""What every client of a model server shares: timeouts, no proxy, and never a prompt cut short."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import httpx

from ragq.config import Settings
from ragq.errors import ModelDown, ModelError, PromptTooLong
from ragq.inference.chat import GREEDY, ChatModel, Messages, Sampling, Usage
from ragq.inference.thinking import Piece, separate_thinking
from ragq.language import message

QUICK_SECONDS = 2
LONGEST_REASON = 300
ASK_FOR_ODDS = {"logprobs": True, "top_logprobs": 20}

# A server's own value applies to every option that a request leaves out. Penalties must be off:
# they punish quoting the evidence, and skew a one-word judgement whose words are in the prompt.
_FIXED_OPTIONS = {
    "top_k": 20,
    "top_p": 0.95,
    "min_p": 0,
    "presence_penalty": 0,
    "frequency_penalty": 0,
    "repeat_penalty": 1,
}
# A model that always takes the likeliest token tends to think in circles.
_LEAST_THINKING_TEMPERATURE = 0.6
# How Ollama, llama.cpp and vLLM speak of the window when a prompt does not fit it.
_WORDS_FOR_WINDOW = ("context length", "context size", "max_model_len", "maximum model length")


@dataclass(frozen=True)
class Frame:
    """One step of a streamed reply."""

    thought: str = ""
    said: str = ""
    logprobs: list[Any] = field(default_factory=list)
    """If they were asked for, each token's likeliest rivals, in OpenAI's format."""
    usage: Usage | None = None
    """Only the last frame of a whole reply has it."""


class ModelServer(ChatModel):
    """A chat model that is reached over HTTP. A subclass speaks one server's protocol."""

    title: str
    """What messages call the server."""

    def __init__(self, settings: Settings, url: str) -> None:
        self.url = url
        self.model = settings.chat_model
        self.context_tokens = settings.context_tokens
        self._http = httpx.Client(
            base_url=url,
            timeout=httpx.Timeout(settings.model_timeout_seconds, connect=QUICK_SECONDS),
            trust_env=False,
            verify=url.startswith("https"),  # Loading certificates takes time and memory.
        )

    @abstractmethod
    def _chat(
        self, messages: Messages, max_tokens: int, sampling: Sampling, **more: object
    ) -> Iterator[Frame]:
        """Send a chat request, with `more` as further fields, and give its frames."""

    @abstractmethod
    def _unreachable(self) -> str:
        """Say that the server does not answer, and what to do about it."""

    def stream(
        self,
        messages: Messages,
        max_tokens: int,
        sampling: Sampling = GREEDY,
        usage: Usage | None = None,
    ) -> Iterator[Piece]:
        frames = self._chat(messages, max_tokens, sampling)
        return separate_thinking(self._pieces(frames, usage or Usage()))

    def choose(self, messages: Messages, choices: Sequence[str]) -> list[float]:
        weights = dict.fromkeys((choice.casefold() for choice in choices), 0.0)
        with self._translated_errors():
            frames = self._chat(messages, 1, GREEDY, **ASK_FOR_ODDS)
            tokens = [token for frame in frames for token in frame.logprobs]
            for rival in tokens[0].get("top_logprobs", []) if tokens else []:
                word = rival["token"].strip().casefold()
                if word in weights:
                    weights[word] += math.exp(rival["logprob"])
        total = sum(weights.values())
        if not total:
            listed = ", ".join(choices)
            raise ModelError(message("model_chose_nothing", model=self.model, choices=listed))
        return [weights[choice.casefold()] / total for choice in choices]

    def _pieces(self, frames: Iterator[Frame], usage: Usage) -> Iterator[Piece]:
        with self._translated_errors():
            for frame in frames:
                if frame.thought:
                    yield Piece("think", as_text(frame.thought))
                if frame.said:
                    yield Piece("response", as_text(frame.said))
                if frame.usage:
                    vars(usage).update(vars(frame.usage))
                    return
        raise ModelDown(message("model_server_broke_off", server=self.title))

    def _get(self, path: str) -> Any:
        return self._checked(self._http.get(path, timeout=QUICK_SECONDS)).json()

    def _checked(self, response: httpx.Response) -> httpx.Response:
        """Give back a successful response, and raise the error that fits any other."""
        if response.is_success:
            return response
        reason = response.read().decode(errors="replace")
        with suppress(ValueError, LookupError, TypeError):  # A proxy's error is not JSON.
            reason = reason_in(response.json())
        # A server's fault may pass, but a text that embeds as NaN will do so again.
        is_busy_or_faulty = response.is_server_error or response.status_code == 429
        raise self._refusal(reason, may_pass=is_busy_or_faulty and "NaN" not in reason)

    def _refusal(self, reason: str, *, may_pass: bool = False) -> ModelError:
        """Choose the error for what the server has reported."""
        if any(words in reason for words in _WORDS_FOR_WINDOW):
            return PromptTooLong(message("model_prompt_too_long"))
        report = message("model_server_reports", server=self.title, reason=reason[:LONGEST_REASON])
        return ModelDown(report) if may_pass else ModelError(report)

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        """Raise ModelDown for a failed connection, or for a reply of the wrong shape."""
        try:
            yield
        except httpx.ReadTimeout as error:
            raise ModelDown(
                message("model_server_slow", server=self.title, url=self.url)
            ) from error
        except httpx.HTTPError as error:
            raise ModelDown(self._unreachable()) from error
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            strange = message("model_server_is_something_else", server=self.title, url=self.url)
            raise ModelDown(strange) from error


def sampling_options(sampling: Sampling) -> dict[str, Any]:
    """Give every sampling option, under the names that the servers have in common."""
    least_temperature = _LEAST_THINKING_TEMPERATURE if sampling.think else 0
    options: dict[str, Any] = {
        **_FIXED_OPTIONS,
        "temperature": max(sampling.temperature, least_temperature),
        "seed": sampling.seed,
    }
    if sampling.stop:
        options["stop"] = sampling.stop
    return options


def reason_in(reply: Any) -> str:
    """Read an error's text, which Ollama gives as `error` and the others as `error.message`."""
    error = reply["error"]
    return as_text(error["message"] if isinstance(error, dict) else error)


def as_text(value: object) -> str:
    """Check that a value in a reply is text."""
    if not isinstance(value, str):
        raise TypeError(value)
    return value
