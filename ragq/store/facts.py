"""Small named values that processes share. Each is declared here, with its type."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from ragq.store.database import rows

T = TypeVar("T")


class Fact(Generic[T]):
    """One value in the `fact` table. `default` is its value until it is first set."""

    def __init__(self, key: str, shape: TypeAdapter[T], default: T) -> None:
        self._key, self._shape, self._default = key, shape, default

    def get(self) -> T:
        found = rows("SELECT value FROM fact WHERE key = ?", self._key)
        return self._shape.validate_json(found[0][0]) if found else self._default

    def set(self, value: T) -> None:
        if self.get() != value:  # reading takes no write lock, and most calls change nothing
            stored = json.dumps(self._shape.dump_python(value))
            rows("REPLACE INTO fact VALUES (?, ?)", self._key, stored)


@dataclass(frozen=True)
class IndexTable:
    """The LanceDB table that is in use, and the embedding model that it was built for."""

    table: str
    model: str
    revision: int = 0
    """Rises each time that the table's search structures are replaced."""


_FLAG = TypeAdapter(bool)
_TEXT = TypeAdapter(str)
_IDENTITY = TypeAdapter[str | None](str | None)
_PROCESS_ID = TypeAdapter[int | None](int | None)
_INDEX_TABLE = TypeAdapter[IndexTable | None](IndexTable | None)

chat_model_has_answered = Fact("a chat model has answered", _FLAG, False)
"""Once one has, a model that is down is waited for. Until then, work is done without one."""

intent_version = Fact("intent version", _TEXT, "")
"""Changes whenever the intent tree does."""

index_holds_deleted_text = Fact("deleted text in index", _FLAG, False)

scrubbed_at = Fact("scrubbed at", TypeAdapter(float), 0.0)
"""When deleted text was last cleared from the index and the database."""

vector_index_rows = Fact("vector index", TypeAdapter(dict[str, int]), {})
"""How many rows a table had when its vector index was trained, by the table's name."""


def index_table(kind: str) -> Fact[IndexTable | None]:
    return Fact(f"index {kind}", _INDEX_TABLE, None)


def index_is_damaged(kind: str) -> Fact[bool]:
    return Fact(f"damaged {kind}", _FLAG, False)


def ready_process(name: str) -> Fact[int | None]:
    """The id of a supervised process, once it is ready for work."""
    return Fact(f"process {name}", _PROCESS_ID, None)


def root_identity(root: Path) -> Fact[str | None]:
    """The device and inode that a watched folder had when files were last seen in it."""
    return Fact(f"root {root}", _IDENTITY, None)


def collection_label(collection: str) -> Fact[str]:
    """The display name that a client of the chat protocol gave a collection."""
    return Fact(f"label {collection}", _TEXT, collection)


def forget_index() -> None:
    """Record that there is no index, as after a restore."""
    rows("DELETE FROM fact WHERE key LIKE 'index %' OR key LIKE 'damaged %'")
