"""Workbooks say in text what they show."""

import datetime
import io

import openpyxl
import pytest
import xlsxwriter
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.support.files import saved
from tests.support.reading import text_of

MOMENT = 46085.5625  # 4 March 2026, 13:30


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    ("format_", "shown"),
    [
        (31, "2026-03-04"),
        (57, "2026年3月"),
        (58, "3月4日"),
        (32, "13:30"),
        (33, "13:30:00"),
        (17, "2026-03"),
        (22, "2026-03-04 13:30"),
        ('yyyy"年"m"月"', "2026年3月"),
        ('[DBNum1][$-804]m"月"d"日";@', "3月4日"),
        ("[$-804]aaaa", "2026-03-04"),
        ("[h]:mm", "1106053:30"),
        ('#,##0.0" days"', "46,085.6 days"),
    ],
)
def test_dates_and_times_are_never_serial_numbers(parse, format_, shown):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet().write_row(
            0, 0, ["due", MOMENT], book.add_format({"num_format": format_})
        )
    assert text_of(parse("a.xlsx", out.getvalue())) == f"| due | {shown} |"


def test_a_workbook_that_counts_from_1904_has_the_same_dates(parse):
    book = workbook(["due", datetime.date(2026, 3, 4)])
    book.epoch, book.active["B1"].number_format = CALENDAR_MAC_1904, "mmm-yy"
    assert text_of(parse("a.xlsx", saved(book))) == "| due | 2026-03 |"


def test_filtered_rows_are_read(parse):
    book = workbook(["Part", "Left"], ["bolt", 3], ["nut", 5])
    book.active.auto_filter.ref = "A1:B3"
    book.active.row_dimensions[2].hidden = True
    parsed = parse("a.xlsx", saved(book))
    assert "| bolt | 3 |" in text_of(parsed)
    assert not parsed.notes


def test_what_was_hidden_by_hand_is_not_read_and_is_noted(parse):
    book = workbook(["Part", "Cost", "Price"], ["bolt", 1, 3], ["nut", 2, 5])
    book.active.title = "Prices"
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["B"].hidden = True
    book.active["A3"].comment = Comment("Steel", "x")
    book.create_sheet("Wages").append(["secret"])
    book["Wages"].sheet_state = "hidden"
    parsed = parse("a.xlsx", saved(book))
    assert text_of(parsed) == "Prices\n| Part | Price |\n| nut [Comment: Steel] | 5 |"
    assert [note.key for note in parsed.notes] == [
        "unread_hidden_sheet",
        "unread_hidden_rows",
        "unread_hidden_columns",
    ]


def test_a_formula_without_a_result_is_calculated_or_else_shown(parse):
    book = workbook(
        ["a", "b", "c"], [4, "=A2*Rates!A1", '=IF(B2>9,"high","low")'], [1, "=NOSUCH(A3)"]
    )
    book.active["B2"].number_format = "0.00"
    book.create_sheet("Rates").append([2.5])
    parsed = parse("a.xlsx", saved(book))
    assert "| 4 | 10.00 | high |\n| 1 | =NOSUCH(A3) |" in text_of(parsed)
    assert [note.key for note in parsed.notes] == ["unread_formulas"]


def test_a_zero_that_only_holds_a_result_s_place_is_not_believed(parse):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet().write_row(0, 0, [6, 7, "=A1*B1"])
    assert text_of(parse("a.xlsx", out.getvalue())) == "| 6 | 7 | 42 |"


def test_notes_links_and_exponents_stay_in_their_cells_wherever_the_table_stands(parse):
    book = workbook(
        [], [], [None, None, "Item", "Limit", "Form"], [None, None, "mat", None, "Apply"]
    )
    sheet = book.active
    sheet["D4"] = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "8"))
    sheet["C4"].comment, sheet["E4"].hyperlink = Comment("每月检测", "x"), "https://example.com/a"
    sheet.append([None, None, "strap", 5, '=HYPERLINK("https://example.com/b","Order")'])
    sheet["XFD4"].number_format = "0.0"
    assert text_of(parse("a.xlsx", saved(book))).split("\n") == [
        "| Item | Limit | Form |",
        "| mat［批注：每月检测］ | 10⁸ | Apply (https://example.com/a) |",
        "| strap | 5 | Order (https://example.com/b) |",
    ]


@pytest.mark.parametrize("name", ["a.xls", "a.et"])
def test_excel_97_is_read_like_the_newer_format(parse, name):
    book = xlwt.Workbook()
    book.add_sheet("Old").visibility = 1
    sheet = book.add_sheet("值班")
    sheet.write_merge(0, 1, 0, 0, "一组")
    sheet.write(0, 1, MOMENT, xlwt.easyxf(num_format_str="h:mm"))
    sheet.write_rich_text(1, 1, ["10", ("3", xlwt.easyfont("escapement superscript"))])
    sheet.row(1).hidden, sheet.row(1).level = True, 1
    parsed = parse(name, saved(book))
    assert text_of(parsed) == "值班\n| 一组 | 13:30 |\n| 一组 | 10³ |"
    assert "Old" in parsed.notes[0]


def test_a_plain_excel_97_sheet_has_its_name(parse):
    book = xlwt.Workbook()
    book.add_sheet("Stock").write(0, 0, "bolts")
    assert text_of(parse("a.xls", saved(book))) == "Stock\n| bolts |"


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls"])
def test_a_tick_in_a_pictorial_font_is_a_tick(parse, name):
    if name == "a.xlsx":
        with xlsxwriter.Workbook(out := io.BytesIO()) as book:
            sheet, font = book.add_worksheet(), book.add_format({"font_name": "Wingdings 2"})
            sheet.write(0, 0, "R", font)
            sheet.write(0, 1, "R")
            sheet.write_rich_string(0, 2, font, "£", book.add_format(), "No")
        content = out.getvalue()
    else:
        sheet = (book := xlwt.Workbook()).add_sheet("Sheet1")
        sheet.write(0, 0, "R", xlwt.easyxf("font: name Wingdings 2"))
        sheet.write(0, 1, "R")
        sheet.write_rich_text(0, 2, [("£", xlwt.easyfont("name Wingdings 2")), "No"])
        content = saved(book)
    assert text_of(parse(name, content)) == "| ☑ | R | ☐No |"


def test_a_title_merged_to_the_last_column_adds_no_cells(parse):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:XFD1", "Prices")
        sheet.write_row(1, 0, ["Part", "Price"])
        sheet.write_row(2, 0, ["bolt", 3])
        sheet.write_comment("B3", "Each")
    shown = "Prices\n| Part | Price |\n| bolt | 3 [Comment: Each] |"
    assert text_of(parse("a.xlsx", out.getvalue())) == shown
