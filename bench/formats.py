"""Reading: whether real and tricky files are read rightly, and how long reading takes."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import docx
import openpyxl
import pptx

from bench.common import HERE, json_lines, parser, report, run_parts, service, timed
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


def slides(count):
    deck = pptx.Presentation()
    for text in paragraphs(count):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = text[:30], text
    return saved(deck)


# A file's name, its usual size, the unit of that, and how to make it.
MADE = [
    ("a.txt", 1000, "paragraphs", lambda n: "\n\n".join(paragraphs(n))),
    ("a.md", 1000, "paragraphs", lambda n: "\n\n## Part\n\n".join(paragraphs(n))),
    ("a.html", 1000, "paragraphs", lambda n: "<p>".join(paragraphs(n))),
    ("a.docx", 1000, "paragraphs", word),
    ("a.pptx", 50, "slides", slides),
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
            name, phrases = expected["file"], expected["phrases"]
            if not wanted(name, options):
                continue
            path = f"public_kb/{name}"
            shutil.copyfile(options.data / "files" / name, server.documents / name)
            seconds = timed(wait_until_read, server, path)
            texts = [squeezed(text) for text in chunk_texts(server, path)]
            hits = ([hit["path"] for hit in server.search(phrase)] for phrase in phrases)
            report(
                name,
                seconds=seconds,
                chunks=len(texts),
                phrases=len(phrases),
                yielded=sum(any(squeezed(phrase) in text for text in texts) for phrase in phrases),
                found=sum(path in paths for paths in hits),
                error=server.listing()[path]["error"],
            )


def cases(options):
    """Each small file with a known trap, in a collection of its own, must give its right result."""
    passed = total = 0
    with service() as server:
        for case in json_lines(options.data / "cases/cases.jsonl"):
            if case["id"].startswith(("search-", "chat-")) or not wanted(case["id"], options):
                continue
            (name,) = case["files"]
            (server.documents / case["id"]).mkdir()
            path = f"{case['id']}/{name}"
            shutil.copyfile(options.data / "cases/files" / name, server.documents / path)
            wait_until_read(server, path)
            faults = list(faults_in(case, server, path))
            report(case["id"], result=faults or "right")
            passed, total = passed + (not faults), total + 1
    report("cases", right=passed, of=total)


def faults_in(case, server, path):
    if server.listing()[path]["status"] != "ready":
        yield server.listing()[path]["error"]
    texts = chunk_texts(server, path)
    whole = squeezed("".join(texts))
    for choices in case.get("contains", []):
        if not any(squeezed(choice) in whole for choice in choices):
            yield f"lacks {choices[0]}"
    yield from (f"has {each}" for each in case.get("absent", []) if squeezed(each) in whole)
    for rule, places in [("same_chunk", texts), ("same_line", "\n".join(texts).split("\n"))]:
        for together in case.get(rule, []):
            if not any(all(squeezed(s) in squeezed(place) for s in together) for place in places):
                yield f"not {rule}: {together}"
    if "query" in case:
        top = server.search(case["query"], collections=[case["id"]])[0]
        if case["top_contains"] not in top["text"] or top["page"] != case["page"]:
            yield f"first hit on page {top['page']}: {top['text'][:40]}"


def wanted(name, options):
    return not options.named or any(part in name for part in options.named)


def wait_until_read(server, path):
    eventually(lambda: server.listing().get(path, {}).get("status") in ("ready", "failed"), 600)


def chunk_texts(server, path):
    return [chunk["text"] for chunk in server.get(f"/documents/{path}/chunks")["chunks"]]


def squeezed(text):
    return "".join(text.split())


# Run in a process of its own, so that it can be given another checkout's readers.
LEAST_CPU_TIME = """
import sys, time
from pathlib import Path
from ragq import readers
from ragq.readers.blocks import Limits

for file in sys.argv[1:]:
    times = []
    for _ in range(4):
        started = time.process_time()
        readers.parse(Path(file), Limits(512, 2048, 10_000, 600, 6144), {})
        times.append(time.process_time() - started)
    print(min(times))
"""


def cost(options):
    """The processor time that parsing each made file takes, here and in the checkout `--against`."""
    with tempfile.TemporaryDirectory() as scratch:
        files = []
        for name, usual, _, make in MADE:
            content = make(usual)
            files.append(Path(scratch, name))
            files[-1].write_bytes(content.encode() if isinstance(content, str) else content)
        checkouts = {"ms": HERE.parent} | ({"ms_there": options.against} if options.against else {})
        command = [sys.executable, "-c", LEAST_CPU_TIME, *files]
        times = {
            label: subprocess.check_output(command, cwd=checkout).split()
            for label, checkout in checkouts.items()
        }
    for number, file in enumerate(files):
        report(file.name, **{label: 1000 * float(each[number]) for label, each in times.items()})


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument(
        "--named", nargs="+", help="only the files with one of these in the name"
    )
    arguments.add_argument("--against", type=Path, help="another checkout of ragq, for `cost`")
    run_parts(arguments, real, cases, made, cost)
