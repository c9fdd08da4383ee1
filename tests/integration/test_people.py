"""People, their passwords and logins, and staff sheets."""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import openpyxl
import pytest

from ragq.errors import BadRequest, Conflict, Forbidden, NotFound, Overloaded, Unauthorised
from ragq.operations.access import LOCAL_ADMIN, Caller, Role
from ragq.operations.conversations import HistoryQuery
from ragq.operations.logins import Credentials, PasswordChange
from ragq.operations.people import NewPerson, PeopleQuery, PersonChange
from ragq.operations.staff_sheets import StaffOptions
from ragq.routing.identity import identify
from ragq.store import conversations
from ragq.store.conversations import Turn
from tests.support.sitting import PASSWORD, incoming, opened_app


@pytest.fixture
def app(tmp_path):
    return opened_app(tmp_path)


def add(app, username, by=LOCAL_ADMIN, **fields):
    return app.people.add(by, NewPerson(username=username, **fields))


def take_in(app, name, content, by=LOCAL_ADMIN, **options):
    return app.staff_sheets.take_in(by, incoming(name, content), StaffOptions(**options))


def log_in(app, username, password=PASSWORD, address="here", **more):
    given = Credentials(username=username, password=password, **more)
    return app.logins.log_in(given, address, partial(identify, app.settings, app.keys, {}))


def test_the_first_person_must_be_an_admin_who_stays_logged_in(tmp_path):
    app = opened_app(tmp_path, api_key="")
    for fields in ({}, {"role": "admin", "collections": ["hr"]}):
        with pytest.raises(Conflict, match="must be an admin"):
            add(app, "a", **fields)
    with pytest.raises(Conflict, match="must be an admin"):
        take_in(app, "s.csv", "username,name\na,b")
    assert not app.keys.is_locked()
    admin = app.keys.holder(add(app, "a", role="admin").token)
    assert app.keys.is_locked() and add(app, "b", by=admin).token is None
    for change in ({"disabled": True}, {"role": "reader"}, {"collections": ["hr"]}):
        with pytest.raises(Conflict):
            app.people.change(admin, "a", PersonChange(**change))
    with pytest.raises(Conflict):
        app.people.remove(admin, "a")


def test_a_first_password_works_once_even_in_a_race(app):
    first = add(app, "R1").first_password

    def attempt(address):
        try:
            return log_in(app, "ｒ1", first, address)
        except Unauthorised:
            return None

    with ThreadPoolExecutor(4) as pool:
        (login,) = filter(None, pool.map(attempt, "abcd"))
    assert login.must_set_password and attempt("e") is None
    caller = app.keys.holder(login.token)
    app.logins.change_password(caller, PasswordChange(new_password=PASSWORD), login.token, "a")
    assert not log_in(app, "r1").must_set_password and app.keys.holder(login.token)
    with pytest.raises(BadRequest, match="present password"):
        app.logins.change_password(caller, PasswordChange(new_password="x" * 8), login.token, "a")
    stored = b"".join(file.read_bytes() for file in app.settings.state.glob("ragq.*"))
    assert not any(secret.encode() in stored for secret in (first, PASSWORD, login.token))


def test_wrong_guesses_are_slowed_for_the_guesser_alone(app, monkeypatch):
    now = time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now)
    add(app, "r1", password=PASSWORD)
    for username in ("r1", "nobody"):
        for _ in range(5):
            with pytest.raises(Unauthorised, match="username or password is wrong"):
                log_in(app, username, "a guess")
        with pytest.raises(Overloaded):
            log_in(app, username)
    assert log_in(app, "r1", address="elsewhere")
    now += 1.5
    assert log_in(app, "r1")


@pytest.mark.parametrize("ending", ["log out", "reset", "new password", "disable", "remove"])
def test_what_ends_a_login(app, ending):
    add(app, "r1", password=PASSWORD)
    token = log_in(app, "r1").token
    if ending == "log out":
        app.logins.log_out(app.keys.holder(token))
    elif ending == "reset":
        app.people.reset(LOCAL_ADMIN, "r1")
    elif ending == "new password":
        app.people.change(LOCAL_ADMIN, "r1", PersonChange(password="another password"))
    elif ending == "disable":
        app.people.change(LOCAL_ADMIN, "r1", PersonChange(disabled=True))
        with pytest.raises(Unauthorised):
            log_in(app, "r1")
        app.people.change(LOCAL_ADMIN, "r1", PersonChange(disabled=False))
    else:
        app.people.remove(LOCAL_ADMIN, "r1")
    assert app.keys.holder(token) is None


