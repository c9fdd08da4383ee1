"""People: adding, listing, changing and removing them.

Nobody can grant a role or a collection that they lack, or change a person who has one.
"""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from ragq.errors import BadRequest, Conflict, Forbidden, NotFound
from ragq.language import fold, message
from ragq.operations import passwords
from ragq.operations.access import Caller, Role, RoleName
from ragq.operations.keys import Keys
from ragq.operations.logins import LOGIN_SECONDS
from ragq.operations.passwords import Password, StoredPassword
from ragq.operations.searching import SearchedPage
from ragq.shapes import Input, Names, is_none, timestamp
from ragq.store import people
from ragq.store.database import db
from ragq.store.people import Person
from ragq.store.tables import Allowed

MAX_PEOPLE_LISTED = 50_000
_USERNAME = re.compile(r"\w[\w.@+'-]{0,99}")


def _as_username(text: str) -> str:
    username = unicodedata.normalize("NFKC", text).strip()
    if not _USERNAME.fullmatch(username):
        raise ValueError(message("username_unusable"))
    return username


Username = Annotated[str, AfterValidator(_as_username)]
Label = Annotated[
    str, StringConstraints(max_length=200), AfterValidator(lambda text: " ".join(text.split()))
]


class NewPerson(Input):
    username: Username
    name: Label = ""
    department: Label = ""
    role: RoleName = "reader"
    collections: Names | None = None
    """Left out, they are those of whoever adds the person."""
    password: Password | None = None
    """Left out, a single-use one is made."""


class PersonChange(Input):
    """New values for the fields that are given."""

    name: Label | None = None
    department: Label | None = None
    role: RoleName | None = None
    collections: Names | None = None
    all_collections: bool = False
    password: Password | None = None
    disabled: bool | None = None


class PersonView(BaseModel):
    username: str
    name: str
    department: str
    role: str
    collections: list[str] | None
    """Null stands for all."""
    disabled: bool
    has_own_password: bool
    created_at: str
    first_password: str | None = Field(None, exclude_if=is_none)
    """Shown only in the reply that makes it."""
    token: str | None = Field(None, exclude_if=is_none)
    """A login as the first admin, for the caller who has locked the service by adding them."""


class PeopleQuery(SearchedPage):
    """`q` is looked for in a person's name, username and department."""

    department: str | None = None
    role: RoleName | None = None
    limit: int = Field(1000, ge=1, le=MAX_PEOPLE_LISTED)


class PeopleList(BaseModel):
    people: list[PersonView]
    total: int


class Department(BaseModel):
    name: str
    people: int


