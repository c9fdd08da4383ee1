"""A client of the HTTP API, for the CLI, the MCP server and the evaluation runner."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from httpx_sse import EventSource

from ragq.errors import RagqError, Unavailable
from ragq.language import message

TIMEOUT = httpx.Timeout(600, connect=5)


class Refused(RagqError):
    """The server answered with an error."""


class Client:
    def __init__(self, url: str, key: str = "") -> None:
        self.url = url.rstrip("/")
        with self._reachable():
            self.http = httpx.Client(
                base_url=self.url, timeout=TIMEOUT, trust_env=False, verify=url.startswith("https")
            )
        if key:
            self.http.headers["Authorization"] = key

    def login(self, username: str, password: str) -> None:
        credentials = {"username": username, "password": password}
        self.http.headers["Authorization"] = self.post("/auth/login", **credentials)["token"]

    def get(self, path: str, /, **query: Any) -> Any:
        return self.call("GET", path, params=_given(query))

    def post(self, path: str, /, **body: Any) -> Any:
        return self.call("POST", path, json=_given(body))

    def call(self, method: str, path: str, **request: Any) -> Any:
        """Make a request, and give the `data` of its envelope."""
        response = self.raw(method, path, **request)
        try:
            envelope = response.json()
            if str(envelope.get("code", "0")) != "0":  # some servers refuse with HTTP 200
                raise Refused(envelope.get("message"))
            return envelope.get("data")
        except (ValueError, AttributeError) as error:
            raise Refused(message("reply_not_an_envelope", url=self.url + path)) from error

    def raw(self, method: str, path: str, **request: Any) -> httpx.Response:
        with self._reachable():
            return _checked(self.http.request(method, path, **request))

    def events(self, method: str, path: str, **request: Any) -> Iterator[tuple[str, Any]]:
        """Give each server-sent event's name and its data, decoded if it is JSON."""
        with self._reachable(), self.http.stream(method, path, **request) as response:
            for event in EventSource(_checked(response)).iter_sse():
                try:
                    data = json.loads(event.data)
                except ValueError:
                    data = event.data
                yield event.event, data

    def ask(
        self, question: str, on_text: Callable[[str], None] | None = None, **fields: Any
    ) -> dict[str, Any]:
        """Ask in chat. Gives the fields of the `meta` and `finish` events, and the whole `answer`."""
        answer: dict[str, Any] = {"answer": ""}
        for name, data in self.events(
            "POST", "/rag/v3/chat", json=_given(fields | {"question": question})
        ):
            if name == "message" and data["type"] == "response":
                answer["answer"] += data["delta"]
                if on_text:
                    on_text(data["delta"])
            elif name in ("meta", "finish"):
                answer |= data
            elif name in ("reject", "error"):
                raise Refused(data.get("message") or data["delta"])
        if "sources" not in answer:
            raise Refused(message("answer_was_stopped"))
        return answer

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except (httpx.ConnectError, httpx.UnsupportedProtocol, httpx.InvalidURL) as error:
            raise Unavailable(message("server_unreachable", url=self.url)) from error
        except httpx.HTTPError as error:
            raise Unavailable(
                message("connection_failed", url=self.url, reason=str(error))
            ) from error


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    """Leave out the fields for which a command was given no value."""
    return {name: value for name, value in fields.items() if value not in (None, (), [])}


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    try:
        reason = json.loads(response.read())["message"]
    except (ValueError, KeyError, TypeError):
        reason = f"HTTP {response.status_code} from {response.url}"
    raise Refused(reason)