def test_conversations_follow_the_person_and_not_a_later_namesake(app):
    def talks():
        return app.conversations.listing(
            app.keys.holder(log_in(app, "r1").token), HistoryQuery()
        ).total

    add(app, "r1", password=PASSWORD)
    owner = app.keys.holder(log_in(app, "r1").token).name
    conversations.add("c", owner, Turn(message_id="m", question="Why?"))
    assert talks() == 1
    app.people.remove(LOCAL_ADMIN, "r1")
    add(app, "r1", password=PASSWORD)
    assert talks() == app.conversations.listing(LOCAL_ADMIN, HistoryQuery()).total == 0


def test_nobody_grants_or_takes_over_more_than_they_have(app):
    trainer = Caller("trainer", Role.EDITOR, ["hr"])
    assert add(app, "r1", by=trainer).collections == ["hr"]
    add(app, "everywhere")
    add(app, "peer", role="editor", collections=["hr"])
    for more in ({"role": "admin"}, {"collections": ["hr", "pay"]}):
        with pytest.raises(Forbidden):
            add(app, "r2", by=trainer, **more)
        with pytest.raises(Forbidden):
            app.people.change(trainer, "r1", PersonChange(**more))
    with pytest.raises(Forbidden):
        app.people.change(trainer, "r1", PersonChange(all_collections=True))
    with pytest.raises(Forbidden):
        app.people.reset(trainer, "peer")
    with pytest.raises(NotFound):
        app.people.reset(trainer, "everywhere")
    sheet = "username,name,role\nr3,x,admin\neverywhere,x,reader\nr1,x,reader"
    report = take_in(app, "s.csv", sheet, by=trainer)
    assert [row.outcome for row in report.rows] == ["failed", "failed", "updated"]
    assert [p.username for p in app.people.listing(trainer, PeopleQuery()).people] == ["peer", "r1"]


def test_a_staff_workbook_as_hr_saves_it(app):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (
        ["2027年员工花名册"],
        ["制表：人事部", None, "日期：1月", None, "单位：人"],
        ["序号", "部门 Department", "工号（必填）", "姓 名", "Role"],
        [1, "销售部", 7, "销售甲", "Admin"],
        [2, None, 8, "销售乙", "Sales lead"],
        [],
        [3, "Stores", "008", "Packer One", "Packer"],
        [4, "Stores", None, "Packer Two", "Packer"],
        [5, "Stores", "1.23457E+17", "Packer Three", "Packer"],
        [6, "Stores", "two words", "Packer Four", "Packer"],
        [None, None, "合计", "6人"],
    ):
        sheet.append(row)
    sheet.merge_cells("B4:B5")
    sheet["C4"].number_format = sheet["C5"].number_format = "000"
    book.create_sheet("Notes").append(["Ask HR", "before editing"])
    book.save(file := io.BytesIO())

    report = take_in(app, "staff.xlsx", file.getvalue())
    assert [(row.row, row.username, row.department, row.outcome) for row in report.rows[:2]] == [
        (4, "007", "销售部", "added"),
        (5, "008", "销售部", "added"),
    ]
    causes = ["already in row 5", "no username", "Excel has rounded", "no spaces", "no name"]
    assert all(cause in row.reason for cause, row in zip(causes, report.rows[2:], strict=True))
    assert "job titles" in "".join(report.notes) and '"Notes"' in "".join(report.notes)
    assert app.people.get(LOCAL_ADMIN, "007").role == "reader"

    later = "Employee ID,First name,Last name,Dept\n007,甲,销售,销售部\n008,B,Seller,Finance"
    again = take_in(app, "s.csv", later)
    assert [(row.outcome, row.first_password) for row in again.rows] == [
        ("unchanged", None),
        ("updated", None),
    ]
    assert log_in(app, "008", report.rows[1].first_password, new_password=PASSWORD)
    lost, chosen = take_in(app, "s.csv", later, new_passwords=True).rows
    assert log_in(app, "007", lost.first_password) and chosen.first_password is None
    with pytest.raises(BadRequest, match="no column of usernames"):
        take_in(app, "s.csv", "name,department\na,b")


def test_a_key_or_no_key_logs_in_where_it_would_be_served(tmp_path):
    app = opened_app(tmp_path, trusted_networks="192.0.2.0/24")
    add(app, "r1", password=PASSWORD)
    revoked = app.keys.create("old", "reader", None)
    app.keys.revoke("old")

    def token(username, password):
        trusted = partial(identify, app.settings, app.keys, {"REMOTE_ADDR": "192.0.2.1"})
        return app.logins.log_in(
            Credentials(username=username, password=password), "", trusted
        ).token

    assert (token("r1", "master"), token("admin", "admin")) == ("master", "no-key-needed")
    for refused in (("r1", "a guess"), ("", revoked)):
        with pytest.raises(Unauthorised):
            token(*refused)
