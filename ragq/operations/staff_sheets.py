"""Adding and updating people from a staff sheet, with a report on each row."""

import re
from base64 import b64encode
from collections import Counter
from typing import Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from ragq.errors import BadRequest, Conflict, Forbidden, NotFound, TooLarge, explain
from ragq.language import fold, han_count, message, squeeze
from ragq.language.translatable import Translatable
from ragq.operations.access import Caller, RoleName
from ragq.operations.data_files import read_data_file
from ragq.operations.keys import Keys
from ragq.operations.people import NewPerson, People, PersonChange, require_named_caller
from ragq.operations.uploads import IncomingFile
from ragq.questions.exports.excel import Worksheet, workbook
from ragq.readers.blocks import Limits
from ragq.readers.columns import Record, Records, records_of
from ragq.readers.sheets import read_worksheets
from ragq.shapes import Input, is_none
from ragq.store import people
from ragq.store.batches import paced

MAX_ROWS = 20_000

_HEADINGS = {
    "username": """username login login_name account 用户名 账号 帐号 登录名 登录账号 user_id
        employee_id employee_no employee_number employee_code emp_id emp_no staff_id staff_no
        staff_number personnel_number 工号 员工工号 员工编号 员工号 职工号 人员编号 学号 user
        email email_address work_email 邮箱 电子邮箱 id 编号""".split(),
    "name": "full_name employee_name staff_name display_name 姓名 员工姓名 name 名字 员工".split(),
    "given_name": "first_name given_name forename 名".split(),
    "family_name": "last_name family_name surname 姓".split(),
    "department": """department dept department_name 部门 所属部门 所在部门 部门名称 一级部门 科室
        division team unit 班组 单位""".split(),
    "role": "role 角色 权限".split(),
    "collections": "collections collection 知识库".split(),
    "password": "password initial_password 密码 初始密码".split(),
}
_ROLES = {role: role for role in get_args(RoleName)} | {
    "读者": "reader",
    "学员": "reader",
    "编辑": "editor",
    "管理员": "admin",
}
_NAME_FIELDS = {"name", "given_name", "family_name"}
# A row of totals has no name, or only a count such as "25人".
_PART_OF_A_NAME = re.compile(r"[^\W\d人名]")
# What Excel leaves of a long number that it took for a quantity.
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


class StaffOptions(Input):
    new_passwords: bool = False
    """Whether known people who have not chosen a password get a new first one, as after a lost report."""
    workbook: bool = False
    """Whether to send the report as an Excel file too. First passwords cannot be fetched later."""


class RowOutcome(BaseModel):
    sheet: str
    row: int
    username: str
    name: str
    department: str
    outcome: Literal["added", "updated", "unchanged", "failed"]
    first_password: str | None = Field(None, exclude_if=is_none)
    reason: Translatable | None = Field(None, exclude_if=is_none)


class StaffReport(BaseModel):
    rows: list[RowOutcome]
    added: int
    updated: int
    unchanged: int
    failed: int
    notes: list[Translatable]
    """Which columns were used for what, and which columns and worksheets were not."""
    workbook: str | None = Field(None, exclude_if=is_none)
    """The rows as an Excel file, in Base64."""


