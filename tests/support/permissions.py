"""Running Python in a child process that file modes apply to, even when the tests run as root."""

import ctypes
import os
import subprocess
import sys
from contextlib import contextmanager

from tests.support.service import environment

PR_CAPBSET_DROP = 24
CAP_DAC_OVERRIDE = 1
CAP_DAC_READ_SEARCH = 2


def run_unprivileged(*arguments):
    """Run Python with these arguments. Root keeps its id, and so is held to the owner's modes."""
    prctl = ctypes.CDLL(None).prctl

    def drop_capabilities():
        for capability in (CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH):
            prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)

    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=environment(),
        preexec_fn=drop_capabilities if os.geteuid() == 0 else None,
        capture_output=True,
        text=True,
    )


@contextmanager
def locked(path, mode):
    """Give a file or folder a mode that hides its contents, and check that the mode bites."""
    before = path.stat().st_mode
    attempt = "os.listdir(path); os.chdir(path)" if path.is_dir() else "open(path)"
    path.chmod(mode)
    try:
        tried = run_unprivileged("-c", f"import os, sys; path = sys.argv[1]; {attempt}", path)
        assert "PermissionError" in tried.stderr
        yield
    finally:
        path.chmod(before)
