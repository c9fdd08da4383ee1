"""People and their departments."""

from ragq.operations.access import Role
from ragq.operations.people import (
    Department,
    NewPerson,
    PeopleList,
    PeopleQuery,
    PersonChange,
    PersonView,
)
from ragq.operations.staff_sheets import StaffOptions, StaffReport
from ragq.routing.call import Call
from ragq.routing.forms import form_schema, read_form
from ragq.routing.route import route


@route("POST /people", Role.EDITOR)
def add_person(call: Call, body: NewPerson) -> PersonView:
    """Add a person. Without `password`, the reply has a single-use `first_password`."""
    return call.app.people.add(call.caller, body)


@route("POST /people/import", Role.EDITOR, accepts=form_schema("file", "new_passwords", "workbook"))
def import_people(call: Call) -> StaffReport:
    """Add and update people from a staff sheet. Gives each row's outcome, with first passwords."""
    with read_form(call) as form:
        options = StaffOptions.model_validate(form.fields)
        return call.app.staff_sheets.take_in(call.caller, form.files[0], options)


@route("GET /people", Role.EDITOR)
def list_people(call: Call, query: PeopleQuery) -> PeopleList:
    """People, by department and username."""
    return call.app.people.listing(call.caller, query)


@route("GET /people/<username>", Role.EDITOR)
def get_person(call: Call, username: str) -> PersonView:
    """One person."""
    return call.app.people.get(call.caller, username)


@route("PUT /people/<username>", Role.EDITOR, 2005)
def change_person(call: Call, body: PersonChange, username: str) -> PersonView:
    """Change the fields that are given. A new password, or `disabled`, ends the person's logins."""
    return call.app.people.change(call.caller, username, body)


@route("POST /people/<username>/reset", Role.EDITOR, 2005)
def reset_password(call: Call, username: str) -> PersonView:
    """Make a new single-use password, and end the person's logins."""
    return call.app.people.reset(call.caller, username)


@route("DELETE /people/<username>", Role.EDITOR, 2004)
def remove_person(call: Call, username: str) -> None:
    """Delete a person and their conversations. Their results stay."""
    call.app.people.remove(call.caller, username)


@route("GET /departments", Role.EDITOR)
def list_departments(call: Call) -> list[Department]:
    """Every department, with its number of people."""
    return call.app.people.departments()
