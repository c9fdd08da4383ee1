"""Word, PowerPoint, OpenDocument, web pages, mail and OFD say in text what they show."""

from email.message import EmailMessage

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from ragq.errors import Unreadable
from ragq.readers.inline import raised
from tests.support import office
from tests.support.files import pdf, saved
from tests.support.office import RELATIONSHIPS, run, symbol, word
from tests.support.reading import text_of

RAISED = '<w:vertAlign w:val="superscript"/>'
TICK_BOX = (
    '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:default w:val="0"/>{}'
    "</w:checkBox></w:ffData></w:fldChar></w:r><w:r><w:instrText> FORMCHECKBOX </w:instrText></w:r>"
    '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
)


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (run("5") + symbol("Symbol", "F0B4") + run("3") + symbol("Symbol", "F057"), "5×3Ω"),
        (run("25") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "25μg"),
        (run("\uf0a3", '<w:rFonts w:ascii="Symbol"/>') + run("40"), "≤40"),
        (
            symbol("Wingdings 2", "F052") + run("是") + symbol("Wingdings 2", "00A3") + run("否"),
            "☑是☐否",
        ),
        (run("Done ") + run("ü", '<w:rFonts w:ascii="Wingdings"/>'), "Done ✓"),
        (
            TICK_BOX.format("<w:checked/>") + run("Yes ") + TICK_BOX.format("") + run("No"),
            "☑Yes ☐No",
        ),
        (run("2×10") + run("-", RAISED) + run("12", RAISED) + run(" F"), "2×10⁻¹² F"),
        (
            run("2") + run("0.5", RAISED) + run(" on the 1") + run("st", RAISED),
            "2^(0.5) on the 1st",
        ),
        (run("10") + run("4", '<w:position w:val="8"/>'), "10⁴"),
        (
            f"<w:r><w:ruby><w:rt>{run('dūn')}</w:rt><w:rubyBase>{run('吨')}</w:rubyBase></w:ruby></w:r>",
            "吨",
        ),
        (run("3") + "<w:r><w:noBreakHyphen/></w:r>" + run("5 days"), "3-5 days"),
        (
            run("For ")
            + f"<w:sdt><w:sdtContent>{run('six')}</w:sdtContent></w:sdt>"
            + run(" weeks"),
            "For six weeks",
        ),
        (f"<w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins>{run('15')}</w:ins>", "15"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_word_reads_as_it_is_shown(parse, runs, shown):
    assert text_of(parse("a.docx", word(runs))) == shown


@given(st.integers(-999, 999))
def test_a_raised_number_never_joins_the_figure_before_it(exponent):
    assert not any(character.isdecimal() for character in raised(str(exponent)))


def test_an_exponent_that_a_style_raises_is_kept(parse):
    document = docx.Document()
    document.styles.add_style("Power", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    document.add_paragraph("10").add_run("3", "Power")
    assert text_of(parse("a.docx", saved(document))) == "10³"


def test_comments_links_and_margins_stand_beside_whole_sentences(parse):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Form\tHR-12"
    field = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE">{run("1")}</w:fldSimple>'
    document.sections[0].footer.paragraphs[0].add_run("Page ")._r.addnext(parse_xml(field))
    document.add_heading("Travel")
    paragraph = document.add_paragraph()
    document.add_comment(paragraph.add_run("Book early"), "Two weeks ahead.")
    paragraph.add_run(" to save money.")
    link = document.part.relate_to("https://example.com/t", f"{RELATIONSHIPS}/hyperlink", True)
    linked = run("Use ") + f'<w:hyperlink r:id="{link}">{run("the desk")}</w:hyperlink>' + run(".")
    assert text_of(parse("a.docx", word(linked, document=document))).split("\n") == [
        "Travel",
        "Form HR-12",
        "Book early to save money. [Comment: Two weeks ahead.]",
        "Use the desk. (the desk: https://example.com/t)",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [("in.docx", word(run("Inserted."))), ("in.html", b"<p>Inserted."), ("in.txt", b"Inserted.")],
    ids=["docx", "html", "txt"],
)
def test_a_file_inserted_into_word_is_read_in_its_place(parse, name, content):
    document = docx.Document()
    part = Part(PackURI(f"/word/{name}"), "application/octet-stream", content)
    id_ = document.part.relate_to(part, f"{RELATIONSHIPS}/aFChunk")
    document.add_paragraph("Before.")._p.addnext(
        parse_xml(f'<w:altChunk {nsdecls("w", "r")} r:id="{id_}"/>')
    )
    document.add_paragraph("After.")
    assert text_of(parse("a.docx", saved(document))) == "Before.\nInserted.\nAfter."


def test_an_embedded_object_is_noted(parse):
    document = docx.Document()
    part = Part(PackURI("/word/embeddings/a.bin"), "application/octet-stream", b"x")
    document.part.relate_to(part, f"{RELATIONSHIPS}/oleObject")
    (note,) = parse("a.docx", word(run("See the drawing."), document=document)).notes
    assert "Embedded objects" in note


@pytest.mark.parametrize(("name", "wide"), [("a.doc", False), ("a.wps", True)])
def test_word_97_keeps_exponents_symbols_comments_and_headers(parse, name, wide):
    runs = [
        ("Keep\x05 under 10", b""),
        ("-7", b"\x48\x2a\x01"),
        (" at 20", b""),
        ("(", b"\x09\x6a\x00\x00\xb1\xf0"),
        ("2 ", b""),
        ("R", b"\x4f\x4a\x01\x00"),
        ("été\r", b""),
    ]
    content = office.word97(runs, header="Spec 88", comment="Ask QA", wide=wide)
    assert (
        text_of(parse(name, content)) == "Spec 88\nKeep under 10⁻⁷ at 20±2 ☑été [Comment: Ask QA]"
    )


def test_rtf_keeps_exponents_and_says_what_it_leaves(parse):
    parsed = parse("a.rtf", r"{\rtf1{\header Spec}10{\super 6} or 10\super -2\nosupersub  m\par}")
    assert text_of(parsed) == "10⁶ or 10⁻² m"
    assert "Headers" in parsed.notes[0]


def test_opendocument_keeps_exponents_and_sets_comments_apart(parse):
    style = (
        '<style:style style:name="Up" style:family="text">'
        '<style:text-properties style:text-position="super 58%"/></style:style>'
    )
    body = (
        "<text:p>Up to <office:annotation><text:p>Too low</text:p></office:annotation>"
        '10<text:span text:style-name="Up">2</text:span> parts.</text:p>'
    )
    parsed = parse("a.odt", office.opendocument("text", body, style))
    assert text_of(parsed) == "Up to 10² parts. [Comment: Too low]"


def test_slides_have_their_numbers_in_the_order_shown_and_charts_their_figures(parse):
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(4)]
    slides[0].shapes.title.text, slides[0].placeholders[1].text = "Last", "At most 10"
    exponent = slides[0].placeholders[1].text_frame.paragraphs[0].add_run()
    exponent.text = "5"
    exponent.font._element.set("baseline", "30000")
    slides[1].shapes.title.text, slides[1].placeholders[1].text = "First", "Welcome"
    chart = CategoryChartData()
    chart.categories = ["North", "South"]
    chart.add_series("Returns", [31, 47])
    slides[3].shapes.title.text = "Figures"
    slides[3].shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 9000, 9000, chart)
    order = deck.slides._sldIdLst
    order.append(order[0])
    parsed = parse("a.pptx", saved(deck))
    first, figures, last = parsed.passages
    assert [(each.page, each.section) for each in (first, figures, last)] == [
        (1, "First"),
        (3, "Figures"),
        (4, "Last"),
    ]
    assert "Returns" in figures.body and "| South | 47 |" in figures.body
    assert last.body.endswith("10⁵")
    assert not parsed.notes