class StaffSheets:
    def __init__(self, people_: People, keys: Keys, limits: Limits) -> None:
        self._people = people_
        self._keys = keys
        self._limits = limits

    def take_in(self, caller: Caller, file: IncomingFile, options: StaffOptions) -> StaffReport:
        """Add each new person and update each known one. A bad row fails alone."""
        require_named_caller(caller)
        if not self._keys.is_locked():
            raise Conflict(message("first_person_must_be_admin"))
        tables, notes = self._tables(file)
        first_row_of: dict[str, RowOutcome] = {}
        rows = []
        for table in tables:
            for record in paced(table.records):
                row = _outline(table, record)
                first = first_row_of.setdefault(fold(row.username), row)
                try:
                    if row.username and first is not row:
                        raise BadRequest(message("staff_row_repeated", row=first.row))
                    self._store(caller, row, record, options)
                except ValidationError as error:
                    row.reason = explain(error)
                except (BadRequest, Conflict, Forbidden, NotFound) as error:
                    row.reason = str(error)
                rows.append(row)
        counts = Counter(row.outcome for row in rows)
        return StaffReport(
            rows=rows,
            added=counts["added"],
            updated=counts["updated"],
            unchanged=counts["unchanged"],
            failed=counts["failed"],
            notes=list(dict.fromkeys(notes)),
            workbook=_as_workbook(rows) if options.workbook else None,
        )

    def _tables(self, file: IncomingFile) -> tuple[list[Records], list[str]]:
        """Find the staff on each worksheet, and say how each was read."""
        tables, notes = [], list[str]()
        sheets = read_data_file(file, read_worksheets, self._limits)
        for sheet in sheets:
            if table := records_of(sheet, _HEADINGS, lambda fields: "username" in fields):
                tables.append(table)
                notes += _drop_job_titles(table) + _describe(table)
            else:
                notes.append(message("staff_worksheet_unused", sheet=sheet.name))
        if not tables:
            raise BadRequest(message("staff_no_usernames", header=", ".join(sheets[0].header)))
        row_count = sum(len(table.records) for table in tables)
        if not row_count:
            raise BadRequest(message("staff_no_rows"))
        if row_count > MAX_ROWS:
            raise TooLarge(message("staff_too_many_rows", most=MAX_ROWS))
        return tables, notes

    def _store(
        self, caller: Caller, row: RowOutcome, record: Record, options: StaffOptions
    ) -> None:
        """Store one row, and note its outcome. An empty cell leaves a known person's value alone."""
        if not row.username:
            raise BadRequest(message("staff_row_no_username"))
        if _ROUNDED_NUMBER.fullmatch(row.username):
            raise BadRequest(message("staff_row_rounded", username=row.username))
        role = squeeze(record.cells.get("role", ""))
        collections = re.split(r"[,;，；、\n]", record.cells.get("collections", ""))
        cells = {
            "name": row.name,
            "department": row.department,
            "role": _ROLES.get(role, role),
            "collections": [name for name in collections if name.strip()],
        }
        filled = {field: value for field, value in cells.items() if value}
        if people.find(row.username) is None:
            if _NAME_FIELDS & record.cells.keys() and not _PART_OF_A_NAME.search(row.name):
                raise BadRequest(message("staff_row_no_name"))
            password = record.cells.get("password") or None
            new = NewPerson.model_validate(
                filled | {"username": row.username, "password": password}
            )
            row.first_password, row.outcome = self._people.add(caller, new).first_password, "added"
            return
        before = self._people.get(caller, row.username)
        changes = {name: value for name, value in filled.items() if value != getattr(before, name)}
        after = before
        if changes:
            after = self._people.change(caller, row.username, PersonChange.model_validate(changes))
        if options.new_passwords and not after.has_own_password:
            after = self._people.reset(caller, row.username)
        row.first_password = after.first_password
        row.outcome = "unchanged" if after == before else "updated"


def _as_workbook(rows: list[RowOutcome]) -> str:
    cells = (list(dict(row).values()) for row in rows)
    return b64encode(workbook(Worksheet("People", list(RowOutcome.model_fields), cells))).decode()


def _outline(table: Records, record: Record) -> RowOutcome:
    """Start a row's report, as a failure until the row is stored."""
    cells = record.cells
    given, family = cells.get("given_name", ""), cells.get("family_name", "")
    name = cells.get("name", "")
    if family and not given and "given_name" not in cells:
        given, name = name, ""  # beside a column of surnames, "Name" holds given names
    joined = family + given if han_count(family + given) else f"{given} {family}".strip()
    return RowOutcome(
        sheet=table.sheet_name,
        row=record.row,
        username=cells["username"].removeprefix("'"),  # typed to keep Excel from dropping zeros
        name=name or joined,
        department=cells.get("department", ""),
        outcome="failed",
    )


def _drop_job_titles(table: Records) -> list[str]:
    """Ignore a role column that holds job titles, or the office's "Admin" would become one here."""
    filled = [squeeze(each.cells["role"]) for each in table.records if each.cells.get("role")]
    if not filled or 2 * sum(role in _ROLES for role in filled) > len(filled):
        return []
    for record in table.records:
        del record.cells["role"]
    return [message("staff_roles_are_titles", heading=table.headings.pop("role"))]


def _describe(table: Records) -> list[str]:
    notes: list[str] = [message("staff_usernames_from", heading=table.headings["username"])]
    if not _NAME_FIELDS & table.headings.keys():
        notes.append(message("staff_no_names"))
    if "department" not in table.headings:
        notes.append(message("staff_no_departments"))
    if table.unused_headings:
        notes.append(message("staff_columns_unused", headings=", ".join(table.unused_headings)))
    return notes
