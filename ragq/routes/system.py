"""Health, metrics, and the API's own description."""

import bottle

from ragq.operations.access import Role
from ragq.operations.status import FullHealth, Health
from ragq.routing import openapi
from ragq.routing.call import Call
from ragq.routing.replies import JSON, bare_json
from ragq.routing.route import enabled_routes, route


@route("GET /health", Role.ANYONE)
def health(call: Call) -> FullHealth | Health:
    """Answers once uploads and search work. A caller with rights is also told the state of each part."""
    return call.app.status.health(call.caller)


@route("GET /metrics", Role.ADMIN, produces=["text/plain"])
def metrics(call: Call) -> bottle.HTTPResponse:
    """Counts and timings, for Prometheus."""
    text = call.app.status.prometheus_text(call.caller)
    return bottle.HTTPResponse(text, content_type="text/plain; version=0.0.4; charset=utf-8")


@route("GET /openapi.json", Role.READER, produces=[JSON])
def describe(call: Call) -> bottle.HTTPResponse:
    """This description."""
    return bare_json(openapi.describe(enabled_routes(call.app.settings)))
