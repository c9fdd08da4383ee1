"""How a route is declared.

A handler's `body` or `query` parameter is validated against its annotation, and what it returns
becomes the envelope's `data`. /openapi.json is made from the same annotations.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar, get_args, get_type_hints
from urllib.parse import quote

import bottle
from pydantic import BaseModel
from pydantic_core import from_json

from ragq.config import Settings
from ragq.operations.access import Role
from ragq.routing import envelope, fields
from ragq.routing.call import IGNORED_FIELDS, Call
from ragq.routing.forms import FORM
from ragq.routing.replies import bare_json

IGNORED_HEADER = "X-Ignored-Fields"
"""It repeats the envelope's list, for streams and other replies that have no envelope."""

Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    role: Role
    handler: Callable[..., Any]
    status_code: int
    message: str
    """The key of the envelope's message."""
    produces: tuple[str, ...]
    """Media types, for a route that does not reply in the envelope."""
    accepts: dict[str, Any] | None
    """A schema for each media type, for a route that reads its own body."""

    @property
    def is_openai(self) -> bool:
        return self.path.startswith("/v1/")

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler)

    @property
    def reply_type(self) -> Any:
        """The type of the record that the handler gives, or None if it makes its own response."""
        returned = self.hints["return"]
        if not self.produces:
            return returned
        choices = get_args(returned) or [returned]
        return next((each for each in choices if issubclass(each, BaseModel)), None)

    def respond(self, call: Call, path_parts: dict[str, Any]) -> bottle.HTTPResponse:
        """Run the handler. A record that it gives goes in the envelope, unless `produces` is set."""
        reply = self.handler(call, **self._arguments(call), **path_parts)
        if isinstance(reply, bottle.HTTPResponse):
            response = reply
        elif self.produces:
            response = bare_json(envelope.worded(call, reply))
        else:
            response = envelope.success(call, self.status_code, reply)
        if ignored := call.beside_data.get(IGNORED_FIELDS):
            names = (quote(name, safe="[]*") for name in ignored)
            response.set_header(IGNORED_HEADER, ", ".join(names))
        return response

    def _arguments(self, call: Call) -> dict[str, BaseModel]:
        """Parse the handler's `body` or `query`, if it has one, and note the fields left unread."""
        query = call.query()
        if "body" in self.hints:
            text = call.body().strip() or b"{}"
            body = self.hints["body"].model_validate_json(text)
            _note_unread(call, from_json(text), body, also=query)
            return {"body": body}
        if "query" in self.hints:
            parsed = self.hints["query"].model_validate(query)
            _note_unread(call, query, parsed)
            return {"query": parsed}
        if form := (self.accepts or {}).get(FORM):
            call.form_fields = list(form["properties"])  # `read_form` checks against them
        else:
            call.name_as_ignored(fields.checked(query, accepted={}, sent={}))
        return {}


def _note_unread(
    call: Call, sent: dict[str, Any], parsed: BaseModel, also: Iterable[str] = ()
) -> None:
    ignored = chain(fields.unread(sent, parsed), also)
    call.name_as_ignored(fields.checked(ignored, fields.spellings(type(parsed)), sent))


_DECLARED: list[Route] = []


def route(
    request: str,
    role: Role,
    status_code: int = 2000,
    message: str = "success",
    *,
    produces: Sequence[str] = (),
    accepts: dict[str, Any] | None = None,
) -> Callable[[Handler], Handler]:
    """Declare a handler for a request such as `GET /exams`, and the least role that may make it."""

    def register(handler: Handler) -> Handler:
        method, path = request.split()
        _DECLARED.append(
            Route(method, path, role, handler, status_code, message, tuple(produces), accepts)
        )
        return handler

    return register


def enabled_routes(settings: Settings) -> list[Route]:
    """List the routes declared so far, less any that a setting turns off."""
    return [each for each in _DECLARED if settings.eval_route or each.path != "/rag/eval"]
