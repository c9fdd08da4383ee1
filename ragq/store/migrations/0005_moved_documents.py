"""Let a document keep its row and its chunks when its file is moved."""

from typing import Any


def up(migrator: Any, db: Any) -> None:
    db.execute_sql("CREATE INDEX document_by_signature ON document (signature)")
    db.execute_sql(
        "CREATE TABLE stale_label ("
        "document_id INTEGER PRIMARY KEY REFERENCES document ON DELETE CASCADE)"
    )
