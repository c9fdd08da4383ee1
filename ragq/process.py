"""Starting children that cannot outlive their parent, and a process's own cores, memory and log."""

import ctypes
import gc
import logging
import os
import signal
import subprocess
import sys
from importlib import import_module
from typing import Any

PR_SET_PDEATHSIG = 1
# At Python's default of 700, a sixth of the time to load the libraries goes on looking for cycles.
NEW_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def spawn(target: str, *arguments: object, **options: Any) -> "subprocess.Popen[bytes]":
    """Call `module:function` with the arguments, as strings, in a fresh interpreter.

    The kernel ties the child to the calling thread, so call this from one that lasts.
    """
    command = [
        sys.executable,
        "-P",
        "-Xutf8",
        "-m",
        __name__,
        str(os.getpid()),
        target,
        *map(str, arguments),
    ]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, **options)


def become(*command: str) -> None:
    """A target for `spawn` that runs another program, which is left to stop its own children."""
    _end_with_parent(signal.SIGTERM)
    os.execvp(command[0], command)


def cores() -> int:
    return len(os.sched_getaffinity(0))


def release_freed_memory() -> None:
    """Return freed memory to the system. After a model or a large file, glibc would keep much of it."""
    ctypes.CDLL(None).malloc_trim(0)


def start_logging(name: str, level: str) -> None:
    logging.basicConfig(format=f"%(asctime)s %(levelname)s {name}: %(message)s")
    logging.getLogger("ragq").setLevel(level.upper())


def _end_with_parent(by: signal.Signals) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(by))


def _main(parent: str, target: str, *arguments: str) -> None:
    _end_with_parent(signal.SIGKILL)
    if os.getppid() != int(parent):
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the supervisor to act on
    gc.set_threshold(NEW_OBJECTS_BETWEEN_COLLECTIONS)
    module, function = target.split(":")
    getattr(import_module(module), function)(*arguments)


if __name__ == "__main__":
    _main(*sys.argv[1:])
