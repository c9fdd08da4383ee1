"""The HTTP server: waitress, set up for many open streams."""

import socket
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from wsgiref.types import WSGIApplication

import waitress
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

from ragq.errors import BadRequest, RagqError, TooLarge
from ragq.language import message
from ragq.routing import envelope
from ragq.routing.replies import JSON


def make_server(
    wsgi_app: WSGIApplication, listener: socket.socket, most_threads: int, most_body_bytes: int
) -> Any:
    server: Any = waitress.create_server(
        wsgi_app,
        sockets=[listener],
        threads=0,
        connection_limit=1000,
        channel_request_lookahead=1,  # lets a handler see that its client has hung up
        asyncore_use_poll=True,
        recv_bytes=1 << 18,
        max_request_body_size=most_body_bytes,
        clear_untrusted_proxy_headers=False,  # `identity` must see them
        ident="ragq",
    )
    server.task_dispatcher = _Threads(most_threads, "http")
    server.channel_class = _Channel
    return server


class _Threads(ThreadPoolExecutor):
    """Starts threads only as they are needed.

    Waitress's own pool would start them all and take them in turn, so each request found a cold one.
    """

    def add_task(self, channel: HTTPChannel) -> None:
        self.submit(channel.service)


class _Refusal(ErrorTask):
    """Puts the envelope around the errors that waitress gives before a route is reached."""

    def execute(self) -> None:
        refusal: Any = self.request.error
        error: RagqError = BadRequest(str(refusal.body))
        if refusal.code == 413:
            error = TooLarge(message("request_too_large"))
        language = envelope.language_asked(self.request.headers.get("ACCEPT_LANGUAGE", ""))
        body = envelope.failure(error, language).body.encode()
        self.status = f"{refusal.code} {refusal.reason}"
        self.response_headers.append(("Content-Type", JSON))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _Refusal
