"""Remember slow judgements, so that none is made twice and the same answer gets the same mark."""

import hashlib
from collections.abc import Callable

from ragq.store import gradings


def remembered(about: object, judge: Callable[[], float]) -> float:
    """Return the stored judgement for `about`, making it if need be. Only a hash of it is stored."""
    key = hashlib.blake2b(repr(about).encode(), digest_size=16).hexdigest()
    value = gradings.judgement(key)
    if value is None:
        value = judge()
        gradings.save_judgement(key, value)
    return value
