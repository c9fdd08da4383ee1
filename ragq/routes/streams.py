"""Server-sent events."""

import json
import time
from collections.abc import Callable, Generator, Iterator

import bottle
from pydantic_core import to_jsonable_python

from ragq.routes.base import Call
from ragq.store.database import db

EVENT_STREAM = "text/event-stream"
HEARTBEAT_SECONDS = 15

Events = Generator[str | None, None, None]
"""None means that there is nothing to say yet: a chance to notice that the client has gone."""


def event(data: object, name: str = "") -> str:
    """In ASCII, since some clients decode each network read apart."""
    text = data if isinstance(data, str) else json.dumps(to_jsonable_python(data))
    return f"event: {name}\ndata: {text}\n\n" if name else f"data: {text}\n\n"


def hung_up(call: Call) -> Callable[[], bool]:
    check: Callable[[], bool] = call.environ.get("waitress.client_disconnected", lambda: False)
    return check


def stream(call: Call, events: Events) -> bottle.HTTPResponse:
    call.server.streams.take()

    def body() -> Iterator[bytes]:
        spoke_at = time.monotonic()
        try:
            for text in events:
                db.close()
                if hung_up(call)():
                    return
                if text or time.monotonic() > spoke_at + HEARTBEAT_SECONDS:
                    spoke_at = time.monotonic()
                    yield (text or ": waiting\n\n").encode()
        finally:
            call.server.streams.release()
            events.close()
            db.close()

    return bottle.HTTPResponse(
        body(), content_type=f"{EVENT_STREAM}; charset=utf-8", x_accel_buffering="no"
    )
