"""A document has notes, pictures that are read after its text, and the version of its reader."""

from typing import Any

SCHEMA = (
    "ALTER TABLE document ADD COLUMN notes TEXT NOT NULL DEFAULT '[]'",
    "ALTER TABLE document ADD COLUMN awaits_pictures INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE document ADD COLUMN outdated INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE document ADD COLUMN reader_version INTEGER",
    "UPDATE document SET reader_version = 1",
    "CREATE INDEX document_unfinished ON document (id) WHERE awaits_pictures OR outdated",
    """CREATE TABLE picture (
        document_id INTEGER NOT NULL REFERENCES document ON DELETE CASCADE,
        key TEXT NOT NULL, reader_version INTEGER NOT NULL, text TEXT,
        PRIMARY KEY (document_id, key))""",
    "CREATE INDEX picture_by_key ON picture (key, reader_version) WHERE text IS NOT NULL",
    # This held only the OCR of the first readers, whose documents are all read again.
    "DROP TABLE scanned_page",
)


def up(migrator: Any, db: Any) -> None:
    for statement in SCHEMA:
        db.execute_sql(statement)
