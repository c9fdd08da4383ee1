"""List the questions that were refused or voted down, for the help desk. Name evaluation runs."""

from typing import Any

SCHEMA = (
    """CREATE TABLE unanswered (
        message_id TEXT PRIMARY KEY REFERENCES message ON DELETE CASCADE,
        question TEXT NOT NULL, collections TEXT, refused INTEGER NOT NULL,
        voted_down INTEGER NOT NULL, asked_at REAL NOT NULL, group_id TEXT NOT NULL,
        model TEXT NOT NULL DEFAULT '', vector BLOB)""",
    "CREATE INDEX unanswered_by_group ON unanswered (group_id)",
    "CREATE INDEX unanswered_by_model ON unanswered (model)",
    # A question is listed only as it becomes unanswered, so one that was dismissed stays away.
    """CREATE TRIGGER answer_changed AFTER UPDATE OF data ON message BEGIN
        INSERT OR IGNORE INTO unanswered
            (message_id, question, collections, refused, voted_down, asked_at, group_id)
        SELECT new.id, json_extract(new.data, '$.question'), json_extract(new.data, '$.searched'),
               0, 0, new.created_at, lower(hex(randomblob(6)))
        WHERE json_extract(new.data, '$.refused') > json_extract(old.data, '$.refused')
           OR (json_extract(new.data, '$.vote') < 0 AND json_extract(old.data, '$.vote') >= 0);
        UPDATE unanswered
        SET refused = json_extract(new.data, '$.refused') IS 1,
            voted_down = json_extract(new.data, '$.vote') IS -1
        WHERE message_id = new.id;
        DELETE FROM unanswered WHERE message_id = new.id AND NOT (refused OR voted_down);
    END""",
    "ALTER TABLE evaluation ADD COLUMN name TEXT NOT NULL DEFAULT ''",
)


def up(migrator: Any, db: Any) -> None:
    for statement in SCHEMA:
        db.execute_sql(statement)
