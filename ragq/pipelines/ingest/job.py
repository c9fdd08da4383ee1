"""The ingest task's input and result."""

from pydantic import BaseModel

from ragq.language.translatable import Translatable
from ragq.pipelines.ingest.mirror import Changes, Reread

# A job with more files or bytes than these belongs in the bulk lane.
SMALL_FILE_COUNT = 20
SMALL_BYTES = 8 << 20


class IngestJob(BaseModel):
    """The files and folders to bring into line with the index."""

    scopes: list[str]
    reread: Reread = "changed"
    confirm_removal: bool = False
    """Whether the files of a folder that seems to be unmounted count as deleted."""
    is_upload: bool = False
    """An upload of which nothing can be read has failed."""
    rebuild: bool = False
    """Whether to end by building the index afresh."""


class IngestResult(Changes):
    """What changed, and a line for each document that could not be read."""

    errors: list[Translatable]
