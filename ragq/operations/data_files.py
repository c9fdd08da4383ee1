"""Reading an uploaded file that is data and not a document, such as a class sheet."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import TypeVar

from ragq.config import MEGABYTE
from ragq.errors import TooLarge
from ragq.language import message
from ragq.operations.uploads import IncomingFile
from ragq.readers.blocks import Limits
from ragq.readers.isolation import Readers
from ragq.shapes import MAX_DATA_MB

T = TypeVar("T")


def read_data_file(file: IncomingFile, reader: Callable[[Path, Limits], T], limits: Limits) -> T:
    """Run the reader in a process of its own, which can be killed if the file makes it hang."""
    if file.size > MAX_DATA_MB * MEGABYTE:
        raise TooLarge(message("data_file_too_large", megabytes=MAX_DATA_MB))
    # Readers go by the extension. The rest of the sender's name never reaches the disk.
    suffix = PurePosixPath(file.name).suffix
    name = "upload" + (suffix[:10] if suffix[1:].isalnum() else "")
    with tempfile.TemporaryDirectory() as folder, closing(Readers(limits, 1)) as readers:
        copy = Path(folder, name)
        with open(copy, "wb") as out:
            shutil.copyfileobj(file.content, out)
        return readers.submit(reader, copy, limits).result()
