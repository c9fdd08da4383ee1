"""One error family. A message names the cause and, where there is one, the remedy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ragq.language.catalog import Message, joined, message

if TYPE_CHECKING:
    from pydantic import ValidationError
    from pydantic_core import ErrorDetails

FAULTS_EXPLAINED = 5
# The catalog's entry for each kind of fault that pydantic finds. It names the limit as pydantic does.
_FAULT_MESSAGES = {
    "missing": "field_missing",
    "extra_forbidden": "field_unknown",
    "string_too_short": "field_too_short",
    "string_too_long": "field_too_long",
    "string_pattern_mismatch": "field_has_wrong_form",
    "too_short": "field_has_too_few",
    "too_long": "field_has_too_many",
    "greater_than": "field_not_above",
    "greater_than_equal": "field_too_small",
    "less_than": "field_not_below",
    "less_than_equal": "field_too_large",
    "literal_error": "field_not_a_choice",
    "enum": "field_not_a_choice",
    "json_invalid": "body_not_json",
    "finite_number": "field_not_a_number",
}
# The other kinds start with the type that was wanted, as `int_parsing` and `int_type` do.
_TYPE_MESSAGES = {
    "string": "field_not_text",
    "int": "field_not_a_whole_number",
    "float": "field_not_a_number",
    "bool": "field_not_true_or_false",
    "list": "field_not_a_list",
    "dict": "field_not_an_object",
    "model": "field_not_an_object",
    "datetime": "field_not_a_moment",
}


class Fault(NamedTuple):
    """What is wrong with one field of some input."""

    field: str
    """Its path, such as `questions.0.stem`. It is empty for a fault in the whole."""
    reason: str
    message: str


class RagqError(Exception):
    """The three attributes are the envelope's `error`, the HTTP status, and its `status_code`."""

    error, http_status, status_code = "INTERNAL", 500, 5000
    faults: Sequence[Fault] = ()

    @property
    def reason(self) -> str:
        """A code for the exact cause, which is the key of the error's message."""
        text = str(self)
        return text.key if isinstance(text, Message) else self.error.lower()


class BadRequest(RagqError):
    error, http_status, status_code = "BAD_REQUEST", 400, 4000


class Invalid(BadRequest):
    """Input with faults in some of its fields."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return joined("; ", map(_with_its_field, self.faults))

    @property
    def reason(self) -> str:
        return "invalid_input"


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


def fault_in(field: str, problem: Message) -> Fault:
    return Fault(field, problem.key, problem)


def as_invalid(error: "ValidationError") -> Invalid:
    """Turn the first few faults that pydantic found in some input into an error of ours."""
    return Invalid(*map(_fault, error.errors()[:FAULTS_EXPLAINED]))


def explain(error: "ValidationError") -> str:
    """Describe the first few faults in some input, each with the name of its field."""
    return str(as_invalid(error))


def _fault(found: "ErrorDetails") -> Fault:
    field = ".".join(map(str, found["loc"]))
    kind, limits = found["type"], found.get("ctx", {})
    if kind == "value_error":  # one of our own checks, which has said what is wrong
        said = str(limits["error"])
        return fault_in(field, said) if isinstance(said, Message) else Fault(field, kind, said)
    key = _FAULT_MESSAGES.get(kind) or _TYPE_MESSAGES.get(kind.partition("_")[0], "field_invalid")
    if kind in ("string_too_short", "too_short") and limits["min_length"] == 1:
        key = "field_empty"
    if "expected" in limits:
        limits["expected"] = limits["expected"].replace(" or ", ", ")
    return fault_in(field, message(key, **limits, detail=found["msg"]).with_default(found["msg"]))


def _with_its_field(fault: Fault) -> str:
    if fault.field:
        return message("fault_in_field", field=fault.field, problem=fault.message)
    return fault.message
