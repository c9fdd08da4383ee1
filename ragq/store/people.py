"""People, and the logins that they hold. Only hashes of passwords and tokens are stored."""

import json
import secrets
import time
from collections.abc import Iterable
from typing import Any, NamedTuple

from peewee import BooleanField, FloatField, JSONField, TextField

from ragq.language import fold
from ragq.store.database import array, db, new_id, rows
from ragq.store.keys import digest_of
from ragq.store.tables import Conversation, Row

TOKEN_PREFIX = "ragq_login_"


class Person(Row):
    id = TextField(primary_key=True, default=new_id)
    username = TextField()
    folded_username = TextField()
    name = TextField()
    department = TextField()
    role = TextField()
    collections = JSONField(null=True)
    password_hash = TextField(null=True)  # null once a first password has been used
    has_own_password = BooleanField(default=False)
    disabled = BooleanField(default=False)
    created_at = FloatField(default=time.time)


class Identity(NamedTuple):
    """Who a person is, as results show them."""

    id: str
    username: str
    name: str
    department: str

    @property
    def owner_name(self) -> str:
        """What their conversations are stored under. The id tells them from a later namesake."""
        return f"person {self.username} {self.id}"


class LoggedIn(NamedTuple):
    identity: Identity
    role: str
    collections: list[str] | None


def identity_of(person: Person) -> Identity:
    return Identity(person.id, person.username, person.name, person.department)


def exist() -> bool:
    return bool(rows("SELECT 1 FROM person LIMIT 1"))


def find(username: str) -> Person | None:
    """Find a person by their username, in any case and width."""
    return Person.get_or_none(Person.folded_username == fold(username.strip()))


def add(username: str, **fields: Any) -> Person:
    person: Person = Person.create(username=username, folded_username=fold(username), **fields)
    return person


def listing() -> list[Person]:
    return list(Person.select().order_by(Person.department, Person.folded_username))


def identities(ids: Iterable[str] | None = None) -> list[Identity]:
    """List the people with these ids, or everyone."""
    query = (
        "SELECT id, username, name, department FROM person "
        "WHERE ?1 IS NULL OR id IN (SELECT value FROM json_each(?1)) ORDER BY folded_username"
    )
    return [Identity(*row) for row in rows(query, array(ids))]


def ids_by_username(usernames: Iterable[str]) -> dict[str, str]:
    """Give the id of each of these who exists, under the username as it is spelt here."""
    ids = dict(rows("SELECT folded_username, id FROM person"))
    return {username: ids[fold(username)] for username in usernames if fold(username) in ids}


def has_department(name: str) -> bool:
    return bool(rows("SELECT 1 FROM person WHERE department = ? LIMIT 1", name))


def departments() -> dict[str, int]:
    """Count the people in each department who are not disabled."""
    query = (
        "SELECT department, sum(NOT disabled) FROM person WHERE department != '' "
        "GROUP BY department ORDER BY department"
    )
    return dict(rows(query))


def remove(person: Person) -> None:
    """Delete a person with their logins and conversations. Their attempts stay."""
    with db.atomic():
        Conversation.delete().where(Conversation.owner == identity_of(person).owner_name).execute()
        rows("DELETE FROM assignee WHERE kind = 'person' AND value = ?", person.id)
        person.delete_instance()


def start_login(person_id: str, seconds: float) -> str:
    """Make a token that stands for this person, and drop those of theirs that have expired."""
    token, now = TOKEN_PREFIX + secrets.token_hex(24), time.time()
    with db.atomic():
        rows("DELETE FROM login WHERE person_id = ? AND expires_at < ?", person_id, now)
        rows("INSERT INTO login VALUES (?, ?, ?)", digest_of(token), person_id, now + seconds)
    return token


def logged_in(token: str) -> LoggedIn | None:
    """Find whose login this is. It runs for every request, so it is one plain query."""
    query = (
        "SELECT id, username, name, department, role, collections FROM login "
        "JOIN person ON id = person_id WHERE digest = ? AND expires_at > ? AND NOT disabled"
    )
    for *identity, role, collections in rows(query, digest_of(token), time.time()):
        return LoggedIn(Identity(*identity), role, json.loads(collections or "null"))
    return None


def end_logins(person_id: str, except_token: str = "") -> None:
    query = "DELETE FROM login WHERE person_id = ? AND digest != ?"
    rows(query, person_id, digest_of(except_token))
