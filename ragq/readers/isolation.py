"""Run readers in child processes, so that one which hangs, crashes or swells fails one file."""

import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

import psutil

from ragq.errors import RagqError, TooLarge, Unreadable
from ragq.language import message
from ragq.process import release_freed_memory, spawn
from ragq.readers.blocks import Limits
from ragq.readers.formats import as_refusal

T = TypeVar("T")
CRASHES_TO_BLAME_THE_FILE = 3
IDLE_MEMORY = 120 << 20


class Readers:
    """A pool of reader processes, started when first needed."""

    def __init__(self, limits: Limits, size: int) -> None:
        self.limits, self.size = limits, size
        self._threads = ThreadPoolExecutor(size, "reader")
        self._children: dict[int, _Child] = {}
        self._round = 0  # `stop` starts a new round; calls from an earlier one are abandoned

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        """Call a function in a reader process. Whatever goes wrong is raised as a RagqError."""
        return self._threads.submit(self._call, self._round, function, arguments)

    def stop(self) -> None:
        """End the processes, and with them all calls that are running or waiting."""
        self._round += 1
        for child in list(self._children.values()):
            child.kill()

    def close(self) -> None:
        self.stop()
        self._threads.shutdown()

    def stop_if_swollen(self) -> None:
        """End the processes if one holds more memory than an idle reader should."""
        if any(child.memory() > IDLE_MEMORY for child in list(self._children.values())):
            self.stop()

    def _call(self, round_: int, function: Callable[..., T], arguments: tuple[object, ...]) -> T:
        for _ in range(CRASHES_TO_BLAME_THE_FILE):
            if round_ != self._round:
                break
            child = self._children.get(threading.get_ident())
            if child is None or child.process.poll() is not None:
                child = self._children[threading.get_ident()] = _Child()
            try:
                result: T = child.call(function, arguments, self.limits)
                return result
            except (EOFError, OSError):
                child.kill()
        raise Unreadable(message("reading_crashes"))


class _Child:
    """One reader process, and the pipe to it."""

    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            handle = theirs.fileno()
            self.process = spawn(
                f"{__name__}:serve", handle, pass_fds=[handle], stdout=subprocess.DEVNULL
            )

    def call(self, function: Callable[..., T], arguments: object, limits: Limits) -> Any:
        self.connection.send((function, arguments))
        deadline = time.monotonic() + limits.read_seconds
        while not self.connection.poll(0.1):
            if time.monotonic() > deadline:
                self.kill()
                raise Unreadable(message("reading_too_slow", seconds=limits.read_seconds))
            if self.memory() > limits.read_memory_mb << 20:
                self.kill()
                raise TooLarge(message("reading_too_much_memory", limit=limits.read_memory_mb))
        result = self.connection.recv()
        if isinstance(result, RagqError):
            raise result
        return result

    def memory(self) -> int:
        try:
            return int(psutil.Process(self.process.pid).memory_info().rss)
        except psutil.NoSuchProcess:
            return 0

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def serve(handle: str) -> None:
    """In a reader process: answer calls until the pipe closes."""
    connection = Connection(int(handle))
    while True:
        if not connection.poll(1):
            release_freed_memory()
        try:
            function, arguments = connection.recv()
        except EOFError:
            return
        connection.send(_outcome(function, arguments))


def _outcome(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except Exception as error:  # each library fails in its own way
        return as_refusal(error)
