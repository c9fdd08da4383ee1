"""The SQLite file: opening it, migrating it, and running plain SQL."""

import json
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import peewee
from playhouse.pool import PooledSqliteDatabase

from ragq.errors import Unavailable

DATABASE_FILE = "ragq.sqlite3"
STORAGE_ERRORS = (OSError, peewee.OperationalError, peewee.sqlite3.OperationalError)  # type: ignore[attr-defined]

# One connection for each thread that is at work. IMMEDIATE makes writers queue, not fail.
db = PooledSqliteDatabase(None, lock_type="IMMEDIATE", max_connections=None)


def connect(state: Path, *, durable: bool = True) -> None:
    """Work that is simply done again after a power cut need not be `durable`."""
    if not db.deferred:
        db.close_all()
    pragmas = {
        "busy_timeout": 60_000,
        "journal_mode": "wal",
        "synchronous": "full" if durable else "normal",
        "foreign_keys": 1,
        "secure_delete": 1,
        "journal_size_limit": 16 << 20,
    }
    db.init(str(state / DATABASE_FILE), pragmas=pragmas, check_same_thread=False)


def migrate(state: Path) -> None:
    """Create the state folder, or bring it up to date. One from a newer ragq is left untouched."""
    from playhouse.migrations import Runner

    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    (state / DATABASE_FILE).open("a").close()
    connect(state)
    runner = Runner(db, str(Path(__file__).with_name("migrations")))
    if unknown := [each.name for each in runner.status() if each.path is None]:
        db.close_all()
        raise Unavailable(
            f"{state.parent} was written by a newer ragq (format {unknown[-1]}). Upgrade ragq."
        )
    state.chmod(0o700)
    for file in state.glob(f"{DATABASE_FILE}*"):
        file.chmod(0o600)
    runner.up()


def rows(sql: str, *parameters: object) -> list[Any]:
    """Plain SQL, for the paths where building a query would cost more than running it."""
    return list(db.execute_sql(sql, parameters).fetchall())


def run_many(sql: str, parameters: Iterable[Sequence[object]]) -> None:
    db.cursor().executemany(sql, parameters)


def array(values: Iterable[object] | None) -> str | None:
    """Any number of values as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return None if values is None else json.dumps(list(values))


def new_id() -> str:
    return secrets.token_hex(6)


def forget_deleted_text() -> None:
    """Deleted rows are zeroed in the database, but their old pages linger in its log."""
    rows("PRAGMA wal_checkpoint(TRUNCATE)")
