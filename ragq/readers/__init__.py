"""File to passages. Each reader's library is imported when its first file arrives."""

import hashlib
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path, PurePath

from ragq.errors import TooLarge, Unreadable, UnsupportedFormat
from ragq.passage import Passage
from ragq.readers.blocks import Limits, Reading

_READERS = {
    "pdf:read": ".pdf",
    "ocr:read_image": ".png .jpg .jpeg .tif .tiff",
    "office:read": ".docx .doc .docm .pptx .ppt .xlsx .xls .xlsm .epub .odt .ods .odp .rtf",
    "delimited:read": ".csv .tsv",
    "html:read": ".html .htm .xhtml",
    "markdown:read": ".md .markdown",
    "text:read": ".txt .text",
}
FORMATS = {suffix: reader for reader, suffixes in _READERS.items() for suffix in suffixes.split()}


@dataclass(frozen=True)
class Parsed:
    digest: str
    passages: list[Passage]
    unrecognised_pages: list[int]
    """While there are any, there are no passages: recognise these, then parse again."""


def check_file(name: str, size: int, limits: Limits) -> None:
    """Refuse what can be refused without opening the file."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in FORMATS:
        kind = f"{suffix} files" if suffix else "files without an extension"
        raise UnsupportedFormat(
            f"ragq does not read {kind}. Save it as one of: {' '.join(FORMATS)}"
        )
    if size > limits.max_file_mb << 20:
        raise TooLarge(f"The file is over {limits.max_file_mb} MB. Split it, or raise max_file_mb.")


def digest_of(path: Path) -> str:
    with open(path, "rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def read(path: Path, limits: Limits) -> Reading:
    if not path.stat().st_size:
        raise Unreadable("The file is empty.")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > limits.max_unpacked_mb << 20:
                raise TooLarge(
                    f"The file unpacks to over {limits.max_unpacked_mb} MB. "
                    "Split it, or raise max_unpacked_mb."
                )
    module, function = FORMATS[path.suffix.lower()].split(":")
    reading: Reading = getattr(import_module(f"{__name__}.{module}"), function)(path, limits)
    return reading


def parse(path: Path, limits: Limits, recognised: Mapping[int, str]) -> Parsed:
    """`recognised` has the text of the scanned pages, as `recognise` gave it."""
    from ragq.readers.chunking import chunk
    from ragq.readers.structure import restructure
    from ragq.readers.text import text_blocks

    check_file(path.name, path.stat().st_size, limits)
    digest, reading = digest_of(path), read(path, limits)
    if missing := [page for page in reading.scanned_pages if page not in recognised]:
        return Parsed(digest, [], missing)
    blocks = reading.blocks
    if reading.scanned_pages:
        blocks = [block for block in blocks if block.page not in recognised]
        for page, text in recognised.items():
            blocks += (replace(block, page=page) for block in text_blocks(text))
        blocks.sort(key=lambda block: block.page or 0)
    if passages := chunk(restructure(blocks)):
        return Parsed(digest, passages, [])
    raise Unreadable("The file holds no text" + (" that OCR can make out." if recognised else "."))


def recognise(path: Path, page: int) -> str:
    from ragq.readers.ocr import recognise_page

    return recognise_page(path, page)


def warm_up() -> None:
    """Load what the commonest files need, so that the first of them is not kept waiting."""
    for module in ("chunking", "markdown"):
        import_module(f"{__name__}.{module}")
    import_module(f"{__name__}.text").decode("预热".encode())
