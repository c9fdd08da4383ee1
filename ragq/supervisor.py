"""Start, watch and stop the processes of `ragq serve`."""

import fcntl
import logging
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from ipaddress import ip_address

from ragq.config import Settings
from ragq.errors import BadRequest, Unavailable
from ragq.language import message
from ragq.operations.keys import Keys
from ragq.process import release_freed_memory, spawn, start_logging
from ragq.store import database, documents, jobs, processes
from ragq.store.database import STORAGE_ERRORS

log = logging.getLogger(__name__)
SETTINGS_VARIABLE = "RAGQ_RESOLVED_SETTINGS"
STOP_SECONDS = 3
LEAST_SECONDS_BETWEEN_STARTS = 1

Start = Callable[[], "subprocess.Popen[bytes]"]
OnReady = Callable[[str, int], None]
"""Is given the address to open, and the number of documents."""


def join(name: str, *, durable: bool = True) -> Settings:
    """Take the supervisor's settings and open the database, as each child does first."""
    settings = Settings.model_validate_json(os.environ.pop(SETTINGS_VARIABLE))
    start_logging(name, settings.log_level)
    database.connect(settings.state, durable=durable)
    return settings


def announce_ready(name: str) -> None:
    """Tell the supervisor that this child has loaded what it needs."""
    release_freed_memory()
    processes.note_ready(name)


class _Child:
    """A supervised process. Making one starts it."""

    def __init__(self, name: str, start: Start) -> None:
        self.name = name
        self._start = start
        self.launch()

    def launch(self) -> None:
        self.process = self._start()
        self.started_at = time.monotonic()


def serve(settings: Settings, on_ready: OnReady) -> None:
    """Run until Ctrl-C or SIGTERM."""
    from ragq.inference.local_models import prepare_to_serve

    start_logging("ragq", settings.log_level)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    children: list[_Child] = []
    with _sole_use_of_data_folder(settings):
        _prepare_data_folder(settings)
        with _listen(settings) as listener, suppress(KeyboardInterrupt):
            try:
                for child in _launch(prepare_to_serve(settings), listener):
                    children.append(child)  # one at a time, so that all are stopped after a Ctrl-C
                _wait_until_ready(children)
                on_ready(_address(listener), sum(documents.counts().values()))
                release_freed_memory()
                while True:
                    time.sleep(0.2)
                    _replace_the_dead(children)
            finally:
                _stop(children)


@contextmanager
def _sole_use_of_data_folder(settings: Settings) -> Iterator[None]:
    settings.data.mkdir(parents=True, exist_ok=True)
    folder = os.open(settings.data, os.O_RDONLY)
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Unavailable(message("data_folder_in_use", folder=str(settings.data))) from None
        yield
    finally:
        os.close(folder)


def _prepare_data_folder(settings: Settings) -> None:
    """Migrate the database, and clear what the last run's processes left in it."""
    database.migrate(settings.state)
    settings.documents.mkdir(exist_ok=True)
    for name in settings.folders:
        if any((settings.documents / name).glob("*")):
            raise BadRequest(message("collection_in_two_places", name=name))
    jobs.release()
    processes.forget_all()


def _listen(settings: Settings) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(settings.host, settings.port)[0]
        is_guarded = settings.trusted_networks or Keys(settings.api_key).is_locked()
        if not (ip_address(address[0]).is_loopback or is_guarded):
            raise BadRequest(message("host_would_be_open", host=settings.host))
        return socket.create_server(address, family=family, backlog=1024)
    except OSError as error:
        place = f"{settings.host}:{settings.port}"
        raise Unavailable(message("cannot_listen", address=place, reason=error.strerror)) from error


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _launch(settings: Settings, listener: socket.socket) -> Iterator[_Child]:
    from ragq.inference import setup

    if setup.should_start_ollama(settings):
        ollama = _Child(
            "ollama", partial(setup.start_ollama, settings, settings.state / "ollama.log")
        )
        yield ollama
        setup.wait_for_ollama(settings, ollama.process)
    environment = os.environ | {
        SETTINGS_VARIABLE: settings.model_dump_json(),
        "MALLOC_ARENA_MAX": "4",  # otherwise each of the many threads keeps a heap of its own
        "no_proxy": "*",  # what the children call is never the internet
        "NO_PROXY": "*",
    }
    start = partial(spawn, env=environment)
    yield _Child(
        "web", partial(start, "ragq.web:main", listener.fileno(), pass_fds=[listener.fileno()])
    )
    yield _Child("indexer", partial(start, "ragq.worker:main", "indexer"))
    yield _Child("examiner", partial(start, "ragq.worker:main", "examiner"))
    yield _Child("watcher", partial(start, "ragq.watcher:main"))


def _wait_until_ready(children: list[_Child]) -> None:
    """One of our processes that exits with an error this early would only do so again."""
    while not all(processes.running().values()):
        time.sleep(0.03)
        for child in children:
            if child.name in processes.NAMES and (child.process.poll() or 0) > 0:
                raise Unavailable(message("process_did_not_start", name=child.name))
        _replace_the_dead(children)


def _replace_the_dead(children: list[_Child]) -> None:
    for child in children:
        if (code := child.process.poll()) is None:
            continue
        if code == -signal.SIGILL:
            raise Unavailable(message("processor_lacks_avx2"))
        if time.monotonic() > child.started_at + LEAST_SECONDS_BETWEEN_STARTS:
            with suppress(*STORAGE_ERRORS):  # tried again at the next look
                jobs.release(child.process.pid)
                log.warning("the %s process ended (%s); starting another", child.name, code)
                child.launch()


def _stop(children: list[_Child]) -> None:
    """End the children. Each is built to be killed at any moment, so none has work to finish."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    for child in children:
        child.process.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(STOP_SECONDS)
        child.process.kill()
        child.process.wait()
