"""Small Office, OFD and mail files, made on the spot."""

import io
import struct
import zipfile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.support.files import saved

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def edited(content, part, old, new):
    """Make a copy of a zipped file, with some text replaced in one of its parts."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    parts = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def word(*paragraphs, document=None):
    """Make a Word file. Each paragraph is the XML of its runs."""
    document = document or docx.Document()
    for runs in paragraphs:
        paragraph = parse_xml(f"<w:p {nsdecls('w', 'r')}>{runs}</w:p>")
        document.element.body.sectPr.addprevious(paragraph)
    return saved(document)


def word97(runs, header="", comment="", wide=True):
    """Make a Word 97 file. A run is its text and its properties; "\\x05" refers to the comment."""
    width, encoding = (2, "utf-16-le") if wide else (1, "cp1252")
    body = "".join(text for text, _ in runs)
    stories = [body, "", f"{header}\r", "", f"\x05{comment}\r"]
    text, start, formatting_page = "".join(stories), 1024, 4
    offsets = [start]
    for each, _ in runs:
        offsets.append(offsets[-1] + len(each) * width)
    page = bytearray(struct.pack(f"<{len(offsets)}I", *offsets).ljust(512, b"\0"))
    page[511] = len(runs)
    for number, (_, properties) in enumerate(runs):
        at = 256 + 16 * number
        page[4 * len(offsets) + number] = at // 2
        page[at : at + 1 + len(properties)] = bytes([len(properties)]) + properties

    fonts = [bytes(39) + f"{name}\0".encode("utf-16-le") for name in ("Symbol", "Wingdings 2")]
    piece = struct.pack("<IIHIH", 0, len(text), 0, start if wide else 2 * start | 1 << 30, 0)
    structures = {
        4: struct.pack("<II", max(body.find("\x05"), 0), len(text)) + bytes(30),
        5: struct.pack("<III", 0, len(stories[4]), len(stories[4]) + 1),
        12: struct.pack("<III", offsets[0], offsets[-1], formatting_page),
        15: struct.pack("<HH", 2, 0) + b"".join(bytes([len(font)]) + font for font in fonts),
        33: b"\x02" + struct.pack("<I", len(piece)) + piece,
    }
    stream, table = bytearray(4096), b""
    struct.pack_into("<HH", stream, 0, 0xA5EC, 0xC1)
    struct.pack_into("<5i", stream, 76, *map(len, stories))
    for number, structure in structures.items():
        struct.pack_into("<II", stream, 154 + 8 * number, len(table), len(structure))
        table += structure
    stream[start : start + len(text) * width] = text.encode(encoding)
    stream[512 * formatting_page : 512 * (formatting_page + 1)] = page
    return compound_file({"0Table": table.ljust(4096, b"\0"), "WordDocument": bytes(stream)})


def compound_file(streams):
    """Make the container of the Office 97 formats, for two streams of 4,096 bytes each."""
    free, end = 0xFFFFFFFF, 0xFFFFFFFE

    def entry(name, kind, right=free, child=free, start=end, size=0):
        encoded = f"{name}\0".encode("utf-16-le")
        fields = (encoded, len(encoded), kind, 1, free, right, child, start, size)
        return struct.pack("<64sHBBIII36xIQ", *fields)

    first, second = streams
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16)
    header += struct.pack("<5H6x9I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0)
    chains = [0xFFFFFFFD, end, *range(3, 10), end, *range(11, 18), end]
    directory = (
        entry("Root Entry", 5, child=1)
        + entry(first, 2, right=2, start=2, size=4096)
        + entry(second, 2, start=10, size=4096)
    )
    return (
        (header + bytes(4)).ljust(512, b"\xff")
        + struct.pack("<18I", *chains).ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
        + b"".join(streams.values())
    )


def opendocument(kind, body, styles=""):
    prefixes = {name: name for name in ("office", "text", "table", "style", "presentation")}
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in (prefixes | {"draw": "drawing"}).items()
    )
    content = (
        f"<office:document-content {namespaces}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    return zipped(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content}
    )


def ofd_text(text, x, y):
    code = f'<TextCode X="0" Y="4" DeltaX="g {len(text) - 1} 4">{text}</TextCode>'
    return f'<TextObject Boundary="{x} {y} 100 5" Size="4">{code}</TextObject>'


def ofd_line(x, y, width, height):
    steps = f"<AbbreviatedData>M 0 0 L {width} {height}</AbbreviatedData>"
    return f'<PathObject Boundary="{x} {y} {width} {height}">{steps}</PathObject>'


def ofd(*pages):
    """Make an OFD file. Each page is the XML of its objects."""
    namespace = 'xmlns="http://www.ofdspec.org/2016"'
    listed = "".join(f'<Page BaseLoc="Pages/{9 - n}.xml"/>' for n in range(len(pages)))
    parts = {
        "OFD.xml": f"<OFD {namespace}><DocBody><DocRoot>/Doc/Main.xml</DocRoot></DocBody></OFD>",
        "Doc/Main.xml": f"<Document {namespace}><Pages>{listed}</Pages></Document>",
    }
    for n, objects in enumerate(pages):
        parts[f"Doc/Pages/{9 - n}.xml"] = f"<Page {namespace}><Layer>{objects}</Layer></Page>"
    return zipped(parts)
