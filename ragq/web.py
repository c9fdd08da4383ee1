"""The web process: a Bottle app on waitress, serving the routes in `routes/`."""

import logging
import resource
import socket
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any

import bottle
from pydantic import ValidationError

from ragq import errors
from ragq.app import App
from ragq.config import MEGABYTE
from ragq.errors import ModelError, RagqError
from ragq.language import message
from ragq.operations.access import NOBODY, Caller, Role
from ragq.routes import all_routes
from ragq.routing import envelope, origins
from ragq.routing.call import Call
from ragq.routing.identity import identify, key_sent
from ragq.routing.route import Route
from ragq.routing.server import make_server
from ragq.slots import Slots
from ragq.store import processes
from ragq.store.chunks import Filter
from ragq.store.database import STORAGE_ERRORS, db
from ragq.supervisor import announce_ready, join

log = logging.getLogger(__name__)
THREADS_BESIDE_STREAMS = 36
MODEL_CHECK_SECONDS = 3
LONGEST_WAIT_FOR_WORKERS = 10
_SAFETY_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
}


def main(listener: str) -> None:
    """Serve on the socket with this file descriptor, which the supervisor has opened."""
    settings = join("web")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    sys.setswitchinterval(0.001)  # a busy request must not keep a quick one waiting
    app = App(settings)
    server = make_server(
        origins.allowing(settings.allowed_origins, make_wsgi_app(app)),
        socket.socket(fileno=int(listener)),
        most_threads=settings.max_streams + THREADS_BESIDE_STREAMS,
        most_body_bytes=(settings.max_file_mb + 1) * MEGABYTE,
    )
    _warm_up(app)
    threading.Thread(target=_follow_chat_model, args=(app,), daemon=True).start()
    threading.Thread(target=app.clock.run_forever, daemon=True).start()
    threading.Thread(target=app.help_desk.run_forever, daemon=True).start()
    _wait_for_workers()
    announce_ready("web")
    server.run()


def make_wsgi_app(app: App) -> bottle.Bottle:
    wsgi_app = bottle.Bottle()
    streams = Slots(app.settings.max_streams, message("too_many_streams"))
    for route in all_routes(app.settings):
        wsgi_app.route(route.path, route.method, partial(_handle, app, streams, route))
    wsgi_app.default_error_handler = _unrouted
    return wsgi_app


def _handle(app: App, streams: Slots, route: Route, /, **path_parts: Any) -> bottle.HTTPResponse:
    started = time.perf_counter()
    try:
        environ = bottle.request.environ
        call = Call(app, _caller(app, route, environ), environ, streams, message(route.message))
        response = route.respond(call, path_parts)
    except Exception as error:
        refusal = _as_ragq_error(error, route)
        response = envelope.failure(refusal, _language(), for_openai=route.is_openai)
    finally:
        db.close()  # returns this thread's connection to the pool
    for name, value in _SAFETY_HEADERS.items():
        if name not in response.headers:
            response.set_header(name, value)
    app.metrics.observe_request(route.path, response.status_code, time.perf_counter() - started)
    return response


def _caller(app: App, route: Route, environ: dict[str, Any]) -> Caller:
    """Identify the caller, and refuse one who lacks the route's role."""
    try:
        caller = identify(app.settings, app.keys, environ, key_sent(environ))
    except RagqError:
        if route.role != Role.ANYONE:
            raise
        caller = NOBODY
    caller.require(route.role)
    return caller


def _as_ragq_error(error: Exception, route: Route) -> RagqError:
    if isinstance(error, RagqError):
        return error
    if isinstance(error, ValidationError):
        return errors.as_invalid(error)
    log.error("%s %s failed", route.method, route.path, exc_info=error)
    if isinstance(error, STORAGE_ERRORS):
        reason = getattr(error, "strerror", None) or str(error)
        return errors.Unavailable(message("data_folder_unusable", reason=reason))
    return RagqError(message("internal_error"))


def _unrouted(error: bottle.HTTPError) -> str:
    bottle.response.content_type = "application/json"
    kind = errors.NotFound if error.status_code == 404 else errors.BadRequest
    refusal = kind(message("no_such_route", reason=error.body))
    return str(envelope.failure(refusal, _language()).body)


def _language() -> str | None:
    return envelope.language_of_request(bottle.request.environ)


def _warm_up(app: App) -> None:
    """Load the embedder and the index now, so that the first search is as quick as any other."""
    for text in ("warm up", "预热"):
        app.retriever.search(text, Filter(), 1)
        with suppress(ModelError):
            app.embedder.scale(text)
    # These keep state that all requests share, so they are built before there are two threads.
    _ = app.chat, app.uploads, app.status, app.logins, app.attempts, app.clock, app.first_visit


def _follow_chat_model(app: App) -> None:
    """Keep the model's state current. Whenever it comes up, load it and resume what waited for it."""
    with suppress(ModelError):
        app.intent_classifier.classify("warm up")
    was_ready = False
    while True:
        is_ready = app.status.model.status == "ready"
        if is_ready and not was_ready:
            try:
                app.gradings.resume_all()
                app.responder.warm_up()
                app.calculation_requests.read("warm up")
            except (RagqError, *STORAGE_ERRORS) as error:
                log.warning("the model is up, but could not be put to work: %s", error)
        was_ready = is_ready
        db.close()
        app.release_memory()
        time.sleep(MODEL_CHECK_SECONDS)
        app.status.check_model()


def _wait_for_workers() -> None:
    """An answer from /health promises that uploads work. Callers wait in the backlog meanwhile."""
    deadline = time.monotonic() + LONGEST_WAIT_FOR_WORKERS
    with suppress(*STORAGE_ERRORS):
        while time.monotonic() < deadline:
            running = processes.running()
            if running["indexer"] and running["watcher"]:
                return
            time.sleep(0.02)
