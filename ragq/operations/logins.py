"""Logging in and out, and choosing one's own password."""

from collections.abc import Callable
from contextlib import suppress

from pydantic import BaseModel, Field

from ragq.errors import BadRequest, Forbidden, Unauthorised
from ragq.language import fold, message
from ragq.operations import passwords
from ragq.operations.access import Caller
from ragq.operations.keys import Keys
from ragq.operations.passwords import Password, Throttle
from ragq.shapes import Input, is_none
from ragq.store import people
from ragq.store.database import db
from ragq.store.people import Person

LOGIN_SECONDS = 7 * 24 * 3600


class Credentials(Input):
    username: str = Field("", max_length=255)
    password: str = Field("", max_length=1000)
    new_password: Password | None = None
    """Replaces the password in the same step, as after a first password."""


class PasswordChange(Input):
    password: str = Field("", max_length=1000)
    """The present one. It is not needed after logging in with a first password."""
    new_password: Password


class Login(BaseModel):
    token: str
    must_set_password: bool | None = Field(None, exclude_if=is_none)
    """True after a first password, which is now used up. Left out for a key."""


class Me(BaseModel):
    """The fields of a person are null for any other caller."""

    role: str
    collections: list[str] | None
    username: str | None = None
    name: str | None = None
    department: str | None = None
    must_set_password: bool = False


class Logins:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._throttle = Throttle()

    def log_in(self, given: Credentials, address: str, identify: Callable[[str], Caller]) -> Login:
        """Give a token for a key, a person's password, or a caller who needs neither.

        `identify` says who the request would be served as if it carried a given key.
        """
        if self._keys.holder(given.password):
            return Login(token=given.password)
        if people.find(given.username) is None:
            # Clients of the chat protocol always log in, even from where no key is needed.
            with suppress(Unauthorised):
                identify(given.password)
                return Login(token="no-key-needed")
        return self._log_in_person(given, address)

    def _log_in_person(self, given: Credentials, address: str) -> Login:
        """Exchange a username and password for a token. A first password is used up by this."""
        checked = self._check(given.username, given.password, address)
        new = passwords.prepare(given.new_password) if given.new_password else None
        with db.atomic():
            person = _unchanged(checked)
            if new:
                _set_own_password(person, new.hash)
            elif not person.has_own_password:
                person.password_hash = None
                person.save()
            token = people.start_login(person.id, LOGIN_SECONDS)
        return Login(token=token, must_set_password=not person.has_own_password)

    def log_out(self, caller: Caller) -> None:
        """End all of the person's logins, so that none is left behind on a shared machine."""
        if caller.person:
            people.end_logins(caller.person.id)

    def change_password(
        self, caller: Caller, change: PasswordChange, token: str, address: str
    ) -> None:
        """Set the caller's own password, and end their other logins."""
        checked = people.find(caller.person.username) if caller.person else None
        if checked is None:
            raise Forbidden(message("password_needs_person"))
        if checked.has_own_password:
            try:
                checked = self._check(checked.username, change.password, address)
            except Unauthorised as error:  # their login is still good, and 401 would say otherwise
                raise BadRequest(message("present_password_wrong")) from error
        new = passwords.prepare(change.new_password)
        with db.atomic():
            if people.logged_in(token) is None:
                raise Unauthorised(message("login_ended"))
            _set_own_password(_unchanged(checked), new.hash, except_token=token)

    def me(self, caller: Caller) -> Me:
        collections = None if caller.collections is None else sorted(caller.collections)
        me = Me(role=caller.role.name.lower(), collections=collections)
        if person := caller.person and people.find(caller.person.username):
            me.username, me.name, me.department = person.username, person.name, person.department
            me.must_set_password = not person.has_own_password
        return me

    def _check(self, username: str, password: str, address: str) -> Person:
        """Give the person whose password this is. Every failure looks the same."""
        person = people.find(username)
        stored_hash = person.password_hash if person and not person.disabled else None
        # By address, so that nobody can lock a colleague out. By hash, so that a reset lifts it.
        guesser = (fold(username.strip()), address, stored_hash)
        self._throttle.count_try(guesser)
        is_right = passwords.matches(password, stored_hash)
        if person is None or not is_right:
            raise Unauthorised(message("login_wrong"))
        self._throttle.succeeded(guesser)
        return person


def _unchanged(checked: Person) -> Person:
    """Read a person again, and refuse if their password was used or reset while it was checked."""
    person = people.find(checked.username)
    if person is None or person.disabled or person.password_hash != checked.password_hash:
        raise Unauthorised(message("login_wrong"))
    return person


def _set_own_password(person: Person, password_hash: str, except_token: str = "") -> None:
    person.password_hash, person.has_own_password = password_hash, True
    person.save()
    people.end_logins(person.id, except_token)
