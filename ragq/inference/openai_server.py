"""The client of a server that speaks OpenAI's chat API, such as llama.cpp's or vLLM's."""

import json
from collections.abc import Iterator
from typing import Any

import httpx
from httpx_sse import EventSource

from ragq.config import Settings
from ragq.errors import ModelDown, ModelMissing, PromptTooLong
from ragq.inference.chat import Messages, Sampling, Usage, dialogue
from ragq.inference.server import (
    QUICK_SECONDS,
    Frame,
    ModelServer,
    reason_in,
    sampling_options,
)
from ragq.language import message

_TRIAL_TOKENS = 4


class OpenAiServer(ModelServer):
    """The server at `chat_url`, and the chat model on it that the settings name."""

    title = message("chat_server")

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, settings.chat_url.rstrip("/").removesuffix("/v1"))
        if settings.chat_api_key:
            self._http.headers["Authorization"] = f"Bearer {settings.chat_api_key}"
        self._thinks_by_version: dict[str, bool] = {}

    def version(self) -> str:
        """No digest is to be had. vLLM tells the weights' path, and llama.cpp their size."""
        card = self._card()
        with self._translated_errors():
            return f"{card.get('root') or self.model} {(card.get('meta') or {}).get('size', '')}"

    def window(self) -> int | None:
        """Give the tokens that one request may take. Only llama.cpp and vLLM are known to say."""
        card = self._card()
        with self._translated_errors():
            if card.get("owned_by") == "llamacpp":
                # Unlike its list of models, this route also checks the key.
                own = {"model": self.model}
                response = self._checked(
                    self._http.get("/props", params=own, timeout=QUICK_SECONDS)
                )
                return int(response.json()["default_generation_settings"]["n_ctx"])
            return int(card.get("max_model_len") or 0) or None

    def can_think(self) -> bool:
        """The API does not say. A model can if asking it to changes its prompt, or makes it think."""
        version = self.version()
        if version not in self._thinks_by_version:
            hello, plain, deep = dialogue("Be brief.", "Hello"), Usage(), Usage()
            list(self.stream(hello, 1, usage=plain))
            pieces = list(self.stream(hello, _TRIAL_TOKENS, Sampling(think=True), deep))
            has_thought = any(piece.type == "think" for piece in pieces)
            has_switch = plain.prompt_tokens != deep.prompt_tokens
            self._thinks_by_version[version] = has_thought or has_switch
        return self._thinks_by_version[version]

    def _card(self) -> dict[str, Any]:
        """Give the server's entry for the model, or raise ModelMissing."""
        with self._translated_errors():
            cards = self._get("/v1/models")["data"]
            for card in cards:
                if self.model in (card["id"], *card.get("aliases", ())):
                    return dict(card)
            served = ", ".join(card["id"] for card in cards)
        raise ModelMissing(
            message("chat_server_lacks_model", url=self.url, model=self.model, served=served)
        )

    def _chat(
        self, messages: Messages, max_tokens: int, sampling: Sampling, **more: object
    ) -> Iterator[Frame]:
        self._card()  # llama.cpp would answer with the model that it has, whichever was named.
        request = {
            "model": self.model,
            "messages": messages,
            "stream": True,
            "stream_options": {"include_usage": True},
            "chat_template_kwargs": {"enable_thinking": sampling.think},
            "repetition_penalty": 1,  # This is vLLM's name for `repeat_penalty`.
            **sampling_options(sampling),
            **more,
        }
        if sampling.schema:
            schema = {"name": "reply", "schema": sampling.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        try:
            response = self._open(request | {"max_tokens": max_tokens})
        except PromptTooLong:
            # vLLM also refuses a prompt that fits, if the longest reply would not fit after it.
            # The window is then the tighter limit, so ours can be left out.
            response = self._open(request)
        try:
            yield from self._frames(response)
        finally:
            response.close()

    def _open(self, request: dict[str, Any]) -> httpx.Response:
        prepared = self._http.build_request("POST", "/v1/chat/completions", json=request)
        return self._checked(self._http.send(prepared, stream=True))

    def _frames(self, response: httpx.Response) -> Iterator[Frame]:
        usage = Usage()
        for event in EventSource(response).iter_sse():
            if event.data == "[DONE]":
                yield Frame(usage=usage)
                return
            chunk = json.loads(event.data)
            if "error" in chunk:
                raise self._refusal(reason_in(chunk))
            if counted := chunk.get("usage"):
                usage.prompt_tokens = counted["prompt_tokens"]
                usage.answer_tokens = counted["completion_tokens"]
            for choice in chunk["choices"]:
                usage.cut_off |= choice.get("finish_reason") == "length"
                delta = choice["delta"]
                yield Frame(
                    thought=delta.get("reasoning_content") or delta.get("reasoning") or "",
                    said=delta.get("content") or "",
                    logprobs=(choice.get("logprobs") or {}).get("content") or [],
                )

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if response.status_code in (401, 403):
            response.close()
            raise ModelDown(message("chat_server_refuses_key", url=self.url))
        return super()._checked(response)

    def _unreachable(self) -> str:
        return message("chat_server_down", url=self.url)
