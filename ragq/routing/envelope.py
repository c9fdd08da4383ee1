"""The JSON that wraps every reply, for success and for failure, in the language that was asked for."""

import json
import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import bottle
from pydantic_core import to_json, to_jsonable_python

from ragq.errors import RagqError
from ragq.language.catalog import CODES, translate
from ragq.language.translatable import for_reader, with_each_text
from ragq.routing.call import Call
from ragq.routing.replies import JSON

_LANGUAGE_RANGE = re.compile(r"([a-z]+)[a-z0-9-]*(?:;q=([01](?:\.\d*)?))?")


def language_asked(header: str) -> str | None:
    """Give the code of the language that an Accept-Language header likes best, if ragq has one."""
    ranges = (
        _LANGUAGE_RANGE.fullmatch(each) for each in "".join(header.lower().split()).split(",")
    )
    weighted = [(each[1], float(each[2] or 1)) for each in ranges if each]
    acceptable = [(code, weight) for code, weight in weighted if code in CODES and weight]
    return max(acceptable, key=lambda each: each[1])[0] if acceptable else None


def language_of_request(environ: Mapping[str, Any]) -> str | None:
    return language_asked(environ.get("HTTP_ACCEPT_LANGUAGE", ""))


def worded(call: Call, data: object) -> Any:
    """Give the data of an event as plain JSON values, with its messages in the caller's language."""
    language = language_of_request(call.environ)
    return to_jsonable_python(_translated(data, language), context=for_reader(language))


def success(call: Call, status_code: int, data: object) -> bottle.HTTPResponse:
    language = language_of_request(call.environ)
    head = {"success": True, "code": "0", "status_code": status_code, "message": call.message}
    body = _translated(head | call.beside_data | {"data": data}, language)
    return bottle.HTTPResponse(to_json(body, context=for_reader(language)), 200, content_type=JSON)


def failure(
    error: RagqError, language: str | None = None, *, for_openai: bool = False
) -> bottle.HTTPResponse:
    body: dict[str, Any] = {
        "success": False,
        "code": str(error.status_code),
        "status_code": error.status_code,
        **error_fields(error),
    }
    if for_openai:  # its clients expect an object here
        body["error"] = {"message": str(error), "type": error.error, "code": error.reason}
    content = json.dumps(_translated(body, language))
    return bottle.HTTPResponse(content, error.http_status, content_type=JSON)


def error_fields(error: RagqError) -> dict[str, Any]:
    """Describe an error, in a reply or an event. A program acts on all but the messages."""
    fields: dict[str, Any] = {"error": error.error, "reason": error.reason, "message": str(error)}
    if error.faults:
        fields["faults"] = [fault._asdict() for fault in error.faults]
    return fields


def _translated(data: object, language: str | None) -> Any:
    return with_each_text(partial(translate, code=language), data) if language else data
