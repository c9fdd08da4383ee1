"""What an administrator does on a new service: add sample documents, and get the chat model.

The third step, the first administrator's account, is an ordinary `POST /people`.
"""

import io
import threading
from pathlib import Path

from pydantic import BaseModel

import ragq
from ragq.errors import RagqError
from ragq.language.translatable import Translatable
from ragq.operations.access import Caller
from ragq.operations.models import Models
from ragq.operations.uploads import BatchUploaded, IncomingFile, Placement, Uploads
from ragq.store import documents, people

SAMPLE_COLLECTION = "sample"


class Download(BaseModel):
    """The latest download of the chat model. The sizes are those of its largest part, in bytes."""

    is_running: bool = False
    completed: int = 0
    total: int = 0
    error: Translatable | None = None


class SetupState(BaseModel):
    has_documents: bool
    has_people: bool
    download: Download


def sample_folder() -> Path:
    """Find the sample documents: inside the package once installed, and under data/ in a checkout."""
    package = Path(ragq.__file__).parent
    installed = package / "sample"
    return installed if installed.exists() else package.parent / "data" / "sample"


def sample_files() -> list[Path]:
    return sorted(sample_folder().glob("*.md"))


class FirstVisit:
    def __init__(self, uploads: Uploads, models: Models) -> None:
        self._uploads = uploads
        self._models = models
        self._download = Download()
        self._starting = threading.Lock()

    def state(self, caller: Caller) -> SetupState:
        caller.require_all_collections()
        return SetupState(
            has_documents=bool(documents.counts()),
            has_people=people.exist(),
            download=self._download,
        )

    def add_samples(self, caller: Caller) -> BatchUploaded:
        """Add the sample documents, except any that is there already and may have been edited."""
        files = [
            IncomingFile(file.name, file.stat().st_size, io.BytesIO(file.read_bytes()))
            for file in sample_files()
        ]
        return self._uploads.batch(caller, SAMPLE_COLLECTION, files, None, Placement(replace=False))

    def download_model(self, caller: Caller) -> Download:
        """Have Ollama fetch the chat model that the settings name, unless it is doing so."""
        caller.require_all_collections()
        with self._starting:
            if not self._download.is_running:
                self._download = Download(is_running=True)
                threading.Thread(target=self._pull, args=[self._download], daemon=True).start()
            return self._download

    def _pull(self, download: Download) -> None:
        def record(_: str, completed: int, total: int) -> None:
            if total >= download.total:  # the small parts would send the bar back to its start
                download.completed, download.total = completed, total

        try:
            self._models.pull(None, record)
        except RagqError as error:
            download.error = str(error)
        finally:
            download.is_running = False
