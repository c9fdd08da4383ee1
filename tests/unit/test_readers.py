import io
import zipfile
from dataclasses import replace

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from ragq.errors import RagqError
from tests.support.files import pdf, picture_of, saved
from tests.support.reading import LIMITS


@pytest.fixture
def read(parse):
    return lambda *arguments: parse(*arguments).passages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "big5", "utf-16"])
@pytest.mark.parametrize("repeats", [1, 30])
def test_text_reads_in_any_encoding(read, encoding, repeats):
    line = "員工每年有五天年假。" if encoding == "big5" else "员工每年有五天年假。"
    assert read("a.TXT", (line * repeats).encode(encoding))[0].body == line * repeats


def test_chinese_far_into_an_ascii_file_reads(read):
    assert read("a.txt", ("Plain words.\n" * 30_000 + "最后一行是中文。").encode())[
        -1
    ].body.endswith("最后一行是中文。")


def test_wrapped_lines_are_joined_and_chapters_become_sections(read):
    text = "第一章 总则\r\n本办法适用于公司全体员工以及与公司签订劳务合同的\r\n外部人员。\r\n第二章 休假\r\n年假五天。"
    first, second = read("a.txt", text)
    assert (first.section, second.section) == ("第一章 总则", "第二章 休假")
    assert "劳务合同的外部人员" in first.body


def test_markdown_keeps_the_asterisks_between_figures(read):
    (only,) = read("a.md", "The box is 60*40*30, or 60cm*40cm*30cm, and holds *5* or **7**.")
    assert only.body == "The box is 60*40*30, or 60cm*40cm*30cm, and holds 5 or 7."


def test_markdown_keeps_the_asterisks_of_a_formula(read):
    (only,) = read("a.md", "金额是单价*数量*折扣，或(a+b)*(c+d)*2。")
    assert only.body == "金额是单价*数量*折扣，或(a+b)*(c+d)*2。"


def test_markdown_keeps_a_greater_than_sign_before_a_figure(read):
    (only,) = read("a.md", "- <5 kg: by post\n- >5 kg: by courier\n\n> Be on time.")
    assert only.body == "- <5 kg: by post\n- >5 kg: by courier\nBe on time."


def test_markdown_keeps_front_matter_headings_and_numbers(read):
    front, steps = read(
        "a.md",
        "---\nowner: HR\n---\n# A\n## B\nUse **List<String>** [here](x).\n\n1. one\n1. two\n",
    )
    assert front.body == "owner: HR"
    assert (steps.section, steps.body) == ("A > B", "Use List<String> here.\n1. one\n2. two")


def long_table(kind):
    rows = [["Part", "Price"], *([f"part number {n} of the list", str(n)] for n in range(200))]
    if kind == "md":
        lines = ["| " + " | ".join(row) + " |" for row in rows]
        return "\n".join(["# Price list", lines[0], "|---|---|", *lines[1:]])
    if kind == "html":
        return "<h1>Price list</h1><table>" + "".join(f"<tr><td>{a}<td>{b}" for a, b in rows)
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in (["Price list"], [], *rows):
            book.active.append(row)
        return saved(book)
    return "Price list\n\n" + "\n".join(("\t" if kind == "tsv" else ";").join(row) for row in rows)


@pytest.mark.parametrize("kind", ["md", "html", "xlsx", "csv", "tsv"])
def test_each_chunk_of_a_long_table_has_title_header_and_whole_rows(read, kind):
    found = read(f"a.{kind}", long_table(kind))
    assert len(found) > 3
    assert all("Price list" in each.text and "| Part | Price |\n" in each.text for each in found)
    rows = [line for each in found for line in each.body.split("\n") if line.startswith("| part")]
    assert rows == [f"| part number {n} of the list | {n} |" for n in range(200)]


def merged_table(kind):
    cells = [
        ["Region", "City", "Limit"],
        ["North", "Harbin", "300"],
        ["", "Jilin", "280"],
        ["All others", "", "200"],
    ]
    if kind == "html":
        return (
            "<table><tr><th>Region<th>City<th>Limit<tr><td rowspan=2>North<td>Harbin<td>300"
            "<tr><td>Jilin<td>280<tr><td colspan=2>All others<td>200</table>"
        )
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in cells:
            book.active.append(row)
        book.active.merge_cells("A2:A3")
        book.active.merge_cells("A4:B4")
        return saved(book)
    document = docx.Document()
    table = document.add_table(4, 3)
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(3, 0).merge(table.cell(3, 1))
    for r, row in enumerate(cells):
        for c, text in enumerate(row):
            table.cell(r, c).text += text
    return saved(document)


