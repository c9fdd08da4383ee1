"""Server-sent events."""

import json
import time
from collections.abc import Generator, Iterator

import bottle
from pydantic_core import to_jsonable_python

from ragq.routing.call import Call
from ragq.store.database import db

EVENT_STREAM = "text/event-stream"
HEARTBEAT_SECONDS = 15

Events = Generator[str | None, None, None]
"""None means that there is nothing to say yet. It is a chance to notice that the client has gone."""


def event(data: object, name: str = "") -> str:
    """Format one event. It is all ASCII, since some clients decode each network read apart."""
    text = data if isinstance(data, str) else json.dumps(to_jsonable_python(data))
    return f"event: {name}\ndata: {text}\n\n" if name else f"data: {text}\n\n"


def stream(call: Call, events: Events) -> bottle.HTTPResponse:
    """Reply with these events, until they end or the client hangs up."""
    call.streams.take()

    def body() -> Iterator[bytes]:
        spoke_at = time.monotonic()
        try:
            for text in events:
                db.close()  # an open stream must not keep a connection from the pool
                if call.has_hung_up():
                    return
                if text or time.monotonic() > spoke_at + HEARTBEAT_SECONDS:
                    spoke_at = time.monotonic()
                    yield (text or ": waiting\n\n").encode()
        finally:
            call.streams.release()
            events.close()
            db.close()

    return bottle.HTTPResponse(
        body(), content_type=f"{EVENT_STREAM}; charset=utf-8", x_accel_buffering="no"
    )
