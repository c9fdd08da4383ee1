"""Peewee's view of the tables. The schema itself is in `migrations/`."""

import time
from collections.abc import Collection
from typing import Any

from peewee import (
    SQL,
    BlobField,
    BooleanField,
    CompositeKey,
    FloatField,
    IntegerField,
    JSONField,
    Model,
    TextField,
)

from ragq.language.catalog import pack, unpack
from ragq.store.database import array, db, new_id

Allowed = Collection[str] | None
"""Some collections, or None for all."""


class MessageField(TextField):
    """Text for people. A message of the catalog is stored with all its languages."""

    def db_value(self, value: str | None) -> str | None:
        return value and pack(value)

    def python_value(self, value: str | None) -> str | None:
        return value and unpack(value)


class Row(Model):
    class Meta:
        database = db
        legacy_table_names = False


class Task(Row):
    id = TextField(primary_key=True, default=new_id)
    type = TextField()
    description = MessageField()
    status = TextField(default="pending")
    progress = FloatField(default=0.0)
    current = IntegerField(default=0)
    total = IntegerField(default=0)
    stage = MessageField()
    message = MessageField(default="")
    error = MessageField(null=True)
    collections = JSONField(null=True)
    request_key = TextField(null=True)
    request_digest = TextField(null=True)
    lane = TextField()
    priority = IntegerField()
    deaths = IntegerField(default=0)
    item = TextField(null=True)
    waiting_since = FloatField(null=True)
    created_at = FloatField(default=time.time)
    started_at = FloatField(null=True)
    completed_at = FloatField(null=True)


class Job(Row):
    id = IntegerField(primary_key=True)
    task_id = TextField()
    lane = TextField()
    priority = IntegerField()
    message = BlobField()
    not_before = FloatField(default=0.0)
    leased_by = IntegerField(null=True)


class Trash(Row):
    id = TextField(primary_key=True, default=new_id)
    collection = TextField()
    path = TextField()
    location = TextField()
    size = IntegerField()
    standby = BooleanField()
    deleted_at = FloatField(default=time.time)


class Intent(Row):
    id = IntegerField(primary_key=True)
    code = TextField()
    data = JSONField()


class Conversation(Row):
    id = TextField(primary_key=True)
    owner = TextField()
    title = TextField()
    updated_at = FloatField(default=time.time)


class Message(Row):
    id = TextField(primary_key=True)
    conversation_id = TextField()
    data = JSONField()
    trace = JSONField(null=True)
    created_at = FloatField(default=time.time)


class Unanswered(Row):
    message_id = TextField(primary_key=True)
    question = TextField()
    collections = JSONField(null=True)
    refused = BooleanField()
    voted_down = BooleanField()
    asked_at = FloatField()
    group_id = TextField()
    model = TextField(default="")  # the embedder that made `vector`
    vector = BlobField(null=True)


class Exam(Row):
    id = TextField(primary_key=True)
    title = TextField()
    collections = JSONField()
    mode = TextField()
    request = JSONField()
    created_at = FloatField(default=time.time)


class Question(Row):
    id = TextField(primary_key=True)
    exam_id = TextField()
    position = IntegerField()
    data = JSONField()


class Grading(Row):
    id = TextField(primary_key=True)
    exam_id = TextField(null=True)
    collections = JSONField(null=True)
    owner = TextField()
    task_id = TextField()  # the latest task that was to mark it
    created_at = FloatField(default=time.time)


class Mark(Row):
    grading_id = TextField()
    position = IntegerField()
    question_key = TextField()
    status = TextField()
    overridden_at = FloatField(null=True)
    data = TextField()

    class Meta:
        primary_key = CompositeKey("grading_id", "position")


class Evaluation(Row):
    id = TextField(primary_key=True)
    name = TextField(default="")
    collections = JSONField(null=True)
    created_at = FloatField(default=time.time)


class ApiKey(Row):
    name = TextField(primary_key=True)
    digest = TextField()
    role = TextField()
    collections = JSONField(null=True)
    revoked = BooleanField(default=False)
    created_at = FloatField(default=time.time)


def within(allowed: Allowed) -> Any:
    """Selects the rows whose `collections` are all allowed. A null there means every collection.

    A row in no collection, such as an exam written by hand, is only for callers who have them all.
    """
    if allowed is None:
        return SQL("1")
    return SQL(
        "(json_array_length(collections) > 0 AND NOT EXISTS (SELECT 1 FROM json_each(collections) "
        "WHERE value NOT IN (SELECT value FROM json_each(?))))",
        [array(allowed)],
    )
