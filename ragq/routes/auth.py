"""Logging in."""

from pydantic import BaseModel, Field

from ragq.operations.access import Role
from ragq.routing.call import Call
from ragq.routing.identity import identify
from ragq.routing.route import route
from ragq.shapes import Input


class Login(Input):
    username: str = ""
    password: str = Field("", max_length=1000)


class Token(BaseModel):
    token: str


@route("POST /auth/login", Role.ANYONE)
def login(call: Call, body: Login) -> Token:
    """The password is an API key where one is needed, and the token is that key."""
    if call.app.keys.holder(body.password):
        return Token(token=body.password)
    identify(call.app.settings, call.app.keys, call.environ, body.password)  # raises for a stranger
    return Token(token="no-key-needed")
