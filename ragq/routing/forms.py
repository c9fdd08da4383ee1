"""Multipart forms."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import multipart

from ragq.errors import BadRequest, NoFile, TooLarge
from ragq.language import message
from ragq.operations.uploads import IncomingFile
from ragq.routing import fields
from ragq.routing.call import Call

FORM = "multipart/form-data"
MAX_BATCH_FILES = 500
_MAX_TEXT_FIELDS = 20
_MAX_BYTES_IN_MEMORY = 64 << 20
_MANY_FILES_FIELD = "files"


@dataclass(frozen=True)
class Form:
    fields: dict[str, Any]
    """The text fields, together with those of the query string."""
    files: list[IncomingFile]
    """At least one."""


def form_schema(file_field: str, *text_fields: str) -> dict[str, Any]:
    """Declare a form's fields, for /openapi.json. A reply names any others as ignored."""
    file: dict[str, Any] = {"type": "string", "format": "binary"}
    if file_field == _MANY_FILES_FIELD:
        file = {"type": "array", "items": file}
    properties = {file_field: file} | {name: {"type": "string"} for name in text_fields}
    schema = {"type": "object", "properties": properties, "required": [file_field]}
    return {FORM: schema}


@contextmanager
def read_form(call: Call, file_field: str = "file") -> Iterator[Form]:
    """Parse the request's form. Its files can be read until the block ends."""
    try:
        texts, parts = multipart.parse_form_data(
            call.environ,
            ignore_errors=False,
            part_limit=MAX_BATCH_FILES + _MAX_TEXT_FIELDS,
            memory_limit=_MAX_BYTES_IN_MEMORY,
        )
    except multipart.ParserLimitReached as error:
        raise TooLarge(
            message("form_too_large", reason=str(error), most=MAX_BATCH_FILES)
        ) from error
    except ValueError as error:
        raise BadRequest(message("form_unreadable", reason=str(error))) from error
    try:
        files = [
            IncomingFile(part.filename, part.size, part.file)
            for part in parts.getall(file_field)
            if part.filename
        ]
        most = MAX_BATCH_FILES if file_field == _MANY_FILES_FIELD else 1
        if not files:
            raise NoFile(message("form_has_no_file", field=file_field))
        if len(files) > most:
            raise TooLarge(message("form_has_too_many_files", most=most))
        sent = call.query() | _text_fields(texts)
        declared = {name: name for name in call.form_fields}
        ignored = (name for name in (*sent, *parts) if name not in declared)
        call.name_as_ignored(fields.checked(ignored, declared, sent))
        yield Form(sent, files)
    finally:
        for _, part in parts.iterallitems():
            part.close()


def _text_fields(texts: multipart.MultiDict) -> dict[str, Any]:
    """A field that is repeated becomes a list, as it does in a query string."""
    given = {name: [text for text in texts.getall(name) if text] for name in texts}
    return {name: each if len(each) > 1 else each[0] for name, each in given.items() if each}
