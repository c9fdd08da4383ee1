"""People and their logins, assignments, and attempts."""

from typing import Any

SCHEMA = (
    """CREATE TABLE person (
        id TEXT PRIMARY KEY, username TEXT NOT NULL, folded_username TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL, department TEXT NOT NULL, role TEXT NOT NULL, collections TEXT,
        password_hash TEXT, has_own_password INTEGER NOT NULL, disabled INTEGER NOT NULL,
        created_at REAL NOT NULL)""",
    "CREATE INDEX person_by_department ON person (department)",
    """CREATE TABLE login (
        digest TEXT PRIMARY KEY, person_id TEXT NOT NULL REFERENCES person ON DELETE CASCADE,
        expires_at REAL NOT NULL) WITHOUT ROWID""",
    "CREATE INDEX login_by_person ON login (person_id)",
    """CREATE TABLE assignment (
        id TEXT PRIMARY KEY, exam_id TEXT NOT NULL, title TEXT NOT NULL, collections TEXT NOT NULL,
        opens_at REAL, closes_at REAL, minutes REAL, attempts INTEGER NOT NULL,
        pass_mark REAL NOT NULL, shuffle INTEGER NOT NULL, draw INTEGER, practice INTEGER NOT NULL,
        show_keys TEXT NOT NULL, revision INTEGER NOT NULL, created_at REAL NOT NULL)""",
    """CREATE TABLE assignee (
        assignment_id TEXT NOT NULL REFERENCES assignment ON DELETE CASCADE,
        kind TEXT NOT NULL, value TEXT NOT NULL,
        PRIMARY KEY (assignment_id, kind, value)) WITHOUT ROWID""",
    "CREATE INDEX assignee_by_value ON assignee (kind, value)",
    """CREATE TABLE assignment_question (
        assignment_id TEXT NOT NULL REFERENCES assignment ON DELETE CASCADE,
        number INTEGER NOT NULL, question_id TEXT NOT NULL, max_score REAL NOT NULL,
        void INTEGER NOT NULL, is_stale INTEGER NOT NULL, data TEXT NOT NULL,
        PRIMARY KEY (assignment_id, number), UNIQUE (assignment_id, question_id))""",
    "CREATE INDEX stale_questions ON assignment_question (assignment_id) WHERE is_stale",
    # `person_id` is no foreign key, because a result outlives its person's account.
    """CREATE TABLE attempt (
        id TEXT PRIMARY KEY, assignment_id TEXT NOT NULL REFERENCES assignment ON DELETE CASCADE,
        person_id TEXT NOT NULL, username TEXT NOT NULL, name TEXT NOT NULL,
        department TEXT NOT NULL, on_paper INTEGER NOT NULL, started_at REAL NOT NULL,
        ends_at REAL, handed_in_at REAL,
        grading_id TEXT UNIQUE REFERENCES grading ON DELETE SET NULL)""",
    "CREATE INDEX attempt_by_person ON attempt (assignment_id, person_id)",
    "CREATE UNIQUE INDEX one_open_attempt ON attempt (assignment_id, person_id) WHERE handed_in_at IS NULL",
    "CREATE INDEX attempt_by_end ON attempt (ends_at) WHERE handed_in_at IS NULL",
    """CREATE TABLE attempt_question (
        attempt_id TEXT NOT NULL REFERENCES attempt ON DELETE CASCADE, position INTEGER NOT NULL,
        number INTEGER NOT NULL, status TEXT NOT NULL DEFAULT 'pending', score REAL,
        option_order TEXT, PRIMARY KEY (attempt_id, position)) WITHOUT ROWID""",
    """CREATE TABLE attempt_answer (
        attempt_id TEXT NOT NULL REFERENCES attempt ON DELETE CASCADE, position INTEGER NOT NULL,
        answer TEXT NOT NULL, PRIMARY KEY (attempt_id, position)) WITHOUT ROWID""",
    # Results add up hundreds of thousands of marks, which is too slow if each is read from its
    # JSON. So a mark's score and status are also kept in the attempt's own narrow row.
    """CREATE TRIGGER mark_changed AFTER UPDATE ON mark BEGIN
        UPDATE attempt_question
        SET score = json_extract(new.data, '$.result.score'), status = new.status
        WHERE attempt_id = (SELECT id FROM attempt WHERE grading_id = new.grading_id)
            AND position = new.position;
    END""",
    """CREATE TRIGGER attempt_removed AFTER DELETE ON attempt BEGIN
        DELETE FROM grading WHERE id = old.grading_id;
    END""",
)


def up(migrator: Any, db: Any) -> None:
    for statement in SCHEMA:
        db.execute_sql(statement)
