"""The ingest task's input and result."""

from pydantic import BaseModel

from ragq.pipelines.ingest.mirror import Changes, Reread

SMALL_FILE_COUNT = 20
SMALL_BYTES = 8 << 20
"""A job with more files or bytes than these belongs in the bulk lane."""


class IngestJob(BaseModel):
    scopes: list[str]
    reread: Reread = "changed"
    confirm_removal: bool = False
    is_upload: bool = False
    """An upload of which nothing can be read has failed."""
    rebuild: bool = False


class IngestResult(Changes):
    errors: list[str]
