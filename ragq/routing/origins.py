"""Letting the pages of other sites call ragq from a browser (CORS).

This only lets such a page read replies. It gains no rights, so it must send a key.
"""

from collections.abc import Iterable, Sequence
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ragq.routing.route import IGNORED_HEADER

_METHODS = "GET, POST, PUT, DELETE"
_PREFLIGHT_SECONDS = 600


def allowing(origins: Sequence[str], app: WSGIApplication) -> WSGIApplication:
    """Wrap an app so that it answers the browser's questions about these origins."""
    allowed = {origin.lower().rstrip("/") for origin in origins}

    def wrapped(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        origin = environ.get("HTTP_ORIGIN", "")
        if origin not in allowed:
            return app(environ, start_response)
        leave = [("Access-Control-Allow-Origin", origin), ("Vary", "Origin")]
        if environ["REQUEST_METHOD"] == "OPTIONS":
            start_response("204 No Content", leave + _preflight_headers(environ))
            return []
        leave.append(("Access-Control-Expose-Headers", f"Content-Disposition, {IGNORED_HEADER}"))

        def start_with_leave(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            return start_response(status, headers + leave, *error)

        return app(environ, start_with_leave)

    return wrapped


def _preflight_headers(environ: WSGIEnvironment) -> list[tuple[str, str]]:
    """Any header is allowed, since OpenAI's client adds a dozen of its own."""
    return [
        ("Access-Control-Allow-Methods", _METHODS),
        ("Access-Control-Allow-Headers", environ.get("HTTP_ACCESS_CONTROL_REQUEST_HEADERS", "")),
        ("Access-Control-Max-Age", str(_PREFLIGHT_SECONDS)),
    ]
