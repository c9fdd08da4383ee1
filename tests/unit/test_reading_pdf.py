"""A PDF's text is what its pages show."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from ragq.readers.pieces import Box, Piece
from ragq.readers.ruled import ruled_tables
from tests.support.files import drawn, pdf
from tests.support.reading import text_of

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
BODY = getSampleStyleSheet()["Normal"]


def flowed(*flowables, **callbacks):
    SimpleDocTemplate(out := io.BytesIO()).build(list(flowables), **callbacks)
    return out.getvalue()


def test_digits_in_a_chinese_font_that_is_not_embedded_are_as_printed(parse):
    """This can fail only on a machine that has such a font of its own, such as Noto CJK."""
    line = "补贴为1234567890元，型号XK-29。"
    assert text_of(parse("a.pdf", pdf(line))) == line


@pytest.mark.parametrize("shift", [0.2, 0.5, 0.9])
@pytest.mark.parametrize(
    ("font", "line"),
    [("Helvetica", "Fill 1100 litres, all at once."), ("STSong-Light", "人人每天最多领取1100元。")],
)
def test_letters_printed_twice_are_read_once(parse, font, line, shift):
    """The Chinese case needs a Chinese font on the machine, such as Noto CJK."""
    registerFont(UnicodeCIDFont("STSong-Light"))

    def page(canvas):
        canvas.setFont(font, 12)
        for number, letter in enumerate(line):
            x = 70 + stringWidth(line[:number], font, 12)
            canvas.drawString(x, 600, letter)
            canvas.drawString(x + shift, 600, letter)

    assert text_of(parse("a.pdf", drawn(page))) == line


@pytest.mark.parametrize("phrase", ["Never lift", "more than 25 kg", "alone, at any time."])
@pytest.mark.parametrize("printings", [1, 3])
def test_a_phrase_printed_over_its_line_leaves_the_line_whole(parse, phrase, printings):
    line = "Never lift more than 25 kg alone, at any time."

    def page(canvas):
        canvas.drawString(70, 600, line)
        canvas.drawString(70, 560, "Ask for help.")
        x = 70 + stringWidth(line[: line.index(phrase)], "Helvetica", 12)
        for dx, dy in [(0.3, 0), (0, 0.3), (0.3, 0.3)][:printings]:
            canvas.drawString(x + dx, 600 + dy, phrase)

    assert text_of(parse("a.pdf", drawn(page))).split() == f"{line} Ask for help.".split()


@pytest.mark.parametrize("height", [760, 810])
@pytest.mark.parametrize(
    "first_line", ["Boiler {n} runs at {figure} bar.", "Invoice {figure}", "Step {n}"]
)
def test_first_lines_that_differ_in_their_figures_are_content(parse, first_line, height):
    lines = [first_line.format(n=n, figure=1000 + n) for n in range(1, 6)]

    def page(line):
        return lambda canvas: (
            canvas.drawString(70, height, line),
            canvas.drawString(70, 600, "Text."),
        )

    passages = parse("a.pdf", drawn(*map(page, lines))).passages
    assert all(line in each.text for line, each in zip(lines, passages, strict=True))


@pytest.mark.parametrize("number", ["{}", "- {} -", "Page {} of 4"])
def test_a_running_header_is_kept_once_and_page_numbers_never(parse, number):
    def page(canvas):
        canvas.drawString(70, 810, "Manual QM-7, issue 3")
        canvas.drawString(70, 600, "Some text.")
        canvas.drawString(280, 30, number.format(canvas.getPageNumber()))

    bodies = [each.body for each in parse("a.pdf", drawn(*[page] * 4)).passages]
    assert bodies == ["Manual QM-7, issue 3\nSome text.", *["Some text."] * 3]


def test_a_slanted_watermark_is_read_once_and_apart(parse):
    def page(canvas):
        canvas.drawString(70, 500, "The seal is kept in the safe, and is lent only against")
        canvas.drawString(70, 486, "a signed receipt.")
        canvas.rotate(30)
        for x in (200, 330, 460):
            canvas.drawString(x, 330, "DO NOT COPY")

    text = text_of(parse("a.pdf", drawn(page, page)))
    assert text.count("only against a signed receipt.") == 2
    assert text.count("DO NOT COPY") == 1


def test_exponents_are_kept_in_text_and_in_cells(parse):
    rows = [["Test", "Limit"], ["Leak", Paragraph("10<super>-6</super> mbar", BODY)]]
    content = flowed(
        Paragraph("At most 10<super>4</super> cycles.", BODY),
        Spacer(1, 20),
        Table(rows, 150, style=GRID),
    )
    assert (
        text_of(parse("a.pdf", content))
        == "At most 10⁴ cycles.\n| Test | Limit |\n| Leak | 10⁻⁶ mbar |"
    )


def test_a_form_gives_its_values_ticks_comments_and_links(parse):
    def page(canvas):
        canvas.drawString(70, 700, "Name:")
        canvas.acroForm.textfield(name="name", x=120, y=695, height=18, value="Store 4")
        for x, label in ((70, "Urgent"), (200, "Routine")):
            canvas.acroForm.checkbox(name=label, x=x, y=640, size=12, checked=label == "Urgent")
            canvas.drawString(x + 16, 642, label)
        canvas.drawString(70, 500, "Send it back.")
        canvas.textAnnotation("By Friday", Rect=(150, 498, 165, 512))
        canvas.drawString(70, 400, "Help")
        canvas.linkURL("https://example.com/help", (68, 396, 100, 412))

    text = text_of(parse("a.pdf", drawn(page)))
    for shown in ("Name: Store 4", "☑ Urgent", "☐ Routine", "back. [Comment: By Friday]"):
        assert shown in text
    assert "Help (https://example.com/help)" in text


@pytest.mark.parametrize("style", [GRID, []], ids=["ruled", "unruled"])
@pytest.mark.parametrize(
    ("space_above", "count", "repeats_header"),
    [(0, 90, False), (0, 90, True), (0, 38, False), (660, 5, False)],
    ids=["three pages", "own headers", "one row over", "header stranded"],
)
def test_a_table_keeps_its_header_over_page_breaks(
    parse, style, space_above, count, repeats_header
):
    rows = [[f"Route {n}", "North gate", f"7:{n % 60:02}", str(20 + n)] for n in range(count)]
    table = Table(
        [["Line", "Stop", "Time", "Seats"], *rows], 100, style=style, repeatRows=repeats_header
    )

    def margins(canvas, _):
        canvas.drawString(70, 815, "Bus timetable")
        canvas.drawString(290, 30, str(canvas.getPageNumber()))

    content = flowed(Spacer(1, space_above), table, onFirstPage=margins, onLaterPages=margins)
    bodies = [each.body for each in parse("a.pdf", content).passages if "Route" in each.body]
    assert all(body.count("| Line | Stop | Time | Seats |\n") == 1 for body in bodies)
    read = [line for body in bodies for line in body.split("\n") if "Route" in line]
    assert read == ["| " + " | ".join(row) + " |" for row in rows]


def test_another_table_at_the_top_of_a_page_keeps_its_own_header(parse):
    first = Table([["Part", "Price"], ["bolt", "3"]], 100, style=GRID)
    second = Table([["City", "Staff"], ["Leeds", "9"]], 100, style=GRID)
    passages = parse("a.pdf", flowed(Spacer(1, 640), first, second)).passages
    assert passages[1].body == "| City | Staff |\n| Leeds | 9 |"


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_label_merged_down_labels_each_row_and_an_empty_cell_stays_empty(parse, alignment):
    rows = [
        ["Shop", "Job", "Bonus"],
        ["Paint", "mixer", "30"],
        ["", "sprayer", ""],
        ["", "sander", "22"],
        ["", "porter", "9"],
    ]
    style = [*GRID, ("SPAN", (0, 1), (0, 3)), ("VALIGN", (0, 0), (-1, -1), alignment)]
    assert text_of(parse("a.pdf", flowed(Table(rows, 100, style=style)))).split("\n")[1:] == [
        "| Paint | mixer | 30 |",
        "| Paint | sprayer |  |",
        "| Paint | sander | 22 |",
        "|  | porter | 9 |",
    ]


def test_rows_that_no_rule_parts_are_still_rows(parse):
    rows = [["Part", "Left", "Price"], *([f"part {n}", str(n), str(3 * n)] for n in range(1, 7))]
    style = [
        ("BOX", (0, 0), (-1, -1), 1, "black"),
        ("LINEBELOW", (0, 0), (-1, 0), 1, "black"),
        ("LINEAFTER", (0, 0), (-1, -1), 1, "black"),
    ]
    assert "| part 4 | 4 | 12 |" in text_of(parse("a.pdf", flowed(Table(rows, 100, style=style))))


@given(st.lists(st.integers(1, 4), min_size=1, max_size=6), st.randoms(use_true_random=False))
def test_rules_drawn_cell_by_cell_in_any_order_give_the_same_rows(group_sizes, random):
    cells, expected, top = [], [], 0
    for group, size in enumerate(group_sizes):
        cells.append((f"group {group}", Box(0, top, 80, top + 20 * size)))
        for _ in range(size):
            cells.append((f"row {top}", Box(80, top, 160, top + 20)))
            expected.append([f"group {group}", f"row {top}"])
            top += 20
    strokes = [
        side
        for _, (x0, y0, x1, y1) in cells
        for side in (
            Box(x0, y0, x1, y0),
            Box(x0, y1, x1, y1),
            Box(x0, y0, x0, y1),
            Box(x1, y0, x1, y1),
        )
    ]
    pieces = [Piece(text, Box(x + 4, y + 4, x + 50, y + 16)) for text, (x, y, _, _) in cells]
    random.shuffle(strokes)
    random.shuffle(pieces)
    (table,) = ruled_tables(strokes, pieces, slack=2)
    assert table.rows == expected
