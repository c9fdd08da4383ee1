"""Multipart forms."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import multipart
from multipart import MultipartPart

from ragq.config import MEGABYTE
from ragq.errors import BadRequest, NoFile, TooLarge
from ragq.readers.blocks import Limits
from ragq.readers.isolation import Readers
from ragq.routes.base import MAX_JSON_MB, Call

T = TypeVar("T")
MAX_BATCH_FILES = 500


@dataclass(frozen=True)
class Form:
    fields: dict[str, Any]
    """With those of the query string."""
    files: list[MultipartPart]


def form_schema(file_field: str, *text_fields: str) -> dict[str, Any]:
    file: dict[str, Any] = {"type": "string", "format": "binary"}
    properties = {file_field: {"type": "array", "items": file} if file_field == "files" else file}
    properties |= {name: {"type": "string"} for name in text_fields}
    return {
        "multipart/form-data": {
            "type": "object",
            "properties": properties,
            "required": [file_field],
        }
    }


@contextmanager
def read_form(call: Call, file_field: str) -> Iterator[Form]:
    try:
        fields, files = multipart.parse_form_data(
            call.environ,
            ignore_errors=False,
            part_limit=MAX_BATCH_FILES + 20,
            memory_limit=64 << 20,
        )
    except multipart.ParserLimitReached as error:
        raise TooLarge(f"{error}. Send {MAX_BATCH_FILES} files at most in one request.") from error
    except ValueError as error:
        raise BadRequest(f"The form cannot be read: {error}") from error
    try:
        wanted = [part for part in files.getall(file_field) if part.filename]
        if not wanted:
            raise NoFile(
                f"No file was sent. Send it as multipart/form-data, in the field {file_field}."
            )
        if len(wanted) > (most := MAX_BATCH_FILES if file_field == "files" else 1):
            raise TooLarge(f"This route takes {most} file(s) at most in one request.")
        yield Form(call.query() | {name: text for name, text in fields.items() if text}, wanted)
    finally:
        for _, part in files.iterallitems():
            part.close()


def read_upload(call: Call, reader: Callable[[Path, Limits], T]) -> tuple[T, dict[str, Any]]:
    """Read a file that is data and not a document, where its reader can be killed. Also gives the fields."""
    limits = call.services.limits
    with read_form(call, "file") as form, tempfile.TemporaryDirectory() as folder:
        (part,) = form.files
        if part.size > MAX_JSON_MB * MEGABYTE:
            raise TooLarge(f"The file is over {MAX_JSON_MB} MB. Send it in parts.")
        suffix = PurePosixPath(part.filename or "").suffix
        part.save_as(file := Path(folder, "upload" + (suffix[:10] if suffix[1:].isalnum() else "")))
        with closing(Readers(limits, 1)) as readers:
            return readers.submit(reader, file, limits).result(), form.fields
