"""API keys. Only their hashes are stored."""

import hashlib
import re
import secrets

from ragq.errors import Conflict, NotFound
from ragq.language import message
from ragq.store.database import db, rows
from ragq.store.tables import ApiKey


def digest_of(key: str) -> str:
    # A key is 192 random bits, so a fast hash is enough.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def has_our_form(key: str) -> bool:
    """Say whether a key looks like those that `create` makes."""
    return bool(re.fullmatch("ragq_[0-9a-f]{48}", key))


def exist() -> bool:
    """Revoked keys count: revoking the last one must not unlock the service."""
    return bool(rows("SELECT 1 FROM api_key LIMIT 1"))


def create(name: str, role: str, collections: list[str] | None) -> str:
    key = f"ragq_{secrets.token_hex(24)}"
    with db.atomic():
        if ApiKey.get_or_none(ApiKey.name == name, ~ApiKey.revoked):
            raise Conflict(message("key_name_taken", name=name))
        ApiKey.delete().where(ApiKey.name == name).execute()
        ApiKey.insert(
            name=name, digest=digest_of(key), role=role, collections=collections
        ).execute()
    return key


def find(key: str) -> ApiKey | None:
    return ApiKey.get_or_none(ApiKey.digest == digest_of(key), ~ApiKey.revoked)


def listing() -> list[ApiKey]:
    return list(ApiKey.select().order_by(ApiKey.name))


def revoke(name: str) -> None:
    if not ApiKey.update(revoked=True).where(ApiKey.name == name).execute():
        raise NotFound(message("key_name_unknown", name=name))


def clear() -> None:
    ApiKey.delete().execute()
