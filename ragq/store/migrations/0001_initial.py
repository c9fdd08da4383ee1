"""The first stored format. A released migration never changes: add the next number."""

from typing import Any

SCHEMA = """
CREATE TABLE fact (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE task (
    id TEXT PRIMARY KEY, type TEXT NOT NULL, description TEXT NOT NULL, status TEXT NOT NULL,
    progress REAL NOT NULL, current INTEGER NOT NULL, total INTEGER NOT NULL,
    stage TEXT NOT NULL, message TEXT NOT NULL, error TEXT, collections TEXT,
    request_key TEXT UNIQUE, lane TEXT NOT NULL, priority INTEGER NOT NULL,
    deaths INTEGER NOT NULL, item TEXT, waiting_since REAL,
    created_at REAL NOT NULL, started_at REAL, completed_at REAL);
CREATE INDEX task_by_age ON task (created_at);
CREATE INDEX task_by_end ON task (completed_at);
CREATE INDEX task_by_status ON task (status, type);
CREATE UNIQUE INDEX one_sync_and_one_reindex ON task (type)
    WHERE type IN ('sync', 'reindex') AND status IN ('pending', 'running');

CREATE TABLE task_value (
    task_id TEXT NOT NULL REFERENCES task ON DELETE CASCADE, key TEXT NOT NULL,
    value TEXT NOT NULL, PRIMARY KEY (task_id, key));

CREATE TABLE job (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id TEXT NOT NULL UNIQUE REFERENCES task ON DELETE CASCADE,
    lane TEXT NOT NULL, priority INTEGER NOT NULL, message BLOB NOT NULL,
    not_before REAL NOT NULL, leased_by INTEGER);
CREATE INDEX job_order ON job (lane, priority DESC, id);

CREATE TABLE document (
    id INTEGER PRIMARY KEY AUTOINCREMENT, collection TEXT NOT NULL, path TEXT NOT NULL,
    location TEXT NOT NULL UNIQUE, size INTEGER NOT NULL, modified_at REAL NOT NULL,
    signature TEXT NOT NULL, device TEXT NOT NULL, unread INTEGER NOT NULL, error TEXT,
    missing INTEGER NOT NULL, digest TEXT, searched_version REAL, chunk_count INTEGER NOT NULL);
CREATE INDEX document_by_path ON document (path);
CREATE INDEX document_by_collection ON document (collection, path);
CREATE INDEX document_unread ON document (id) WHERE unread;

CREATE TABLE claim (
    task_id TEXT NOT NULL REFERENCES task ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES document ON DELETE CASCADE,
    error TEXT, PRIMARY KEY (task_id, document_id)) WITHOUT ROWID;
CREATE INDEX claim_by_document ON claim (document_id);

CREATE TABLE chunk (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES document ON DELETE CASCADE,
    position INTEGER NOT NULL, page INTEGER, digest BLOB NOT NULL,
    section TEXT NOT NULL, body TEXT NOT NULL);
CREATE INDEX chunk_order ON chunk (document_id, position);
CREATE INDEX chunk_by_digest ON chunk (digest);

CREATE TABLE backlog (
    kind TEXT NOT NULL, chunk_id INTEGER NOT NULL, document_id INTEGER NOT NULL,
    PRIMARY KEY (kind, chunk_id)) WITHOUT ROWID;
CREATE INDEX backlog_by_document ON backlog (document_id, kind);

CREATE TRIGGER chunk_added AFTER INSERT ON chunk BEGIN
    INSERT INTO backlog
    VALUES ('terms', new.id, new.document_id), ('vectors', new.id, new.document_id);
END;
CREATE TRIGGER chunk_removed AFTER DELETE ON chunk BEGIN
    DELETE FROM backlog WHERE kind IN ('terms', 'vectors') AND chunk_id = old.id;
    INSERT INTO backlog VALUES ('dead', old.id, 0);
END;

CREATE TABLE embedding (
    digest BLOB NOT NULL, model TEXT NOT NULL, vectors BLOB NOT NULL, PRIMARY KEY (digest, model));

CREATE TABLE scanned_page (
    digest TEXT NOT NULL, page INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (digest, page));

CREATE TABLE trash (
    id TEXT PRIMARY KEY, collection TEXT NOT NULL, path TEXT NOT NULL, location TEXT NOT NULL,
    size INTEGER NOT NULL, standby INTEGER NOT NULL, deleted_at REAL NOT NULL);
CREATE INDEX trash_by_location ON trash (location);

CREATE TABLE intent (id INTEGER PRIMARY KEY AUTOINCREMENT, code TEXT NOT NULL UNIQUE, data TEXT NOT NULL);

CREATE TABLE conversation (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, updated_at REAL NOT NULL);
CREATE INDEX conversation_by_owner ON conversation (owner, updated_at);

CREATE TABLE message (
    id TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL REFERENCES conversation ON DELETE CASCADE,
    data TEXT NOT NULL, trace TEXT, created_at REAL NOT NULL);
CREATE INDEX message_order ON message (conversation_id, created_at);

CREATE TABLE exam (
    id TEXT PRIMARY KEY, title TEXT NOT NULL, collections TEXT NOT NULL, mode TEXT NOT NULL,
    request TEXT NOT NULL, created_at REAL NOT NULL);

CREATE TABLE question (
    id TEXT PRIMARY KEY, exam_id TEXT NOT NULL REFERENCES exam ON DELETE CASCADE,
    position INTEGER NOT NULL, data TEXT NOT NULL);
CREATE INDEX question_order ON question (exam_id, position);

CREATE TABLE grading (
    id TEXT PRIMARY KEY, exam_id TEXT, collections TEXT, owner TEXT NOT NULL,
    created_at REAL NOT NULL);

CREATE TABLE mark (
    grading_id TEXT NOT NULL REFERENCES grading ON DELETE CASCADE, position INTEGER NOT NULL,
    question_key TEXT NOT NULL, status TEXT NOT NULL, overridden_at REAL, data TEXT NOT NULL,
    PRIMARY KEY (grading_id, position));
CREATE INDEX mark_overrides ON mark (question_key) WHERE overridden_at IS NOT NULL;

CREATE TABLE judgement (key TEXT PRIMARY KEY, probability REAL NOT NULL) WITHOUT ROWID;

CREATE TABLE evaluation (id TEXT PRIMARY KEY, collections TEXT, created_at REAL NOT NULL);

CREATE TABLE api_key (
    name TEXT PRIMARY KEY, digest TEXT NOT NULL UNIQUE, role TEXT NOT NULL, collections TEXT,
    revoked INTEGER NOT NULL, created_at REAL NOT NULL);
"""


def up(migrator: Any, db: Any) -> None:
    for statement in SCHEMA.replace(";\n ", "; ").replace(";\nEND", "; END").split(";\n"):
        db.execute_sql(statement)
