"""The questions that were refused or voted down, and the groups that they form.

A trigger on the table of messages adds each question, alone in a group. Its row holds nothing of
who asked, and goes when its conversation does.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from peewee import fn

from ragq.store.batches import batches
from ragq.store.database import db
from ragq.store.tables import Allowed, Unanswered, within


@dataclass(frozen=True)
class Asking:
    """One time that a question was asked."""

    message_id: str
    question: str
    collections: list[str] | None
    """Where it was searched for. None is everywhere."""
    refused: bool
    voted_down: bool
    asked_at: float


@dataclass(frozen=True)
class Placed:
    """A wording that has its vector and its group."""

    question: str
    group_id: str
    vector: bytes


def _visible(allowed: Allowed, *columns: Any) -> Any:
    return Unanswered.select(*columns).where(within(allowed))


def group_ids(allowed: Allowed, limit: int, offset: int) -> tuple[list[str], int]:
    """Give a page of groups, most asked first, and how many there are in all."""
    groups = _visible(allowed, Unanswered.group_id).group_by(Unanswered.group_id)
    ranked = groups.order_by(fn.COUNT(1).desc(), fn.MAX(Unanswered.asked_at).desc())
    return list(ranked.limit(limit).offset(offset).scalars()), groups.count()


def askings(group_id: str, allowed: Allowed) -> list[Asking]:
    """List a group's questions that were asked wholly within these collections, newest first."""
    columns = (getattr(Unanswered, name) for name in Asking.__annotations__)
    query = _visible(allowed, *columns).where(Unanswered.group_id == group_id)
    return [Asking(*row) for row in query.order_by(Unanswered.asked_at.desc()).tuples()]


def placed(model: str, allowed: Allowed = None) -> list[Placed]:
    """List each wording that has a vector from this model."""
    query = _visible(allowed, Unanswered.question, Unanswered.group_id, Unanswered.vector)
    wordings = query.where(Unanswered.model == model).group_by(Unanswered.question)
    return [Placed(*row) for row in wordings.tuples()]


def unplaced(model: str, limit: int) -> list[tuple[str, str]]:
    """List the ids and wordings of some questions that have no vector from this model."""
    # Two ranges can use the index, where `!=` would read every row.
    is_other = (Unanswered.model < model) | (Unanswered.model > model)
    query: Any = Unanswered.select(Unanswered.message_id, Unanswered.question).where(is_other)
    return list(query.limit(limit).tuples())


def place(places: dict[str, Placed], model: str) -> None:
    """Store the group and the vector of each question, by its id."""
    with db.atomic():
        for message_id, each in places.items():
            change = Unanswered.update(group_id=each.group_id, model=model, vector=each.vector)
            change.where(Unanswered.message_id == message_id).execute()


def remove(message_ids: Collection[str]) -> None:
    """Take questions off the list. Their conversations stay as they are."""
    for batch in batches(message_ids):
        Unanswered.delete().where(Unanswered.message_id.in_(batch)).execute()
