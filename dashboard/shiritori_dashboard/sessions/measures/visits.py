"""A visit is one person's part in one session. Whoever has refused to be recorded has none."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any, NamedTuple

from sqlite_utils import Database

from shiritori_core.records.sessions import Kind
from shiritori_dashboard.sessions.history import (
    SESSION_COLUMNS,
    Impression,
    Mood,
    Session,
    reviewed_turns,
)
from shiritori_dashboard.sessions.measures.cache import fill_cache
from shiritori_dashboard.sessions.measures.tally import Exercise, Tally, tally

BATCH = 50  # usually all that a trend needs, and a short wait for the table's next write

NOT_REFUSED = """not exists (
    select 1 from residents where residents.id = resident_id and consent = 'refused')"""

Seat = tuple[str, int]  # a session's ID and a position in it


class Visit(NamedTuple):
    session: Session
    position: int
    resident_id: str | None
    tally: Tally
    in_group: Impression = Impression()

    @property
    def mood(self) -> Mood | None:
        """Their own or, where staff gave them none, the whole group's."""
        return self.in_group.mood or self.session.mood

    @property
    def note(self) -> str:
        """Never the whole group's, which may speak of the others."""
        return self.session.note if self.session.kind == "solo" else self.in_group.note

    @property
    def activities(self) -> list[str]:
        """Those that began, in order."""
        chained = self.tally.played and not self.tally.without_shiritori
        return [each.activity for each in self.tally.exercises] + ["shiritori"] * chained

    def exercise(self, activity: str) -> Exercise | None:
        """With staff's count of 言葉集め in place of the table's."""
        found = next((each for each in self.tally.exercises if each.activity == activity), None)
        count = self.session.gathered
        if found is None or activity != "gathering" or count is None:
            return found
        more = count - found.first_minute if self.session.kind == "solo" else 0
        return found._replace(
            first_minute=count, words=found.words + more, unaided=found.unaided + more
        )

    def theme_of(self, activity: str) -> str:
        """言葉集め has its own. In おまかせ, the session's is shiritori's."""
        if activity == "gathering" and (gathering := self.exercise(activity)):
            return gathering.theme_name
        return self.session.theme if activity in ("shiritori", self.session.activity) else ""

    @property
    def themes(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.theme_of, self.activities))))

    @property
    def own_minute(self) -> Exercise | None:
        """言葉集め, where its counted minute was this player's alone."""
        return self.exercise("gathering") if self.session.kind == "solo" else None


@dataclass(frozen=True)
class Selection:
    """Which visits. Both days are included."""

    resident_id: str | None = None
    guests: bool = False
    first_day: date | None = None
    last_day: date | None = None
    kind: Kind | None = field(default=None, kw_only=True)

    def where(self) -> tuple[str, dict[str, str]]:
        """A condition on `participants` joined to `sessions`, and its parameters."""
        conditions = {
            "resident_id": "resident_id = :resident_id",
            "guests": "resident_id is null",
            "first_day": "day >= :first_day",
            "last_day": "day <= :last_day",
            "kind": "kind = :kind",
        }
        chosen = {name: str(value) for name, value in asdict(self).items() if value}
        return " and ".join([*(conditions[name] for name in chosen), NOT_REFUSED]), chosen


def visits(db: Database, selection: Selection, *, oldest_first: bool = False) -> Iterator[Visit]:
    """Newest first. They are read as they are asked for, so stopping early is cheap."""
    condition, parameters = selection.where()
    # Left to itself, SQLite reads the whole of each of a resident's sessions to order them.
    index = "indexed by sessions_in_order" if selection.resident_id else ""
    rows = db.execute(
        f"""select participants.rowid
        from participants join sessions {index} on id = session_id
        where {condition} order by seq {"" if oldest_first else "desc"}, position""",
        parameters,
    )
    keys = [key for (key,) in rows]
    for start in range(0, len(keys), BATCH):
        yield from _read(db, keys[start : start + BATCH])


def session_ids(db: Database, selection: Selection, skip: int, count: int) -> list[str]:
    """Newest first."""
    condition, parameters = selection.where()
    rows = db.execute(
        f"""select id from sessions
        where exists (select 1 from participants where session_id = id and {condition})
        order by seq desc limit :count offset :skip""",
        {**parameters, "skip": skip, "count": count},
    )
    return [session_id for (session_id,) in rows]


def session_visits(db: Database, session_id: str) -> list[Visit]:
    query = (
        f"select rowid from participants where session_id = ? and {NOT_REFUSED} order by position"
    )
    return _read(db, [key for (key,) in db.execute(query, [session_id])])


def _read(db: Database, keys: list[int]) -> list[Visit]:
    rows = db.execute(
        f"""select participants.rowid, position, resident_id,
            {", ".join(Tally._fields)}, {SESSION_COLUMNS},
            impressions.mood, coalesce(impressions.note, '')
        from participants join sessions on id = participants.session_id
            left join tallies using (session_id, position)
            left join impressions using (session_id, position)
        where participants.rowid in ({",".join("?" * len(keys))})""",
        keys,
    )
    found = {row[0]: _visit(row[1:]) for row in rows}
    untallied = [(v.session.id, v.position) for v in found.values() if v.tally.spoken is None]
    fresh = _tally_afresh(db, untallied) if untallied else {}
    return [
        visit._replace(tally=fresh[seat])
        if (seat := (visit.session.id, visit.position)) in fresh
        else visit
        for visit in filter(None, map(found.get, keys))
    ]


def _visit(row: tuple[Any, ...]) -> Visit:
    split = 2 + len(Tally._fields)
    *figures, exercises, times, spoken, misheard = row[2:split]
    exercises = tuple(map(Exercise._make, json.loads(exercises or "[]")))
    kept = Tally._make((*figures, exercises, tuple(json.loads(times or "[]")), spoken, misheard))
    session, impression = Session.from_row(row[split:-2]), Impression(*row[-2:])
    return Visit(session, row[0], row[1], kept, impression)


def _tally_afresh(db: Database, seats: list[Seat]) -> dict[Seat, Tally]:
    return fill_cache(
        db,
        lambda: {seat: tally(reviewed_turns(db, seat[0]), seat[1]) for seat in seats},
        lambda tallies: keep_tallies(db, tallies.items()),
    )


def keep_tallies(db: Database, tallies: Iterable[tuple[Seat, Tally]]) -> None:
    db.conn.executemany(
        f"replace into tallies values (?, ?{', ?' * len(Tally._fields)})",
        (
            (*seat, *(json.dumps(each) if isinstance(each, tuple) else each for each in figures))
            for seat, figures in tallies
        ),
    )
