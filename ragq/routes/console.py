"""The console's static files. All that it shows comes from the public API."""

import hashlib
from functools import cache
from pathlib import Path

import bottle
import jinja2

from ragq.errors import NotFound
from ragq.language import message
from ragq.operations.access import Role
from ragq.routing.call import Call
from ragq.routing.route import route

FOLDER = Path(__file__).parent.parent / "console"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# Inline styles are for the evaluation report, whose frame inherits this policy.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob:; "
    "frame-src blob:; object-src blob:; base-uri 'none'; frame-ancestors 'none'"
)
# The shared styles come first, so that a screen's own can override them.
_STYLESHEETS = ("styles/*.css", "screens/**/*.css")
# The page names these, so that a browser need not find them one import after another.
_FIRST_MODULES = ("lib/*.js", "shell/*.js", "screens/*/routes.js")


@route("GET /", Role.ANYONE, produces=["text/html"])
def console_page(call: Call) -> bottle.HTTPResponse:
    """The web console."""
    page = _template().render(
        root=f"/console/{_fingerprint()}",
        stylesheets=_names(*_STYLESHEETS),
        first_modules=_names(*_FIRST_MODULES),
    )
    return bottle.HTTPResponse(
        page, content_type="text/html; charset=utf-8", content_security_policy=_POLICY
    )


@route("GET /console/<version>/<name:path>", Role.ANYONE, produces=list(_TYPES.values()))
def console_file(call: Call, version: str, name: str) -> bottle.HTTPResponse:
    """A file of the console. Browsers may keep it, since `version` changes when any file does."""
    if name not in _served_names():
        raise NotFound(message("console_file_missing"))
    file = FOLDER / name
    return bottle.HTTPResponse(
        file.read_bytes(),
        content_type=f"{_TYPES[file.suffix]}; charset=utf-8",
        cache_control="max-age=31536000, immutable",
    )


@cache
def _template() -> jinja2.Template:
    source = (FOLDER / "index.html").read_text("utf-8")
    return jinja2.Environment(autoescape=True).from_string(source)


@cache
def _served_names() -> list[str]:
    return _names(*(f"**/*{suffix}" for suffix in _TYPES))


def _fingerprint() -> str:
    """Hash the files as they are now, so that an edit or an upgrade shows at the next reload."""
    _served_names.cache_clear()
    digest = hashlib.sha256()
    for name in _served_names():
        digest.update((FOLDER / name).read_bytes())
    return digest.hexdigest()[:12]


def _names(*patterns: str) -> list[str]:
    files = (file for pattern in patterns for file in sorted(FOLDER.glob(pattern)))
    return [file.relative_to(FOLDER).as_posix() for file in files]
