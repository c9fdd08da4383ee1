"""Each attempt keeps the sums of its marks, so that results need not add up every mark again."""

from typing import Any

# A void question counts for nothing. One that has been corrected, and whose marks may not all
# have been replaced yet, counts as unmarked.
_ADD_UP = """UPDATE attempt SET (total_score, total_max_score, unmarked, to_review) = (
    SELECT total(score), total(max_score), total(status = 'pending' OR is_stale),
        total(status IN ('needs_review', 'failed'))
    FROM attempt_question m CROSS JOIN assignment_question q
        ON q.assignment_id = attempt.assignment_id AND q.number = m.number
    WHERE m.attempt_id = attempt.id AND NOT void)"""

SCHEMA = (
    "ALTER TABLE attempt ADD COLUMN total_score REAL NOT NULL DEFAULT 0",
    "ALTER TABLE attempt ADD COLUMN total_max_score REAL NOT NULL DEFAULT 0",
    "ALTER TABLE attempt ADD COLUMN unmarked INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE attempt ADD COLUMN to_review INTEGER NOT NULL DEFAULT 0",
    _ADD_UP,
    # Adding the whole paper up after each question that is dealt would take quadratic time.
    """CREATE TRIGGER question_dealt AFTER INSERT ON attempt_question BEGIN
        UPDATE attempt SET (total_max_score, unmarked) = (
            SELECT attempt.total_max_score + total(max_score), attempt.unmarked + count(*)
            FROM assignment_question
            WHERE assignment_id = attempt.assignment_id AND number = new.number AND NOT void)
        WHERE id = new.attempt_id;
    END""",
    f"""CREATE TRIGGER attempt_graded AFTER UPDATE OF grading_id ON attempt BEGIN
        {_ADD_UP} WHERE id = new.id;
    END""",
    f"""CREATE TRIGGER question_corrected AFTER UPDATE ON assignment_question
    WHEN new.void != old.void OR new.is_stale != old.is_stale BEGIN
        {_ADD_UP} WHERE assignment_id = new.assignment_id;
    END""",
    "DROP TRIGGER mark_changed",
    f"""CREATE TRIGGER mark_changed AFTER UPDATE ON mark BEGIN
        UPDATE attempt_question
        SET score = json_extract(new.data, '$.result.score'), status = new.status
        WHERE attempt_id = (SELECT id FROM attempt WHERE grading_id = new.grading_id)
            AND position = new.position;
        {_ADD_UP} WHERE grading_id = new.grading_id;
    END""",
)


def up(migrator: Any, db: Any) -> None:
    for statement in SCHEMA:
        db.execute_sql(statement)