@pytest.mark.parametrize("kind", ["html", "xlsx", "docx"])
def test_merged_cells(read, kind):
    (found,) = read(f"a.{kind}", merged_table(kind))
    assert "| North | Jilin | 280 |" in found.body
    assert found.body.count("All others") == 1


def test_a_second_table_on_a_sheet_has_its_own_header(read):
    text = "Part,Price\nbolt,3\n\nCity,Staff\n" + "".join(
        f"the city numbered {n},{n}\n" for n in range(150)
    )
    assert read("a.csv", text)[-1].body.startswith("| City | Staff |")


def test_automatic_numbering_in_word_is_kept_even_under_a_wrong_extension(read):
    document = docx.Document()
    numbering = document.part.numbering_part.element
    level = (
        '<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="chineseCounting"/>'
        '<w:lvlText w:val="第%1条"/></w:lvl>'
    )
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{level}</w:abstractNum>')
    )
    number = numbering.add_num(90).numId
    for clause in range(1, 14):
        properties = (
            document.add_paragraph(f"内容{clause}。")._p.get_or_add_pPr().get_or_add_numPr()
        )
        properties.get_or_add_ilvl().val, properties.get_or_add_numId().val = 0, number
    assert "第十二条 内容12。" in read("a.DOC", saved(document))[0].body


def test_html_gives_its_visible_text(read):
    html = (
        "<title>T</title><script>bad()</script><nav>Menu</nav>"
        "<form><p>Founded by <a href=x>two</a> people, 2*3*4 &lt;b&gt;.</form>"
    )
    assert [each.text for each in read("a.html", html)] == ["T\nFounded by two people, 2*3*4 <b>."]


def test_pdf_keeps_pages_drops_running_headers_and_joins_a_cut_sentence(read):
    pages = [
        "This first page ends in the middle of a rather long sentence about",
        "the harbour. Then it goes on.",
    ]
    found = read(
        "a.pdf", pdf(*pages, "Third page.", "第四页是中文。", header="Example Company Internal")
    )
    assert [each.page for each in found] == [1, 2, 3, 4]
    assert found[0].body.endswith("about the harbour.")
    assert [each.page for each in found if "Internal" in each.text] == [1]


def test_scanned_pages_are_read_in_a_mixed_pdf_despite_a_watermark(read):
    found = read(
        "a.pdf",
        pdf("A typed page.", (picture_of("\n\n\nThe scanned page mentions turbines."), "DRAFT")),
    )
    assert [(each.page, "turbines" in each.body) for each in found] == [(1, False), (2, True)]


@pytest.mark.parametrize(("kind", "turn"), [("png", 90), ("tiff", 180)])
def test_a_turned_picture_is_read(read, kind, turn):
    picture = picture_of("The first line speaks of turbines.\nThe second line speaks of harbours.")
    (found,) = read(
        f"a.{kind}", saved(picture.crop((0, 100, 800, 400)).rotate(turn, expand=True), format=kind)
    )
    assert found.body.index("turbines") < found.body.index("harbours")


def zipped(size):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * size)
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", lambda: pdf("Secret.", password="x"), "password"),
        ("a.pdf", lambda: pdf("1", "2", "3"), "max_pages"),
        ("a.pdf", lambda: pdf(picture_of("")), "no text"),
        ("a.docx", lambda: zipped(3 << 20), "max_unpacked_mb"),
        ("a.txt", lambda: b"x" * (2 << 20), "max_file_mb"),
        ("a.txt", lambda: b"", "empty"),
        ("a.txt", lambda: bytes(range(256)) * 4, "not text"),
        ("a.exe", lambda: b"x", r"\.exe"),
    ],
)
def test_refusals_name_their_cause(read, name, content, cause):
    with pytest.raises(RagqError, match=cause):
        read(name, content(), replace(LIMITS, max_pages=2, max_file_mb=1, max_unpacked_mb=1))
