"""What each difficulty asks of a trainee."""

from typing import Literal

Level = Literal["recall", "explain", "apply"]
"""To recall a rule, to explain it or tell it from its neighbours, or to apply it to a case."""

_DIFFICULTIES: dict[Level, tuple[int, ...]] = {"recall": (1, 2), "explain": (3,), "apply": (4, 5)}


def level_of(difficulty: int) -> Level:
    return next(level for level, numbers in _DIFFICULTIES.items() if difficulty in numbers)


def difficulty_reached(level: Level, asked_for: int) -> int:
    """Give a question's true difficulty, which is lower if only a plainer one could be made."""
    return min(asked_for, max(_DIFFICULTIES[level]))
