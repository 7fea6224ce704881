"""The groups that follow the course.

Being a member is a setting and no record of play, so someone who refuses to be recorded stays one.
"""

from datetime import date

from pydantic import BaseModel, Field
from sqlite_utils import Database

from shiritori_core.course.lessons import LESSONS
from shiritori_core.records.database import new_id, writing

FEWEST_MEMBERS = 2
LONGEST_NAME = 20


class Group(BaseModel, frozen=True):
    id: str = Field(default_factory=new_id)
    name: str = Field(min_length=1, max_length=2 * LONGEST_NAME)
    # The next one. A trigger moves it on when a lesson runs to its end.
    lesson: int = Field(default=1, ge=1, le=LESSONS)
    # Residents' IDs in the order of their turns, each with a day on which they are away.
    members: dict[str, date | None] = {}

    def away(self, day: date) -> list[str]:
        return [member for member, away_on in self.members.items() if away_on == day]


def list_groups(db: Database) -> list[Group]:
    rows = db.execute("select id from groups order by name, id").fetchall()
    return [group for (group_id,) in rows if (group := get_group(db, group_id))]


def get_group(db: Database, group_id: str) -> Group | None:
    """Without those who have left the home."""
    row = db.execute("select name, lesson from groups where id = ?", [group_id]).fetchone()
    members = db.execute(
        """select id, away_on from group_members join residents on id = resident_id
        where group_id = ? and not archived order by unit, kana = '', kana, name""",
        [group_id],
    ).fetchall()
    if row is None:
        return None
    name = row[0][: 2 * LONGEST_NAME]  # Striking a resident's name from it may have lengthened it.
    return Group(id=group_id, name=name, lesson=row[1], members=dict(members))


def save_group(db: Database, group: Group) -> Group:
    """A member whom these records don't hold is passed over."""
    row = group.model_dump(mode="json")
    with writing(db):
        delete_group(db, group.id)
        db.table("groups").insert(group.model_dump(exclude={"members"}))
        db.conn.executemany(
            "insert into group_members select ?, id, ? from residents where id = ?",
            ((group.id, away_on, member) for member, away_on in row["members"].items()),
        )
    return group


def delete_group(db: Database, group_id: str) -> None:
    """Its lessons stay in each member's record."""
    with writing(db):
        db.table("groups").delete_where("id = ?", [group_id])
