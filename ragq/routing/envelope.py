"""The JSON that wraps every reply, for success and for failure."""

import json
from typing import Any

import bottle
from pydantic_core import to_json

from ragq.errors import RagqError
from ragq.routing.call import Call
from ragq.routing.replies import JSON


def success(call: Call, status_code: int, data: object) -> bottle.HTTPResponse:
    head = {"success": True, "code": "0", "status_code": status_code, "message": call.message}
    body = head | call.beside_data | {"data": data}
    return bottle.HTTPResponse(to_json(body), 200, content_type=JSON)


def failure(error: RagqError, *, for_openai: bool = False) -> bottle.HTTPResponse:
    """OpenAI's clients expect `error` to be an object."""
    body: dict[str, Any] = {
        "success": False,
        "error": {"message": str(error), "type": error.error} if for_openai else error.error,
        "code": str(error.status_code),
        "status_code": error.status_code,
        "message": str(error),
    }
    return bottle.HTTPResponse(json.dumps(body), error.http_status, content_type=JSON)
