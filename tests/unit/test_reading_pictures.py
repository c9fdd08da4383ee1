"""Text in pictures and scans. The pictures are small, since OCR is slow."""

import base64
import io

import docx
import openpyxl
import pptx
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader

from ragq import readers
from tests.support.files import drawn, saved, sign
from tests.support.office import edited
from tests.support.reading import LIMITS, text_of

SIGN = saved(sign("Gate closes at 18:30"), format="png")
FONT = ImageFont.load_default(22)


def document_with_sign(kind):
    if kind == "docx":
        document = docx.Document()
        document.add_paragraph("Typed before.")
        document.add_table(1, 2).cell(0, 0).paragraphs[0].add_run().add_picture(io.BytesIO(SIGN))
        return saved(document)
    if kind == "pptx":
        deck = pptx.Presentation()
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = "Typed before."
        slide.shapes.add_picture(io.BytesIO(SIGN), 0, 2_000_000)
        return saved(deck)
    if kind == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(["Typed before."])
        book.active.add_image(openpyxl.drawing.image.Image(io.BytesIO(SIGN)), "A3")
        return saved(book)
    if kind == "html":
        source = f"data:image/png;base64,{base64.b64encode(SIGN).decode()}"
        return f'<p>Typed before.<p><img src="{source}">'.encode()

    def page(canvas):
        canvas.drawString(70, 700, "Typed before.")
        canvas.drawImage(ImageReader(io.BytesIO(SIGN)), 70, 500, 200, 40)

    return drawn(page)


@pytest.mark.parametrize("kind", ["docx", "pptx", "xlsx", "html", "pdf"])
def test_text_is_ready_first_and_a_picture_s_text_then_joins_it(tmp_path, kind):
    (file := tmp_path / f"a.{kind}").write_bytes(document_with_sign(kind))
    first = readers.parse(file, LIMITS, {})
    assert text_of(first).strip("| ") == "Typed before."
    (key,) = first.unread_pictures
    whole = readers.parse(file, LIMITS, {key: readers.recognise(file, LIMITS, key)})
    assert text_of(whole).endswith("\nGate closes at 18:30")
    assert not (whole.unread_pictures or whole.notes)


def test_a_logo_on_every_page_is_read_and_written_once_and_an_icon_never(tmp_path):
    def page(canvas):
        canvas.drawImage(ImageReader(io.BytesIO(SIGN)), 70, 780, 200, 40)
        canvas.drawImage(ImageReader(Image.new("RGB", (24, 24), "red")), 50, 600, 12, 12)
        canvas.drawString(70, 600, "Some text.")

    (file := tmp_path / "a.pdf").write_bytes(drawn(page, page, page))
    (key,) = readers.parse(file, LIMITS, {}).unread_pictures
    assert text_of(readers.parse(file, LIMITS, {key: "The Logo"})).count("The Logo") == 1


def test_a_picture_that_cannot_be_decoded_is_noted(parse):
    parsed = parse(
        "a.docx", edited(document_with_sign("docx"), "word/media/image1.png", "IHDR", "XXXX")
    )
    assert text_of(parsed) == "Typed before."
    assert parsed.notes == ["Pictures could not be read (1)."]


def test_a_long_screenshot_is_read_from_top_to_bottom(parse):
    image = Image.new("RGB", (260, 9000), "white")
    lines = [f"Message number {n}" for n in range(10)]
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((10, 20 + 985 * number), line, "black", FONT)
    assert text_of(parse("a.png", saved(image, format="png"))).split("\n") == lines


@pytest.mark.parametrize(("is_ruled", "skew"), [(True, 0), (True, 1.5), (False, 0)])
def test_a_scanned_table_has_whole_cells(parse, is_ruled, skew):
    rows = [
        ["Fault", "Cause", "Remedy"],
        ["Too hot", "The cooler is\nfull of dust", "Stop and blow\nit clean"],
        ["Too weak", "A joint leaks", "Test it with\nsoapy water"],
    ]
    image = Image.new("RGB", (700, 340), "white")
    pen = ImageDraw.Draw(image)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            x, y = 30 + 210 * column, 30 + 90 * row
            pen.multiline_text((x + 12, y + 12), cell, "black", FONT, spacing=8)
            if is_ruled:
                pen.rectangle((x, y, x + 210, y + 90), outline="black")
    image = image.rotate(skew, Image.Resampling.BICUBIC, fillcolor="white")
    expected = ["| " + " | ".join(cells).replace("\n", " ") + " |" for cells in rows]
    assert text_of(parse("a.png", saved(image, format="png"))).split("\n") == expected
