"""Which reader reads which kind of file. A reader's library is imported with its first file."""

import io
import zipfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from ragq.errors import RagqError, TooLarge, Unreadable, UnsupportedFormat
from ragq.language import message
from ragq.readers.blocks import Limits, Reading


@dataclass(frozen=True)
class Reader:
    module: str
    """The module of this package whose `read(data, limits)` gives a Reading."""
    suffixes: str
    version: int
    """Raise it when the reader's results improve, and its documents are read again."""


READERS = [
    Reader("pdf", ".pdf", version=2),
    Reader("ofd", ".ofd", version=2),
    Reader("images", ".png .jpg .jpeg .tif .tiff", version=2),
    Reader("office", ".docx .doc .docm .wps .odt .rtf .pptx .ppt .dps .odp .epub", version=2),
    Reader("office.workbook", ".xlsx .xls .xlsm .et .ods", version=2),
    Reader("delimited", ".csv .tsv", version=2),
    Reader("html", ".html .htm .xhtml", version=2),
    Reader("mail", ".eml .mht .mhtml", version=2),
    Reader("markdown", ".md .markdown", version=2),
    Reader("text", ".txt .text", version=1),
]
FORMATS = {suffix: reader for reader in READERS for suffix in reader.suffixes.split()}


def reader_for(name: str) -> Reader:
    """Choose the reader by the extension of a file's name."""
    suffix, formats = PurePath(name).suffix.lower(), " ".join(FORMATS)
    if not suffix:
        raise UnsupportedFormat(message("format_unnamed", formats=formats))
    if suffix not in FORMATS:
        raise UnsupportedFormat(message("format_unknown", suffix=suffix, formats=formats))
    return FORMATS[suffix]


def reader_version(name: str) -> int:
    """Give the version of a file's reader, or 0 if there is none yet."""
    reader = FORMATS.get(name[name.rfind(".") :].lower())
    return reader.version if reader else 0


def check_file(name: str, size: int, limits: Limits) -> None:
    """Refuse what can be refused without opening the file."""
    reader_for(name)
    if size > limits.max_file_mb << 20:
        raise TooLarge(message("reading_file_too_large", limit=limits.max_file_mb))


def check_content(data: bytes, limits: Limits) -> None:
    """Refuse an empty file, and an archive that would unpack to too much."""
    if not data:
        raise Unreadable(message("reading_empty"))
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > limits.max_unpacked_mb << 20:
            raise TooLarge(message("reading_unpacks_too_large", limit=limits.max_unpacked_mb))


def read(name: str, data: bytes, limits: Limits) -> Reading:
    """Read the content of a file with this name."""
    check_content(data, limits)
    module = import_module(f"ragq.readers.{reader_for(name).module}")
    reading: Reading = module.read(data, limits)
    return reading


def read_part(name: str, data: bytes, limits: Limits) -> Reading:
    """Read a file that is inside another. If it cannot be read, that is only a note."""
    try:
        reading = read(name, data, limits)
    except Exception as error:  # each library fails in its own way
        cause = as_refusal(error).args[0]
        return Reading([], [message("unread_part", name=name, cause=cause)])
    notes = [message("note_on_part", name=name, note=note) for note in reading.notes]
    return Reading(reading.blocks, notes)


def as_refusal(error: Exception) -> RagqError:
    """Explain whatever a reader raised to the file's owner."""
    if isinstance(error, RagqError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return Unreadable(message("reading_cannot_open", cause=error.strerror))
    return Unreadable(message("reading_damaged", cause=str(error)))
