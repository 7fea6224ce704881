"""The people who may sign in to the dashboard. Those who leave are switched off, not deleted."""

import unicodedata

from pydantic import BaseModel, Field
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.first_run import has_administrator
from shiritori_core.records.database import new_id, writing

MAX_NAME = 40


class Staff(BaseModel, frozen=True):
    id: str = Field(default_factory=new_id)
    name: str = Field(min_length=1, max_length=MAX_NAME)
    password_hash: str = Field(repr=False)
    admin: bool = False
    active: bool = True


class NameTaken(Refusal):
    pass


class LastAdministrator(Refusal):
    pass


def login_of(name: str) -> str:
    """The same however the name is spaced, and in either width or case."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def save_staff(db: Database, staff: Staff) -> Staff:
    """Adds the account, or updates the one with the same `id`."""
    with writing(db):
        namesake = staff_by_name(db, staff.name)
        if namesake and namesake.id != staff.id:
            raise NameTaken(f"There is already an account named {namesake.name!r}.")
        had_administrator = has_administrator(db)
        db.table("staff").upsert(staff.model_dump() | {"login": login_of(staff.name)}, pk="id")
        if had_administrator and not has_administrator(db):
            raise LastAdministrator("One administrator must remain.")
    return staff


def get_staff(db: Database, staff_id: str) -> Staff | None:
    return next(iter(_where(db, "id = ?", staff_id)), None)


def staff_by_name(db: Database, name: str) -> Staff | None:
    return next(iter(_where(db, "login = ?", login_of(name))), None)


def list_staff(db: Database) -> list[Staff]:
    return _where(db, "true order by active desc, admin desc, login")


def _where(db: Database, condition: str, *values: str) -> list[Staff]:
    rows = db.query(f"select * from staff where {condition}", values)
    return [Staff.model_validate(row) for row in rows]
