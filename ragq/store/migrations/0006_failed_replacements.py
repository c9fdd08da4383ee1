"""Let a document say that the file which was to replace it could not be read."""

from typing import Any


def up(migrator: Any, db: Any) -> None:
    db.execute_sql("ALTER TABLE document ADD COLUMN failed_replacement TEXT")
