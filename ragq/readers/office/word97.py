"""Word 97 (.doc, .wps): bring out the symbols, exponents, comments and margins that anydoc misses.

The format is Microsoft's [MS-DOC]. Its text cannot be made longer without moving every offset, so
a character that should read otherwise is overwritten with a stand-in, to be replaced after reading.
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import olefile

from ragq.readers.inline import comment, in_symbol_font, is_symbol_font, raised
from ragq.readers.margins import without_page_number
from ragq.readers.office.model import Prepared

# Where the file's header keeps each thing.
_VERSION, _FLAGS, _STORY_LENGTHS, _TABLE_PLACES = 2, 10, 76, 154
_WORD_97, _IS_LOCKED, _USES_SECOND_TABLE = 0xC1, 0x100, 0x200
# The numbers of the structures in the table stream.
_COMMENT_PLACES, _COMMENT_STARTS, _FORMATTING_PAGES, _FONTS, _PIECES = 4, 5, 12, 15, 33
# The codes of a run's properties.
_POSITION, _SYMBOL, _FONT = 0x2A48, 0x6A09, 0x4A4F
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_PAGE_SIZE = 512
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]|\x15")


@dataclass(frozen=True)
class _Piece:
    """A stretch of the text that is stored in one place, in one or two bytes a character."""

    position: int
    length: int
    offset: int
    width: int

    @property
    def encoding(self) -> str:
        return "utf-16-le" if self.width == 2 else "cp1252"


def prepare(data: bytes) -> Prepared:
    copy = io.BytesIO(data)
    try:
        with olefile.OleFileIO(copy, write_mode=True) as file:
            document = _Document(file)
            prepared = Prepared(data, margins=document.margins())
            document.spell_out_formatting()
            comments = document.mark_comments()
            if document.stand_ins:
                file.write_stream("WordDocument", bytes(document.stream))
                prepared.data, prepared.stand_ins = copy.getvalue(), document.stand_ins
                prepared.comments = comments
            objects = {path[1] for path in file.listdir() if path[0] == "ObjectPool"}
    except (OSError, ValueError, IndexError, struct.error):
        return Prepared(data)  # anydoc reads it as it is, or says why it cannot
    prepared.note_objects(len(objects))
    return prepared


class _Document:
    """The text of a file, and its main stream, into which the stand-ins are written."""

    def __init__(self, file: olefile.OleFileIO) -> None:
        self.stream = bytearray(file.openstream("WordDocument").read())
        (version,) = struct.unpack_from("<H", self.stream, _VERSION)
        (flags,) = struct.unpack_from("<H", self.stream, _FLAGS)
        if version < _WORD_97 or flags & _IS_LOCKED:
            raise ValueError("not a plain Word 97 file")
        self._table = file.openstream("1Table" if flags & _USES_SECOND_TABLE else "0Table").read()
        self._pieces = list(self._read_pieces())
        self._pieces_by_offset = sorted(self._pieces, key=lambda piece: piece.offset)
        self._text = "".join(map(self._text_of, self._pieces))
        # The text is the body, the footnotes, the margins, nothing, and then the comments.
        self._story_starts = [
            0,
            *accumulate(struct.unpack_from("<5i", self.stream, _STORY_LENGTHS)),
        ]
        self.stand_ins: dict[int, str] = {}
        self._codes: dict[tuple[str, int], str] = {}
        self._unused_bytes = (
            chr(code) for code in range(0xC0, 0x100) if chr(code) not in self._text
        )
        private = map(chr, chain(range(0xE100, 0xF000), range(0xF100, 0xF900)))
        self._unused_private = (each for each in private if each not in self._text)

    def margins(self) -> list[str]:
        text = self._text[self._story_starts[2] : self._story_starts[3]]
        lines = re.split("[\r\x07]", _FIELD_CODE.sub("", text))
        shown = (without_page_number(line) if "PAGE" in text else line for line in lines)
        return [line for line in shown if any(map(str.isalnum, line))]

    def spell_out_formatting(self) -> None:
        fonts = self._font_names()
        symbol_fonts = {number for number, name in enumerate(fonts) if is_symbol_font(name)}
        for start, end, properties in self._runs():
            is_raised = properties.get(_POSITION) == b"\x01"
            font = int.from_bytes(properties.get(_FONT, b"\xff\xff"), "little")
            if not (is_raised or font in symbol_fonts or _SYMBOL in properties):
                continue
            for position in self._positions(start, end):
                shown = self._text[position]
                if _SYMBOL in properties:
                    symbol_font, code = struct.unpack("<HH", properties[_SYMBOL])
                    shown = in_symbol_font(chr(code), fonts[symbol_font])
                elif font in symbol_fonts and shown >= " ":
                    shown = in_symbol_font(shown, fonts[font])
                if is_raised and not shown.isalpha():
                    shown = raised(shown)
                if shown != self._text[position]:
                    self._overwrite(position, shown)

    def mark_comments(self) -> dict[str, str]:
        """Give each comment by the stand-in that is put where the text refers to it."""
        comments = {}
        starts = _integers(self._structure(_COMMENT_STARTS))[:-1]
        places = _integers(self._structure(_COMMENT_PLACES))
        story = self._text[self._story_starts[4] : self._story_starts[5]]
        for place, (start, end) in zip(places, pairwise(starts), strict=False):
            if self._text[place : place + 1] == "\x05":
                text = _FIELD_CODE.sub("", story[start:end]).replace("\x05", "")
                if stand_in := self._overwrite(place, f"\x05{text}"):
                    self.stand_ins[ord(stand_in)], comments[stand_in] = "", comment(text)
        return comments

    def _overwrite(self, position: int, shown: str) -> str:
        """Put a stand-in for `shown` at a position, and give it, unless none is left."""
        piece = self._pieces[bisect_right(self._pieces, position, key=lambda p: p.position) - 1]
        if (shown, piece.width) not in self._codes:
            unused = self._unused_private if piece.width == 2 else self._unused_bytes
            self._codes[shown, piece.width] = next(unused, "")
        if stand_in := self._codes[shown, piece.width]:
            self.stand_ins[ord(stand_in)] = shown
            offset = piece.offset + (position - piece.position) * piece.width
            self.stream[offset : offset + piece.width] = stand_in.encode(piece.encoding)
        return stand_in

    def _structure(self, number: int) -> bytes:
        offset, length = struct.unpack_from("<II", self.stream, _TABLE_PLACES + 8 * number)
        return bytes(self._table[offset : offset + length])

    def _read_pieces(self) -> Iterator[_Piece]:
        table = self._structure(_PIECES)
        while table[0] == 1:  # lists of properties come before the pieces
            table = table[3 + int.from_bytes(table[1:3], "little") :]
        table = table[5:]
        count = (len(table) - 4) // 12
        positions = _integers(table[: 4 * (count + 1)])
        for number, (start, end) in enumerate(pairwise(positions)):
            (place,) = struct.unpack_from("<I", table, 4 * (count + 1) + 8 * number + 2)
            is_narrow, offset = divmod(place, 1 << 30)
            yield _Piece(start, end - start, *((offset // 2, 1) if is_narrow else (offset, 2)))

    def _text_of(self, piece: _Piece) -> str:
        """Decode a piece into one character for each position, as Word counts them."""
        stored = self.stream[piece.offset : piece.offset + piece.length * piece.width]
        text = stored.decode(piece.encoding, "replace")
        return re.sub("[\U00010000-\U0010ffff]", "\\g<0>\u200b", text)

    def _positions(self, start: int, end: int) -> Iterator[int]:
        """Yield the positions in the text of the characters stored between two offsets."""
        first = bisect_right(self._pieces_by_offset, start, key=lambda piece: piece.offset)
        for piece in self._pieces_by_offset[max(first - 1, 0) :]:
            if piece.offset >= end:
                break
            low = max(start - piece.offset, 0) // piece.width
            high = min((end - piece.offset) // piece.width, piece.length)
            yield from range(piece.position + low, piece.position + high)

    def _font_names(self) -> list[str]:
        table, names = self._structure(_FONTS)[4:], []
        while table:
            entry, table = table[: table[0] + 1], table[table[0] + 1 :]
            names.append(entry[40:].decode("utf-16-le", "replace").partition("\0")[0])
        return names

    def _runs(self) -> Iterator[tuple[int, int, dict[int, bytes]]]:
        """Yield where each run of formatted text starts and ends, and its properties."""
        index = _integers(self._structure(_FORMATTING_PAGES))
        known: dict[bytes, dict[int, bytes]] = {}
        for number in index[len(index) // 2 + 1 :]:
            page = bytes(self.stream[number * _PAGE_SIZE : (number + 1) * _PAGE_SIZE])
            count = page[-1]
            offsets = _integers(page[: 4 * (count + 1)])
            for run, (start, end) in enumerate(pairwise(offsets)):
                if at := 2 * page[4 * (count + 1) + run]:
                    stored = page[at + 1 : at + 1 + page[at]]
                    if stored not in known:
                        known[stored] = _properties(stored)
                    yield start, end, known[stored]


def _properties(stored: bytes) -> dict[int, bytes]:
    properties = {}
    while len(stored) > 2:
        code = int.from_bytes(stored[:2], "little")
        size = _OPERAND_SIZES[code >> 13] or stored[2] + 1
        properties[code], stored = stored[2 : 2 + size], stored[2 + size :]
    return properties


def _integers(stored: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(stored) // 4}I", stored)
