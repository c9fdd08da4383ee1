"""The Bottle app on waitress: access, the envelope, and errors. The routes are in `routes/`."""

import json
import logging
import resource
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import bottle
import waitress
from pydantic import ValidationError
from pydantic_core import to_json
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

from ragq import access, errors
from ragq.access import Role
from ragq.config import MEGABYTE
from ragq.errors import RagqError
from ragq.routes import all_routes
from ragq.routes.base import Call, Route
from ragq.routes.server import Server
from ragq.services import Services
from ragq.store.database import STORAGE_ERRORS, db
from ragq.supervisor import announce_ready, join, running

log = logging.getLogger(__name__)
THREADS_BESIDE_STREAMS = 36
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
}


def make_app(server: Server) -> bottle.Bottle:
    app = bottle.Bottle()
    for route in all_routes(server.services.settings):
        app.route(route.path, route.method, partial(_handle, server, route))
    app.default_error_handler = _unrouted
    return app


def _handle(server: Server, route: Route, /, **parts: Any) -> bottle.HTTPResponse:
    started = time.perf_counter()
    try:
        response = _respond(server, route, parts)
    except Exception as error:
        response = _failure(_as_ragq_error(error, route), route.path.startswith("/v1/"))
    finally:
        db.close()
    for name, value in _HEADERS.items():
        if name not in response.headers:
            response.set_header(name, value)
    server.metrics.observe(route.path, response.status_code, time.perf_counter() - started)
    return response


def _respond(server: Server, route: Route, parts: dict[str, Any]) -> bottle.HTTPResponse:
    environ = bottle.request.environ
    try:
        caller = access.identify(server.services.settings, environ)
    except RagqError:
        if route.role != Role.ANYONE:
            raise
        caller = access.NOBODY
    caller.require(route.role)
    call = Call(server, caller, environ, route.message)
    data = route.handler(call, **route.arguments(call), **parts)
    if isinstance(data, bottle.HTTPResponse):
        return data
    envelope = {"success": True, "code": "0", "status_code": route.status_code}
    return _json(envelope | {"message": call.message, **call.beside_data, "data": data}, 200)


def _as_ragq_error(error: Exception, route: Route) -> RagqError:
    if isinstance(error, RagqError):
        return error
    if isinstance(error, ValidationError):
        return errors.BadRequest(errors.explain(error))
    log.error("%s %s failed", route.method, route.path, exc_info=error)
    if isinstance(error, STORAGE_ERRORS):
        reason = getattr(error, "strerror", None) or error
        return errors.Unavailable(
            f"The data folder cannot be used ({reason}). Check its free space."
        )
    return RagqError("Internal error. The server's log has the details.")


def _failure(error: RagqError, for_openai: bool = False) -> bottle.HTTPResponse:
    body: dict[str, Any] = {
        "success": False,
        "error": {"message": str(error), "type": error.error} if for_openai else error.error,
        "code": str(error.status_code),
        "status_code": error.status_code,
        "message": str(error),
    }
    return bottle.HTTPResponse(json.dumps(body), error.http_status, content_type="application/json")


def _json(body: dict[str, Any], status: int) -> bottle.HTTPResponse:
    return bottle.HTTPResponse(to_json(body), status, content_type="application/json")


def _unrouted(error: bottle.HTTPError) -> str:
    bottle.response.content_type = "application/json"
    kind = errors.NotFound if error.status_code == 404 else errors.BadRequest
    return str(_failure(kind(f"{error.body} /openapi.json lists the routes.")).body)


class _Refusal(ErrorTask):
    """Waitress refuses some requests before we see them. They too get the envelope."""

    def execute(self) -> None:
        refusal: Any = self.request.error
        error: RagqError = errors.BadRequest(str(refusal.body))
        if refusal.code == 413:
            error = errors.TooLarge(
                "The request is over max_file_mb. Split it, or raise the setting."
            )
        body = _failure(error).body.encode()
        self.status = f"{refusal.code} {refusal.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _Refusal


class _Threads(ThreadPoolExecutor):
    """Waitress would start every thread and take them in turn, so that each request found a cold one."""

    def add_task(self, channel: HTTPChannel) -> None:
        self.submit(channel.service)


def main(listener: str) -> None:
    settings = join("web")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    sys.setswitchinterval(0.001)
    server = Server(Services(settings))
    http: Any = waitress.create_server(
        make_app(server),
        sockets=[socket.socket(fileno=int(listener))],
        _dispatcher=_Threads(settings.max_streams + THREADS_BESIDE_STREAMS, "http"),
        connection_limit=1000,
        channel_request_lookahead=1,
        asyncore_use_poll=True,
        recv_bytes=1 << 18,
        max_request_body_size=(settings.max_file_mb + 1) * MEGABYTE,
        clear_untrusted_proxy_headers=False,  # `access` must see them
        ident="ragq",
    )
    http.channel_class = _Channel
    server.warm_up()
    # Answering means that uploads work. Callers wait in the socket's backlog meanwhile.
    deadline = time.monotonic() + 10
    with suppress(*STORAGE_ERRORS):
        while time.monotonic() < deadline and not (running()["indexer"] and running()["watcher"]):
            time.sleep(0.02)
    announce_ready("web")
    http.run()
