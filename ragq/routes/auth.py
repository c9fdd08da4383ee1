"""Logging in and out."""

from functools import partial

from ragq.operations.access import Role
from ragq.operations.logins import Credentials, Login, Me, PasswordChange
from ragq.routing.call import Call
from ragq.routing.identity import identify, key_sent
from ragq.routing.route import route


@route("POST /auth/login", Role.ANYONE)
def log_in(call: Call, body: Credentials) -> Login:
    """Exchange a username and password for a token. An API key as the password is its own token."""
    identify_with = partial(identify, call.app.settings, call.app.keys, call.environ)
    return call.app.logins.log_in(body, _address(call), identify_with)


@route("POST /auth/logout", Role.READER)
def log_out(call: Call) -> None:
    """End the caller's logins, on every device. A key is not affected."""
    call.app.logins.log_out(call.caller)


@route("POST /auth/password", Role.READER, 2005)
def change_password(call: Call, body: PasswordChange) -> None:
    """Set one's own password. One's other logins end."""
    call.app.logins.change_password(call.caller, body, key_sent(call.environ), _address(call))


@route("GET /auth/me", Role.READER)
def who_am_i(call: Call) -> Me:
    """The caller's role and collections, and for a person their name and department."""
    return call.app.logins.me(call.caller)


def _address(call: Call) -> str:
    return str(call.environ.get("REMOTE_ADDR", ""))
