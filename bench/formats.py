"""Reading: real files of each format, and made ones at a usual size and at ten times that."""

import io
import shutil

import docx
import openpyxl

from bench.common import json_lines, parser, report, run_parts, service, timed
from tests.support.files import pdf, picture_of, prose, saved
from tests.support.service import eventually


def paragraphs(count):
    return prose(count, count).split("\n\n")


def rows(count):
    return [["id", "name", "price"], *([n, prose(n, 1, 1)[:40], n % 97] for n in range(count))]


def pages(count):
    return [prose(page, 30, 1).replace("\n\n", "\n") for page in range(count)]


def word(count):
    document = docx.Document()
    for text in paragraphs(count):
        document.add_paragraph(text)
    return saved(document)


def excel(count):
    book = openpyxl.Workbook()
    for row in rows(count):
        book.active.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


# A file's name, its usual size, the unit of that, and how to make it.
MADE = [
    ("a.txt", 1000, "paragraphs", lambda n: "\n\n".join(paragraphs(n))),
    ("a.md", 1000, "paragraphs", lambda n: "\n\n## Part\n\n".join(paragraphs(n))),
    ("a.html", 1000, "paragraphs", lambda n: "<p>".join(paragraphs(n))),
    ("a.docx", 1000, "paragraphs", word),
    ("a.csv", 5000, "rows", lambda n: "\n".join(",".join(map(str, row)) for row in rows(n))),
    ("a.xlsx", 5000, "rows", excel),
    ("a.pdf", 100, "pages", lambda n: pdf(*pages(n))),
    ("scan.pdf", 1, "pages", lambda n: pdf(*map(picture_of, pages(n)))),
]


def made(options):
    """From the upload until the file is read. Embedding costs the same whatever the format."""
    for name, usual, unit, make in MADE:
        seconds = []
        for content in (make(usual), make(10 * usual)):
            with service() as server:
                seconds.append(timed(upload_and_read, server, name, content))
        report(f"{name}, {usual} {unit}", seconds=seconds[0], ten_times_that=seconds[1])


def upload_and_read(server, name, content):
    server.upload(name, content)
    eventually(lambda: server.listing()[f"public_kb/{name}"]["status"] != "pending", 600)
    assert server.listing()[f"public_kb/{name}"]["chunk_count"]


def real(options):
    """Each sample file, dropped into the folder, must yield its phrases and be found by them."""
    with service() as server:
        for expected in json_lines(options.data / "files/expected.jsonl"):
            path = f"public_kb/{expected['file']}"
            shutil.copyfile(
                options.data / "files" / expected["file"], server.documents / expected["file"]
            )
            seconds = timed(
                eventually,
                lambda: server.listing().get(path, {}).get("status") in ("ready", "failed"),
                600,
            )
            texts = [
                "".join(chunk["text"].split())
                for chunk in server.get(f"/documents/{path}/chunks")["chunks"]
            ]
            yielded = [
                any("".join(phrase.split()) in text for text in texts)
                for phrase in expected["phrases"]
            ]
            found = [
                path in [hit["path"] for hit in server.search(phrase)]
                for phrase in expected["phrases"]
            ]
            report(
                expected["file"],
                seconds=seconds,
                chunks=len(texts),
                phrases=len(found),
                yielded=sum(yielded),
                found=sum(found),
                error=server.listing()[path]["error"],
            )


if __name__ == "__main__":
    run_parts(parser(__doc__), real, made)