def test_opendocument_slides_have_their_numbers(parse):
    slide = "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"
    content = office.opendocument("presentation", slide.format("One") + slide.format("Two"))
    assert [(each.page, each.text) for each in parse("a.odp", content).passages] == [
        (1, "One"),
        (2, "Two"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        ("a.html", "<p>10<sup>&minus;3</sup> m<sup><b>2</b></sup>, 2<sup>nd</sup>", "10⁻³ m², 2nd"),
        (
            "a.html",
            '<p>8<span style="font-family:Symbol">&plusmn;</span>1 <font face=Wingdings>þ</font>',
            "8±1 ☑",
        ),
        ("a.html", "<p><input type=checkbox checked>Yes <input type=checkbox>No", "☑Yes ☐No"),
        (
            "a.html",
            '<p>Get <a href="https://example.com/a_b">it</a> or <a href="#x">not</a>.',
            "Get it or not. (it: https://example.com/a_b)",
        ),
        (
            "a.html",
            '<link rel=canonical href="https://w.example/a"><p><a href="https://w.example/b">B</a>',
            "B",
        ),
        ("a.html", "<div>" * 1500 + "Deep down.", "Deep down."),
        (
            "a.md",
            "10<sup>9</sup> [form](https://example.com/f)",
            "10⁹ form (https://example.com/f)",
        ),
        ("a.md", "See <https://example.com/f>.", "See https://example.com/f."),
        (
            "a.md",
            "Get [it][1].\n\n[1]: https://example.com/f",
            "Get [it][1].\n[1]: https://example.com/f",
        ),
        ("a.doc", "<html><p>导出的内容。".encode("utf-16"), "导出的内容。"),
        (
            "a.doc",
            "MIME-Version: 1.0\nContent-Type: text/html\n"
            "Content-Transfer-Encoding: quoted-printable\n\n<p>Ex=\nported.",
            "Exported.",
        ),
        (
            "a.xls",
            "<table><tr><td>名称<td>数量<tr><td>打印纸<td>12</table>".encode("gbk"),
            "| 名称 | 数量 |\n| 打印纸 | 12 |",
        ),
    ],
    ids=range(12),
)
def test_web_pages_and_markdown_read_as_they_are_shown(parse, name, content, shown):
    assert text_of(parse(name, content)) == shown


