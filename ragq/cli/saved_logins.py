"""The logins that `ragq login` keeps for later commands, in a file that only their owner can read."""

import json
from pathlib import Path


def token_for(url: str) -> str:
    """Give the token kept for this server, or nothing. It is never sent to another."""
    return _read().get(url.rstrip("/"), "")


def keep(url: str, token: str) -> None:
    """Keep a token for this server. An empty one forgets it."""
    tokens = _read() | {url.rstrip("/"): token}
    file = _file()
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(mode=0o600)
    file.write_text(json.dumps({server: each for server, each in tokens.items() if each}))


def _read() -> dict[str, str]:
    try:
        return dict(json.loads(_file().read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _file() -> Path:
    from platformdirs import user_state_path

    return user_state_path("ragq") / "logins.json"
