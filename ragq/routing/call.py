"""One request, as a route's handler sees it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs

from ragq.app import App
from ragq.config import MEGABYTE
from ragq.errors import BadRequest, TooLarge
from ragq.language import message
from ragq.operations.access import Caller
from ragq.operations.uploads import IncomingFile
from ragq.queue import RequestKey
from ragq.shapes import MAX_DATA_MB, Submission
from ragq.slots import Slots

IGNORED_FIELDS = "ignored_fields"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


@dataclass
class Call:
    app: App
    caller: Caller
    environ: dict[str, Any]
    streams: Slots
    """The server's room for open event streams."""
    message: str
    """The envelope's message, which a handler may replace."""
    beside_data: dict[str, Any] = field(default_factory=dict)
    """Further fields for the top level of the envelope."""
    form_fields: Sequence[str] = ()
    """The fields that the route declares for its form, if it takes one."""

    def name_as_ignored(self, names: list[str]) -> None:
        """Have the reply say that these fields of the request were not read."""
        if names:
            self.beside_data[IGNORED_FIELDS] = names

    def body(self) -> bytes:
        length = int(self.environ.get("CONTENT_LENGTH") or 0)
        if length > MAX_DATA_MB * MEGABYTE:
            raise TooLarge(message("body_too_large", megabytes=MAX_DATA_MB))
        return bytes(self.environ["wsgi.input"].read(length)).removeprefix(_BYTE_ORDER_MARK)

    def query(self) -> dict[str, Any]:
        """Parse the query string. A field that is repeated becomes a list."""
        try:
            text = self.environ.get("QUERY_STRING", "").encode("latin-1").decode()
            fields = parse_qs(text, errors="strict", max_num_fields=200)
        except ValueError as error:
            raise BadRequest(message("query_string_unusable")) from error
        return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}

    def request_key(
        self, fields: Submission, files: Sequence[IncomingFile] = ()
    ) -> RequestKey | None:
        """Identify the request, if the caller gave it a key by which a repeat can be known."""
        key = self.environ.get("HTTP_IDEMPOTENCY_KEY") or fields.request_id
        if not key:
            return None
        said = [fields.model_dump(mode="json", exclude={"request_id"}), *map(_identity, files)]
        digest = hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()
        return RequestKey(f"{self.caller.name} {self.environ['PATH_INFO']} {key}", digest)

    def has_hung_up(self) -> bool:
        check = self.environ.get("waitress.client_disconnected")
        return bool(check and check())


def _identity(file: IncomingFile) -> tuple[str, str]:
    digest = hashlib.file_digest(file.content, "sha256").hexdigest()  # type: ignore[call-overload]
    file.content.seek(0)
    return file.name, digest
