"""API keys: making and revoking them, and finding out whose a key or a token is."""

import hmac

from pydantic import BaseModel

from ragq.operations.access import LOCAL_ADMIN, Caller, Role
from ragq.store import keys, people


class KeyView(BaseModel):
    name: str
    role: str
    collections: list[str] | None
    revoked: bool


class Keys:
    """Keys are managed at the machine's own shell, so these operations take no caller."""

    def __init__(self, configured_key: str) -> None:
        self._configured_key = configured_key

    def is_locked(self) -> bool:
        """Say whether callers outside the trusted networks need a key or a login."""
        return bool(self._configured_key) or keys.exist() or people.exist()

    def holder(self, key: str) -> Caller | None:
        """Find who a key, or a login's token, belongs to, if it is in force."""
        configured = self._configured_key
        if configured and hmac.compare_digest(keys.digest_of(key), keys.digest_of(configured)):
            return LOCAL_ADMIN
        if self.is_token(key):
            return _person_holding(key)
        if found := keys.find(key):
            # The digest tells this key from a later one of the same name.
            name = f"key {found.name} {found.digest[:8]}"
            return Caller(name, Role[found.role.upper()], found.collections)
        return None

    def was_issued(self, key: str) -> bool:
        """Tell a key that ragq made, in force or not, from the dummy that some clients send."""
        return keys.has_our_form(key)

    def is_token(self, key: str) -> bool:
        """Say whether this looks like the token of a login, in force or not."""
        return key.startswith(people.TOKEN_PREFIX)

    def create(self, name: str, role: str, collections: list[str] | None) -> str:
        """Make a key and give it. Only its hash is kept."""
        return keys.create(name, role, collections)

    def listing(self) -> list[KeyView]:
        return [KeyView.model_validate(key, from_attributes=True) for key in keys.listing()]

    def revoke(self, name: str) -> None:
        keys.revoke(name)

    def clear(self) -> None:
        """Remove every key. That unlocks the service for this machine, unless it has people."""
        keys.clear()


def _person_holding(token: str) -> Caller | None:
    login = people.logged_in(token)
    if login is None:
        return None
    role = Role[login.role.upper()]
    return Caller(login.identity.owner_name, role, login.collections, login.identity)
