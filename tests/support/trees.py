"""A folder tree that is deeper than Python's default recursion limit."""

import subprocess
from contextlib import contextmanager

DEEP = "/".join(["d"] * 1100)


def make_deep(top, text):
    """Make the tree under `top`, with one file at the bottom, and return that file."""
    subprocess.run(["mkdir", "-p", top / DEEP], check=True)
    file = top / DEEP / "bottom.txt"
    file.write_text(text)
    return file


@contextmanager
def removed_afterwards(folder):
    """pytest's own clean-up recurses, and would fail on such a tree."""
    try:
        yield
    finally:
        subprocess.run(["find", folder, "-name", "d", "-prune", "-exec", "rm", "-rf", "{}", "+"])
