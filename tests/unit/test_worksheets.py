import datetime

import openpyxl
import pytest
from openpyxl.comments import Comment

from ragq.readers.sheets import read_worksheets
from tests.support.files import saved
from tests.support.reading import LIMITS


def test_every_worksheet_is_read_with_its_name_and_its_cells_as_shown(tmp_path):
    book = openpyxl.Workbook()
    staff = book.active
    staff.title = "Staff"
    for row in ([], ["Staff list"], ["Id", "Name", "Starts"], [7, "Ann", datetime.time(9)], []):
        staff.append(row)
    staff.append(["0012", "Bo", 0.5625])
    staff["A4"].number_format = "0000"
    staff["C4"].number_format = staff["C6"].number_format = "h:mm"
    staff["B4"].comment, staff["B6"].hyperlink = Comment("new", "x"), "https://example.com/bo"
    book.create_sheet("Empty")
    book.create_sheet("Old").append(["Hidden", "away"])
    book["Old"].sheet_state = "hidden"
    book.create_sheet("Rooms").append(["Room", "Seats"])
    book["Rooms"].append(["A", "=2*6"])
    (file := tmp_path / "a.xlsx").write_bytes(saved(book))

    staff, rooms = read_worksheets(file, LIMITS)
    assert (staff.name, staff.header, staff.row_numbers) == (
        "Staff",
        ["Id", "Name", "Starts"],
        [4, 6],
    )
    assert staff.rows == [["0007", "Ann", "9:00"], ["0012", "Bo", "13:30"]]
    assert (rooms.name, rooms.rows) == ("Rooms", [["A", "12"]])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Id;Name\n="007";Ann\n'),
        ("a.xls", "Id\tName\n007\tAnn\n"),
        ("a.xls", "<table><tr><td>Id<td>Name<tr><td>007<td>Ann</table>"),
        (
            "a.xls",
            '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>'
            "<Row><Cell><Data>Id</Data></Cell><Cell><Data>Name</Data></Cell></Row>"
            "<Row><Cell><Data>007</Data></Cell><Cell><Data>Ann</Data></Cell></Row>"
            "</Table></Worksheet></Workbook>",
        ),
    ],
    ids=["csv", "tabs", "html", "xml"],
)
def test_what_systems_export_for_excel_is_a_worksheet(tmp_path, name, content):
    (file := tmp_path / name).write_text(content)
    (sheet,) = read_worksheets(file, LIMITS)
    assert (sheet.header, sheet.rows, sheet.row_numbers) == (["Id", "Name"], [["007", "Ann"]], [2])


def test_cells_beyond_the_header_are_kept(tmp_path):
    (file := tmp_path / "a.csv").write_text("Id,Name\n1,Ann\n2,Bo,extra\n")
    assert read_worksheets(file, LIMITS)[0].rows == [["1", "Ann", ""], ["2", "Bo", "extra"]]


def test_a_cell_keeps_its_lines(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    table = book.create_sheet("Questions")
    table.append(["Stem", "Options"])
    table.append(["Which?", "A. one\nB. two"])
    (file := tmp_path / "a.xlsx").write_bytes(saved(book))
    assert read_worksheets(file, LIMITS)[-1].rows == [["Which?", "A. one\nB. two"]]


@pytest.mark.parametrize(
    "content",
    [
        "Person,,Marks,\nId,Name,Q1,Q2\n7,Zoe\u0308,A,B\n",
        "Id,Name,Marks,\n,,Q1,Q2\n7,Zoë,A,B\n",
        "```csv\nId,Name,Q1,Q2\n7,Zoë,A,B\n```\n",
    ],
    ids=["groups above", "merged down", "fenced"],
)
def test_the_header_is_the_row_that_names_each_column(tmp_path, content):
    (file := tmp_path / "a.csv").write_text(content)
    (sheet,) = read_worksheets(file, LIMITS)
    assert (sheet.header, sheet.rows) == (["Id", "Name", "Q1", "Q2"], [["7", "Zoë", "A", "B"]])
