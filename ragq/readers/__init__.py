"""Turn a file into passages.

`parse` reads all that is text, and names the pictures that it met. `recognise` reads one of
those, which is slow. Given their text, `parse` then sets it where each picture stands.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path

from ragq.errors import Unreadable
from ragq.language import Message, message, squeeze
from ragq.passage import Passage
from ragq.readers.blocks import Block, Limits, Picture
from ragq.readers.formats import FORMATS, check_file, read, reader_version

__all__ = [
    "FORMATS",
    "Parsed",
    "Recognised",
    "check_file",
    "digest_of",
    "parse",
    "reader_version",
    "recognise",
]

Recognised = Mapping[str, str | None]
"""The text in pictures, by their keys. None is for a picture that could not be read."""


@dataclass(frozen=True)
class Parsed:
    digest: str
    """The SHA-256 of the content that was read."""
    passages: list[Passage]
    notes: list[Message]
    """What the file holds that was not read."""
    pictures: list[str]
    """The keys of all its pictures and scanned pages."""
    unread_pictures: list[str]
    """The keys of the pictures whose text is still missing from the passages."""
    reader_version: int


def digest_of(path: Path) -> str:
    with open(path, "rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def parse(path: Path, limits: Limits, recognised: Recognised) -> Parsed:
    """Read a file, with the text of those of its pictures that have been recognised."""
    from ragq.readers.chunking import chunk
    from ragq.readers.structure import restructure

    check_file(path.name, path.stat().st_size, limits)
    data = path.read_bytes()
    reading = read(path.name, data, limits)
    keys = dict.fromkeys(block.picture.key for block in reading.blocks if block.picture)
    unread = [key for key in keys if key not in recognised]
    blocks = _with_text_of_pictures(reading.blocks, recognised) if keys else reading.blocks
    passages = chunk(restructure(blocks))
    if not passages and not unread:
        raise Unreadable(message("reading_no_legible_text" if keys else "reading_no_text"))
    return Parsed(
        digest=hashlib.sha256(data).hexdigest(),
        passages=passages,
        notes=reading.notes + _notes_on_pictures(reading.blocks, recognised),
        pictures=list(keys),
        unread_pictures=unread,
        reader_version=reader_version(path.name),
    )


def recognise(path: Path, limits: Limits, key: str) -> str | None:
    """Read the text in one of a file's pictures. Give None if it cannot be read."""
    from ragq.readers.ocr import text_of

    picture = _pictures(path, path.stat().st_mtime_ns, limits).get(key)
    if picture is None:  # the file has changed, and its modification time was kept
        _pictures.cache_clear()
        picture = _pictures(path, path.stat().st_mtime_ns, limits)[key]
    return text_of(picture)


def warm_up() -> None:
    """Load what the commonest files need, so that the first of them is not kept waiting."""
    for module in ("chunking", "markdown"):
        import_module(f"{__name__}.{module}")
    import_module(f"{__name__}.text").decode("预热".encode())


@lru_cache(maxsize=1)
def _pictures(path: Path, modified: int, limits: Limits) -> dict[str, Picture]:
    """Find a file's pictures. They are remembered, so that it is not parsed again for each."""
    blocks = read(path.name, path.read_bytes(), limits).blocks
    return {block.picture.key: block.picture for block in blocks if block.picture}


def _with_text_of_pictures(blocks: list[Block], recognised: Recognised) -> list[Block]:
    """Replace each picture by its text. One that recurs, as a logo does, is written only once."""
    from ragq.readers.layout import blocks_of

    typed = {(block.page, squeeze(block.text)) for block in blocks} if recognised else set()
    result: list[Block] = []
    seen: set[str] = set()
    for block in blocks:
        if not block.picture:
            result.append(block)
        elif block.picture.key not in seen or block.picture.is_page:
            seen.add(block.picture.key)
            for found in blocks_of(recognised.get(block.picture.key) or ""):
                # A scanner may have stored the page's words as invisible text, too.
                if found.rows or not block.page or (block.page, squeeze(found.text)) not in typed:
                    result.append(replace(found, page=block.page, follows_on=block.picture.is_page))
    return result


def _notes_on_pictures(blocks: list[Block], recognised: Recognised) -> list[Message]:
    failed = {
        block.picture.key: block.page
        for block in blocks
        if block.picture and recognised.get(block.picture.key, "") is None
    }
    pages = sorted({page for page in failed.values() if page})
    if pages:
        return [message("unread_pictures_on_pages", pages=", ".join(map(str, pages)))]
    return [message("unread_pictures", count=len(failed))] if failed else []