def test_text_that_is_no_office_file_is_refused(parse):
    with pytest.raises(Unreadable, match="not what its name says"):
        parse("a.docx", "just words")


def test_mail_is_read_with_its_attachments_and_names_those_it_cannot_read(parse):
    earlier = EmailMessage()
    earlier["Subject"] = "Earlier"
    earlier.set_content("Bring boots.")
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "盘点通知", "office@example.com"
    mail.set_content("周五上午九点在三号仓库集合。", charset="gb18030")
    mail.add_alternative("<p>周五上午九点在三号仓库集合。", "html", charset="gb18030")
    for name, content in [
        ("清单.pdf", pdf("Count 40 pallets.")),
        ("locked.pdf", pdf("Secret.", password="x")),
        ("tool.exe", b"MZ"),
    ]:
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    mail.add_attachment(earlier)
    parsed = parse("a.eml", mail.as_bytes())
    body, attached, forwarded = parsed.passages
    assert body.text == "盘点通知\nFrom: office@example.com\n周五上午九点在三号仓库集合。"
    assert attached.text == "盘点通知 > 清单.pdf\nCount 40 pallets."
    assert forwarded.text.endswith("Earlier\nBring boots.")
    locked, unknown = parsed.notes
    assert "locked.pdf" in locked and "password" in locked and "tool.exe" in unknown


def test_ofd_is_read_in_order_with_its_pages_and_tables(parse):
    text, line = office.ofd_text, office.ofd_line
    first = text("三十日。", 44, 30) + text("保管期限为", 24, 30) + text("通知", 24, 20)
    rules = [line(20, y, 80, 0) for y in (20, 30, 45)] + [line(x, 20, 0, 25) for x in (20, 50, 100)]
    cells = [
        ("类别", 22, 22),
        ("期限", 52, 22),
        ("合同", 22, 32),
        ("到期后", 52, 32),
        ("十年", 52, 38),
    ]
    second = "".join(rules + [text(*cell) for cell in cells]) + text("—2—", 100, 280)
    assert [
        (each.page, each.body) for each in parse("a.ofd", office.ofd(first, second)).passages
    ] == [
        (1, "通知\n保管期限为三十日。"),
        (2, "| 类别 | 期限 |\n| 合同 | 到期后十年 |"),
    ]


def test_a_book_keeps_its_exponents(parse):
    container = '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>'
    contents = (
        '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="a"/></spine></package>'
    )
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": container,
        "a.opf": contents,
        "a.xhtml": "<html><body><p>About 10<sup>11</sup> stars.</p></body></html>",
    }
    assert text_of(parse("a.epub", office.zipped(parts))) == "About 10¹¹ stars."
