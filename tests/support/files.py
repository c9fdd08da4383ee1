"""Small documents, made on the spot."""

import io
import random

import pypdfium2
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from ragq.operations.first_visit import sample_folder

SAMPLE = sample_folder()
ENGLISH = (SAMPLE / "staff-handbook.md").read_text()
CHINESE = (SAMPLE / "员工手册.md").read_text()
_WORDS = (
    "river stone garden window engine market paper signal winter harbour copper valley ladder "
    "meadow candle bridge forest letter anchor button cotton desert feather hammer island jacket"
).split()


def prose(seed, paragraphs, sentences=5):
    pick = random.Random(seed).choices
    made = (
        " ".join(" ".join(pick(_WORDS, k=12)).capitalize() + "." for _ in range(sentences))
        for _ in range(paragraphs)
    )
    return "\n\n".join(made)


def pdf(*pages, password=None, header=None):
    """A page is its text, a picture, or a picture with the text of a watermark."""
    registerFont(UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(out := io.BytesIO(), encrypt=password and StandardEncryption(password))
    for page in pages:
        for part in page if isinstance(page, tuple) else [page]:
            if not isinstance(part, str):
                canvas.drawImage(ImageReader(part), 0, 0, 595, 842)
                continue
            canvas.setFont("Helvetica" if part.isascii() else "STSong-Light", 13)
            for number, line in enumerate(part.split("\n")):
                canvas.drawString(60, 700 - 17 * number, line)
        if header:
            canvas.drawString(60, 815, header)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def drawn(*pages):
    """Make a PDF. Each page is a function that draws on a canvas."""
    canvas = Canvas(out := io.BytesIO())
    for page in pages:
        page(canvas)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def sign(text):
    """Make a small picture of one line of text."""
    image = Image.new("RGB", (400, 80), "white")
    ImageDraw.Draw(image).text((15, 20), text, "black", ImageFont.load_default(28))
    return image


def picture_of(text):
    return pypdfium2.PdfDocument(pdf(text))[0].render(scale=1.5).to_pil().convert("RGB")


def saved(document, **options):
    document.save(out := io.BytesIO(), **options)
    return out.getvalue()


def written_answer(
    text,
    reference="Receipts must be kept for seven years.",
    stem="How long are receipts kept?",
    **data,
):
    content = {"stem": stem, "answer": reference, "data": data or None}
    return {"question_type": "subjective", "question_content": content, "student_answer": text}
