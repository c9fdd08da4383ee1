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
from dataclasses import dataclass, field
from functools import partial
from ipaddress import ip_address

from ragq.config import Settings
from ragq.errors import BadRequest, Unavailable
from ragq.process import release_freed_memory, spawn, start_logging
from ragq.store import database, jobs, keys, processes
from ragq.store.database import STORAGE_ERRORS

log = logging.getLogger(__name__)
SETTINGS_VARIABLE = "RAGQ_RESOLVED_SETTINGS"
STOP_SECONDS = 3
NO_AVX2 = (
    "A library died of an illegal instruction while loading. LanceDB's wheel needs a processor "
    "with AVX2. In a virtual machine, set the CPU type to 'host'; otherwise use a newer machine."
)


def join(name: str, *, durable: bool = True) -> Settings:
    """What each supervised process does first."""
    settings = Settings.model_validate_json(os.environ.pop(SETTINGS_VARIABLE))
    start_logging(name, settings.log_level)
    database.connect(settings.state, durable=durable)
    return settings


def announce_ready(name: str) -> None:
    release_freed_memory()
    processes.note_ready(name)


@dataclass
class _Child:
    name: str
    start: Callable[[], "subprocess.Popen[bytes]"]
    process: "subprocess.Popen[bytes]" = field(init=False)
    started_at: float = field(init=False)

    def launch(self) -> None:
        self.process, self.started_at = self.start(), time.monotonic()


def serve(settings: Settings, on_ready: Callable[[str], None]) -> None:
    """Run until Ctrl-C or SIGTERM. `on_ready` is given the address to open."""
    from ragq.inference.local_models import prepare_to_serve

    start_logging("ragq", settings.log_level)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    children: list[_Child] = []
    with _sole_use(settings), _listen(settings) as listener, suppress(KeyboardInterrupt):
        try:
            settings = prepare_to_serve(settings)
            _launch(settings, listener, children)
            _watch(children, partial(on_ready, _address(listener)))
        finally:
            _stop(children)


@contextmanager
def _sole_use(settings: Settings) -> Iterator[None]:
    settings.data.mkdir(parents=True, exist_ok=True)
    lock = os.open(settings.data, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Unavailable(
                f"{settings.data} is already in use by another ragq. Stop it, or choose another --data."
            ) from None
        database.migrate(settings.state)
        settings.documents.mkdir(exist_ok=True)
        for name in settings.folders:
            if any((settings.documents / name).glob("*")):
                raise BadRequest(f"{name} is both under [folders] and in documents/. Rename one.")
        jobs.release()
        processes.forget_all()
        yield
    finally:
        os.close(lock)


def _listen(settings: Settings) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(settings.host, settings.port)[0]
        is_guarded = settings.api_key or settings.trusted_networks or keys.exist()
        if not (ip_address(address[0]).is_loopback or is_guarded):
            raise BadRequest(
                f"Listening on {settings.host} would let in anyone. First set RAGQ_API_KEY or "
                "RAGQ_TRUSTED_NETWORKS, or run: ragq keys create NAME"
            )
        return socket.create_server(address, family=family, backlog=1024)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from error


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _launch(settings: Settings, listener: socket.socket, children: list[_Child]) -> None:
    from ragq.inference import setup

    def add(name: str, start: Callable[[], "subprocess.Popen[bytes]"]) -> None:
        child = _Child(name, start)
        child.launch()
        children.append(child)

    if setup.should_start_ollama(settings):
        add("ollama", partial(setup.start_ollama, settings, settings.state / "ollama.log"))
        setup.wait_for_ollama(settings, children[0].process)
    # Without the arena limit, each of the many threads would keep a heap of its own.
    own = {SETTINGS_VARIABLE: settings.model_dump_json(), "MALLOC_ARENA_MAX": "4"}
    own |= dict.fromkeys(("no_proxy", "NO_PROXY"), "*")  # what they call is never the internet
    start = partial(spawn, env=os.environ | own)
    add("web", partial(start, "ragq.web:main", listener.fileno(), pass_fds=[listener.fileno()]))
    add("indexer", partial(start, "ragq.worker:main", "indexer"))
    add("examiner", partial(start, "ragq.worker:main", "examiner"))
    add("watcher", partial(start, "ragq.watcher:main"))


def _watch(children: list[_Child], on_ready: Callable[[], None]) -> None:
    is_ready = False
    while True:
        time.sleep(0.2 if is_ready else 0.03)
        if not is_ready and (is_ready := all(processes.running().values())):
            on_ready()
            release_freed_memory()
        for child in children:
            if (code := child.process.poll()) is None:
                continue
            if code == -signal.SIGILL:
                raise Unavailable(NO_AVX2)
            if code > 0 and not is_ready and child.name in processes.NAMES:
                raise Unavailable(f"The {child.name} process could not start: see above.")
            if time.monotonic() > child.started_at + 1:  # one that dies at once must not spin
                with suppress(*STORAGE_ERRORS):  # tried again at the next look
                    jobs.release(child.process.pid)
                    log.warning("the %s process ended (%s); starting another", child.name, code)
                    child.launch()


def _stop(children: list[_Child]) -> None:
    """Every process is built to be killed at any moment, so none has anything to finish."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    for child in children:
        child.process.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(STOP_SECONDS)
        child.process.kill()
        child.process.wait()
