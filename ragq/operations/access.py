"""Who is calling, and what they may touch."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from ragq.errors import Forbidden
from ragq.language import message
from ragq.store.people import Identity
from ragq.store.tables import Allowed

RoleName = Literal["reader", "editor", "admin"]


class Role(IntEnum):
    ANYONE = 0
    READER = 1
    EDITOR = 2
    ADMIN = 3


@dataclass(frozen=True)
class Caller:
    name: str
    """Unique to the caller. Conversations and papers are stored under it."""
    role: Role
    collections: Allowed = None
    person: Identity | None = None
    """Set for a person who has logged in, and not for a key."""
    is_on_trusted_network: bool = False
    """Whether anyone at the caller's address is served as an editor, with no key."""
    is_anonymous: bool = False
    """Whether the caller is served for that reason alone."""

    @property
    def is_limited(self) -> bool:
        """Whether the caller may touch only some collections."""
        return self.collections is not None

    @property
    def sees_records_of(self) -> str | None:
        """Whose conversations this caller may read, or None for everyone's."""
        return None if self.role == Role.ADMIN and not self.is_limited else self.name

    def covers(self, collection: str) -> bool:
        return self.collections is None or collection in self.collections

    def covers_all(self, collections: Allowed) -> bool:
        """Say whether the caller has each of these. None stands for every collection."""
        if collections is None:
            return not self.is_limited
        return all(map(self.covers, collections))

    def require(self, role: Role) -> None:
        if self.role < role:
            raise Forbidden(message("role_needed", role=role.name.lower()))

    def require_collections(self, names: Sequence[str]) -> None:
        for name in names:
            if not self.covers(name):
                raise Forbidden(message("collection_not_covered", name=name))

    def require_all_collections(self) -> None:
        if self.is_limited:
            raise Forbidden(message("all_collections_needed"))


NOBODY = Caller("", Role.ANYONE)
LOCAL_ADMIN = Caller("local", Role.ADMIN)
