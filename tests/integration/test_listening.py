"""The service listens beyond this machine only when something guards it."""

import socket

import pytest

from ragq import supervisor
from ragq.errors import BadRequest
from tests.support.sitting import opened_app


def test_an_admin_with_a_login_is_guard_enough(tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda address, **_: address)
    app = opened_app(tmp_path, api_key="", host="0.0.0.0", port=5001)
    with pytest.raises(BadRequest, match="would let in anyone"):
        supervisor._listen(app.settings)
    app.people.recover("admin")
    assert supervisor._listen(app.settings) == ("0.0.0.0", 5001)
