"""A reader that misbehaves. Reader processes import this, so it imports little."""

import os
import signal
import time

from ragq import readers


def troubled_parse(path, *arguments):
    if path.stem == "hangs":
        time.sleep(600)
    elif path.stem == "crashes":
        os.kill(os.getpid(), signal.SIGSEGV)
    elif path.stem == "swells":
        time.sleep(len(b"x" * (400 << 20)))
    return readers.parse(path, *arguments)


def troubled_recognise(*arguments):
    os.kill(os.getpid(), signal.SIGSEGV)
