"""Replies that several routes give."""

import json
from typing import IO, Any
from urllib.parse import quote

import bottle
from pydantic import BaseModel

from ragq.language.translatable import Translatable
from ragq.shapes import ExportedFile

JSON = "application/json"
JSON_LINES = "application/jsonl"
XML = "application/xml"
YAML = "application/yaml"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_MEDIA_TYPES = {".jsonl": JSON_LINES, ".xml": XML, ".yaml": YAML, ".docx": DOCX, ".xlsx": XLSX}


class Started(BaseModel):
    task_id: str
    message: Translatable


def download(
    content: bytes | IO[bytes], name: str, media_type: str, disposition: str = "attachment"
) -> bottle.HTTPResponse:
    header = f"{disposition}; filename*=UTF-8''{quote(name, safe='')}"
    return bottle.HTTPResponse(content, content_type=media_type, content_disposition=header)


def attachment(file: ExportedFile) -> bottle.HTTPResponse:
    """Send a file that ragq has made, with the media type of its extension."""
    extension = "." + file.name.rpartition(".")[2]
    return download(file.content, file.name, _MEDIA_TYPES[extension])


def bare_json(body: dict[str, Any]) -> bottle.HTTPResponse:
    """Reply without the envelope."""
    return bottle.HTTPResponse(json.dumps(body), content_type=JSON)
