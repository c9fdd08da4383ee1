"""One error family. A message names the cause and, where there is one, the remedy."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class RagqError(Exception):
    """The three attributes are the envelope's `error`, the HTTP status, and its `status_code`."""

    error, http_status, status_code = "INTERNAL", 500, 5000


class BadRequest(RagqError):
    error, http_status, status_code = "BAD_REQUEST", 400, 4000


class Unauthorised(RagqError):
    error, http_status, status_code = "UNAUTHORIZED", 401, 4001


class Forbidden(RagqError):
    error, http_status, status_code = "FORBIDDEN", 403, 4002


class NotFound(RagqError):
    error, http_status, status_code = "NOT_FOUND", 404, 4003


class NoFile(RagqError):
    error, http_status, status_code = "NO_FILE", 400, 4004


class NoCollection(RagqError):
    error, http_status, status_code = "NO_COLLECTION", 400, 4006


class UnsupportedFormat(RagqError):
    error, http_status, status_code = "UNSUPPORTED_FORMAT", 400, 4007


class TooLarge(RagqError):
    error, http_status, status_code = "TOO_LARGE", 413, 4008


class Unreadable(RagqError):
    error, http_status, status_code = "UNREADABLE", 400, 4009


class NoSuchFile(NotFound):
    error, status_code = "FILE_NOT_FOUND", 4010


class NoSuchCollection(NotFound):
    error, status_code = "COLLECTION_NOT_FOUND", 4011


class Conflict(RagqError):
    error, http_status, status_code = "CONFLICT", 409, 4000


class TaskRunning(Conflict):
    error = "TASK_RUNNING"


class Overloaded(RagqError):
    error, http_status, status_code = "OVERLOADED", 429, 5001


class Unavailable(RagqError):
    error, http_status, status_code = "UNAVAILABLE", 503, 5001


class EmbeddingError(RagqError):
    error, http_status, status_code = "EMBEDDING_ERROR", 503, 5002


class ModelError(RagqError):
    error, http_status, status_code = "MODEL_ERROR", 503, 5003


class ModelDown(ModelError):
    """Ollama does not answer, or lacks the model: worth waiting for."""

    error = "MODEL_UNAVAILABLE"


class ModelMissing(ModelDown):
    """Ollama answers, but does not have the model."""


class PromptTooLong(ModelError):
    error = "PROMPT_TOO_LONG"


def explain(error: "ValidationError") -> str:
    """Describe the first few faults in some input, each with the name of its field."""
    faults = []
    for fault in error.errors()[:5]:
        field = ".".join(map(str, fault["loc"]))
        message = fault["msg"].removeprefix("Value error, ")
        faults.append(f"{field}: {message}" if field else message)
    return "; ".join(faults)
