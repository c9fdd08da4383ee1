"""Hashing and checking passwords, with Argon2id, and slowing down wrong guesses."""

import math
import secrets
import threading
import time
import unicodedata
from collections.abc import Hashable
from functools import cache
from typing import Annotated, NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import StringConstraints

from ragq.errors import Overloaded
from ragq.language import message

Password = Annotated[str, StringConstraints(min_length=8, max_length=1000)]

FREE_TRIES = 5
LONGEST_WAIT_SECONDS = 300
FORGET_SECONDS = 3600

# A low cost for Argon2, so that a whole department can log in within a minute.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# A first password is 59 random bits and needs no more, and a staff sheet makes thousands.
_FIRST_HASHER = PasswordHasher(time_cost=1, memory_cost=256, parallelism=1)
_UNMISTAKABLE_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"
# A rush of logins must leave memory, and a core, for those who are saving answers.
_ONE_AT_A_TIME = threading.Lock()


class StoredPassword(NamedTuple):
    hash: str
    first_password: str | None
    """Set when ragq made the password. It works once, and is shown once."""


def prepare(password: str | None) -> StoredPassword:
    """Hash a password, or make a first one. This is slow, so do it before a transaction."""
    if password:
        with _ONE_AT_A_TIME:
            return StoredPassword(_HASHER.hash(_normalised(password)), None)
    groups = ("".join(secrets.choice(_UNMISTAKABLE_CHARACTERS) for _ in range(4)) for _ in range(3))
    first = "-".join(groups)
    return StoredPassword(_FIRST_HASHER.hash(first), first)


def matches(password: str, stored_hash: str | None) -> bool:
    """Check a password. A failure takes as long whether or not there is such an account."""
    with _ONE_AT_A_TIME:
        if stored_hash and _verified(password, stored_hash):
            return True
        if not stored_hash or _HASHER.check_needs_rehash(stored_hash):
            _verified(password, _unguessable_hash())
    return False


def _verified(password: str, stored_hash: str) -> bool:
    try:
        return _HASHER.verify(stored_hash, _normalised(password))
    except VerificationError:
        return False


def _normalised(password: str) -> bytes:
    """A Chinese keyboard may type the same password in full-width letters."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _unguessable_hash() -> str:
    return _HASHER.hash(secrets.token_hex())


class _Tries(NamedTuple):
    made: int
    last_at: float


class Throttle:
    """After a few wrong tries, makes each further one wait twice as long as the last."""

    def __init__(self) -> None:
        self._tries: dict[Hashable, _Tries] = {}
        """In the order of their last try."""
        self._lock = threading.Lock()

    def count_try(self, who: Hashable) -> None:
        """Raise if it is too early. Tries count before they are checked, so parallel ones do too."""
        now = time.monotonic()
        with self._lock:
            self._forget_before(now - FORGET_SECONDS)
            made, last_at = self._tries.get(who, _Tries(0, now))
            if made >= FREE_TRIES:
                wait = min(2 ** (made - FREE_TRIES), LONGEST_WAIT_SECONDS)
                if (left := last_at + wait - now) > 0:
                    raise Overloaded(message("login_slowed", seconds=math.ceil(left)))
            self._tries.pop(who, None)
            self._tries[who] = _Tries(made + 1, now)

    def succeeded(self, who: Hashable) -> None:
        with self._lock:
            self._tries.pop(who, None)

    def _forget_before(self, moment: float) -> None:
        while self._tries:
            oldest = next(iter(self._tries))
            if self._tries[oldest].last_at >= moment:
                return
            del self._tries[oldest]
