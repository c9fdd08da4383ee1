"""The console's static files. All that it shows comes from the public API."""

from pathlib import Path

import bottle

from ragq.errors import NotFound
from ragq.language import message
from ragq.operations.access import Role
from ragq.routing.call import Call
from ragq.routing.route import route

FOLDER = Path(__file__).parent.parent / "console"
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
# Inline styles are for the evaluation report, whose frame inherits this policy.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-src blob:; object-src blob:; "
    "base-uri 'none'; frame-ancestors 'none'"
)


@route("GET /", Role.ANYONE, produces=["text/html"])
@route("GET /console/<name>", Role.ANYONE, produces=list(_TYPES.values()))
def console_file(call: Call, name: str = "index.html") -> bottle.HTTPResponse:
    """The web console."""
    for file in FOLDER.iterdir():
        if file.name == name:
            kind = f"{_TYPES[file.suffix]}; charset=utf-8"
            return bottle.HTTPResponse(
                file.read_bytes(), content_type=kind, content_security_policy=_POLICY
            )
    raise NotFound(message("console_file_missing"))