class People:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys

    def add(self, caller: Caller, new: NewPerson) -> PersonView:
        collections = caller.collections if new.collections is None else new.collections
        _require_may_grant(caller, new.role, collections)
        password = passwords.prepare(new.password)
        with db.atomic():
            locks_the_service = not self._keys.is_locked()
            if locks_the_service and (new.role != "admin" or collections is not None):
                raise Conflict(message("first_person_must_be_admin"))
            if people.find(new.username):
                raise Conflict(message("username_taken", username=new.username))
            person = people.add(
                new.username,
                name=new.name or new.username,
                department=known_spelling(new.department),
                role=new.role,
                collections=_as_stored(collections),
                password_hash=password.hash,
                has_own_password=password.first_password is None,
            )
            view = _view(person, password)
            if locks_the_service:
                view.token = people.start_login(person.id, LOGIN_SECONDS)
        return view

    def listing(self, caller: Caller, query: PeopleQuery) -> PeopleList:
        """List the people whose collections the caller has, by department and username."""
        found = [
            person
            for person in people.listing()
            if caller.covers_all(person.collections)
            and (query.department is None or fold(query.department) == fold(person.department))
            and query.role in (None, person.role)
            and query.matches(person.username, person.name, person.department)
        ]
        page = found[query.span]
        return PeopleList(people=[_view(person) for person in page], total=len(found))

    def get(self, caller: Caller, username: str) -> PersonView:
        return _view(_visible(caller, username))

    def departments(self) -> list[Department]:
        """Any editor may assign an exam to any department, so these are not filtered."""
        return [Department(name=name, people=count) for name, count in people.departments().items()]

    def change(self, caller: Caller, username: str, change: PersonChange) -> PersonView:
        """Change a person. A new password, or disabling them, ends their logins."""
        password = passwords.prepare(change.password) if change.password else None
        with db.atomic():
            person = _managed(caller, username)
            rights_before = (person.role, person.collections, person.disabled)
            _apply(change, person)
            _require_may_grant(caller, person.role, person.collections)
            if rights_before != (person.role, person.collections, person.disabled):
                _refuse_own_account(caller, person)
            if password:
                _set_password(person, password)
            if person.disabled:
                people.end_logins(person.id)
            person.save()
        return _view(person)

    def reset(self, caller: Caller, username: str) -> PersonView:
        """Give a person a new single-use password, and end their logins."""
        password = passwords.prepare(None)
        with db.atomic():
            person = _managed(caller, username)
            _set_password(person, password)
            person.save()
        return _view(person, password)

    def remove(self, caller: Caller, username: str) -> None:
        """Delete a person and their conversations. Their results stay."""
        with db.atomic():
            person = _managed(caller, username)
            _refuse_own_account(caller, person)
            people.remove(person)

    def recover(self, username: str) -> PersonView:
        """Make this person, new or not, an admin of everything with a new single-use password.

        This is done at the machine's own shell, so it takes no caller.
        """
        try:
            username = _as_username(username)
        except ValueError as error:
            raise BadRequest(error.args[0]) from error
        password = passwords.prepare(None)
        with db.atomic():
            person = people.find(username)
            person = person or people.add(username, name=username, department="", role="admin")
            person.role, person.collections, person.disabled = "admin", None, False
            _set_password(person, password)
            person.save()
        return _view(person, password)


def known_spelling(department: str) -> str:
    """Spell a department as it is already spelt, so that `sales` does not split `Sales` in two."""
    if not department or people.has_department(department):
        return department
    known = people.departments()
    return next((name for name in known if fold(name) == fold(department)), department)


def require_named_caller(caller: Caller) -> None:
    """Whoever sets a password can act as that person, so being on a trusted network is too little."""
    if caller.is_anonymous:
        raise Forbidden(message("people_need_login"))


def _require_may_grant(caller: Caller, role: str, collections: Allowed) -> None:
    require_named_caller(caller)
    if Role[role.upper()] > caller.role:
        raise Forbidden(message("role_not_yours_to_grant", role=role))
    if collections is None:
        caller.require_all_collections()
    else:
        caller.require_collections(list(collections))


def _visible(caller: Caller, username: str) -> Person:
    person = people.find(username)
    if person is None or not caller.covers_all(person.collections):
        raise NotFound(message("person_missing", username=username))
    return person


def _managed(caller: Caller, username: str) -> Person:
    """Give a person whom the caller may change: an editor manages readers, and an admin everyone."""
    require_named_caller(caller)
    person = _visible(caller, username)
    if person.role != "reader":
        caller.require(Role.ADMIN)
    return person


def _refuse_own_account(caller: Caller, person: Person) -> None:
    if caller.person and caller.person.id == person.id:
        raise Conflict(message("own_rights_unchangeable"))


def _apply(change: PersonChange, person: Person) -> None:
    person.name = change.name or person.name
    person.role = change.role or person.role
    if change.department is not None:
        person.department = known_spelling(change.department)
    if change.all_collections or change.collections is not None:
        person.collections = None if change.all_collections else _as_stored(change.collections)
    if change.disabled is not None:
        person.disabled = change.disabled


def _set_password(person: Person, password: StoredPassword) -> None:
    person.password_hash = password.hash
    person.has_own_password = password.first_password is None
    people.end_logins(person.id)


def _as_stored(collections: Allowed) -> list[str] | None:
    return None if collections is None else sorted(set(collections))


def _view(person: Person, password: StoredPassword | None = None) -> PersonView:
    return PersonView(
        username=person.username,
        name=person.name,
        department=person.department,
        role=person.role,
        collections=person.collections,
        disabled=person.disabled,
        has_own_password=person.has_own_password,
        created_at=timestamp(person.created_at),
        first_password=password.first_password if password else None,
    )
