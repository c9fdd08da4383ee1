"""How a route is declared, and what its handler is given.

A handler's `body` or `query` parameter is validated against its annotation, and what it returns
becomes the envelope's `data`. /openapi.json is made from the same annotations.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import IO, Any, TypeVar, get_type_hints
from urllib.parse import parse_qs, quote

import bottle
from pydantic import BaseModel, Field

from ragq.access import Caller, Role
from ragq.config import MEGABYTE
from ragq.errors import BadRequest, NoCollection, NoSuchCollection, TooLarge
from ragq.routes.server import Server
from ragq.services import Services
from ragq.shapes import Input, Limit, Offset
from ragq.store import documents
from ragq.store.tables import Allowed, Task

Handler = TypeVar("Handler", bound=Callable[..., Any])
MAX_JSON_MB = 32


class Page(Input):
    limit: Limit = 100
    offset: Offset = 0


class Submission(Input):
    request_id: str = Field("", max_length=200)


class Started(BaseModel):
    task_id: str
    message: str


@dataclass
class Call:
    server: Server
    caller: Caller
    environ: dict[str, Any]
    message: str
    beside_data: dict[str, Any] = field(default_factory=dict)

    @property
    def services(self) -> Services:
        return self.server.services

    def collections(self, named: Sequence[str] | None = None) -> Allowed:
        """The collections that the call covers: those named, or all that the caller may read."""
        if named is None:
            return self.caller.collections
        if not named:
            raise NoCollection("The list of collections is empty. Name one, or leave it out.")
        self.caller.require_collections(named)
        # One whose share is unmounted has no folder, but still has documents.
        for name in set(named) - self.services.folders.collections().keys():
            if name not in documents.counts():
                raise NoSuchCollection(f"There is no collection {name}. See GET /collections.")
        return list(named)

    def request_key(self, request_id: str = "") -> str | None:
        key = self.environ.get("HTTP_IDEMPOTENCY_KEY") or request_id
        return f"{self.caller.name} {self.environ['PATH_INFO']} {key}" if key else None

    def submit(
        self,
        type_: str,
        description: str,
        job: BaseModel,
        collections: Allowed,
        request_id: str = "",
    ) -> Task:
        key = self.request_key(request_id)
        return self.server.queue.submit(type_, description, job, collections, key)

    def body(self) -> bytes:
        length = int(self.environ.get("CONTENT_LENGTH") or 0)
        if length > MAX_JSON_MB * MEGABYTE:
            raise TooLarge(f"The body is over {MAX_JSON_MB} MB. Send it in parts.")
        return bytes(self.environ["wsgi.input"].read(length)).removeprefix(b"\xef\xbb\xbf")

    def query(self) -> dict[str, Any]:
        try:
            text = self.environ.get("QUERY_STRING", "").encode("latin-1").decode()
            fields = parse_qs(text, errors="strict", max_num_fields=200)
        except ValueError as error:
            raise BadRequest("The query string is not in UTF-8, or has too many fields.") from error
        return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    role: Role
    handler: Callable[..., Any]
    status_code: int
    message: str
    produces: tuple[str, ...]
    """Media types, for a route that does not reply in the envelope."""
    accepts: dict[str, Any] | None
    """Media type to schema, for a route that reads its own body."""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler)

    def arguments(self, call: Call) -> dict[str, BaseModel]:
        if "body" in self.hints:
            return {"body": self.hints["body"].model_validate_json(call.body().strip() or b"{}")}
        if "query" in self.hints:
            return {"query": self.hints["query"].model_validate(call.query())}
        return {}


ROUTES: list[Route] = []


def route(
    request: str,
    role: Role,
    status_code: int = 2000,
    message: str = "成功",
    *,
    produces: Sequence[str] = (),
    accepts: dict[str, Any] | None = None,
) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        method, path = request.split()
        ROUTES.append(
            Route(method, path, role, handler, status_code, message, tuple(produces), accepts)
        )
        return handler

    return register


def download(
    content: bytes | IO[bytes], name: str, media_type: str, disposition: str = "attachment"
) -> bottle.HTTPResponse:
    header = f"{disposition}; filename*=UTF-8''{quote(name, safe='')}"
    return bottle.HTTPResponse(content, content_type=media_type, content_disposition=header)
