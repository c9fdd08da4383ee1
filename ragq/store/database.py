"""The SQLite file: opening it, migrating it, and running plain SQL."""

import json
import secrets
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import peewee
from playhouse.pool import PooledSqliteDatabase

from ragq.errors import Unavailable
from ragq.language import message

if TYPE_CHECKING:
    from playhouse.migrations import Runner

DATABASE_FILE = "ragq.sqlite3"
STORAGE_ERRORS = (OSError, peewee.OperationalError, peewee.sqlite3.OperationalError)  # type: ignore[attr-defined]
"""What a full, missing or locked disk raises."""

_WRITING_STATEMENTS = ("INSERT", "UPDATE", "DELETE", "REPLACE")


class _Database(PooledSqliteDatabase):
    """A pool with a connection for each thread at work, whose writers wait in line.

    SQLite's own waiters sleep and try again, in no order, so in a burst some would time out.
    """

    _writers_line = threading.RLock()

    @contextmanager
    def transaction(self, *args: Any, **kwargs: Any) -> Iterator[Any]:
        with self._writers_line, super().transaction(*args, **kwargs) as transaction:
            yield transaction

    def execute_sql(self, sql: str, params: Any = None) -> Any:
        if sql.lstrip().startswith(_WRITING_STATEMENTS):
            with self._writers_line:
                return super().execute_sql(sql, params)
        return super().execute_sql(sql, params)


# A transaction takes the write lock as it begins. One that read first could not wait for it.
db = _Database(None, lock_type="IMMEDIATE", max_connections=None)


def connect(state: Path, *, durable: bool = True) -> None:
    """Use the database in this folder. Work that is done again after a power cut need not be `durable`."""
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
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    (state / DATABASE_FILE).open("a").close()
    connect(state)
    refuse_newer_format(state)
    state.chmod(0o700)
    for file in state.glob(f"{DATABASE_FILE}*"):
        file.chmod(0o600)
    _migrations().up()


def refuse_newer_format(state: Path) -> None:
    """Close the database and raise, if a newer ragq has migrated it."""
    if unknown := [each.name for each in _migrations().status() if each.path is None]:
        db.close_all()
        raise Unavailable(message("format_too_new", folder=str(state.parent), format=unknown[-1]))


def has_older_format() -> bool:
    """Say whether the open database has migrations still to run."""
    return not all(each.applied for each in _migrations().status())


def _migrations() -> "Runner":
    from playhouse.migrations import Runner

    return Runner(db, str(Path(__file__).with_name("migrations")))


def rows(sql: str, *parameters: object) -> list[Any]:
    """Run plain SQL, for the paths where building a query would cost more than running it."""
    return list(db.execute_sql(sql, parameters).fetchall())


def run_many(sql: str, parameters: Iterable[Sequence[object]]) -> None:
    """Run one statement for each set of parameters. Call it inside a transaction."""
    db.cursor().executemany(sql, parameters)


def array(values: Iterable[object] | None) -> str | None:
    """Pack any number of values into one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return None if values is None else json.dumps(list(values))


def new_id() -> str:
    return secrets.token_hex(6)


def forget_deleted_text() -> None:
    """Empty the write-ahead log. Deleted rows are zeroed, but their old pages linger there."""
    rows("PRAGMA wal_checkpoint(TRUNCATE)")
