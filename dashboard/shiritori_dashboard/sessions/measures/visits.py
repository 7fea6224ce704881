"""A visit is one person's part in one session. Whoever has refused to be recorded has none."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any, NamedTuple

from sqlite_utils import Database

from shiritori_core.records.sessions import Kind
from shiritori_dashboard.sessions.history import SESSION_COLUMNS, Impression, Mood, Session
from shiritori_dashboard.sessions.measures.cache import fill_cache
from shiritori_dashboard.sessions.measures.tally import RULES, Exercise, Tally, tally
from shiritori_dashboard.sessions.turns import reviewed_turns

BATCH = 50  # usually all that a trend needs, and a short wait for the table's next write

NOT_REFUSED = """not exists (
    select 1 from residents where residents.id = resident_id and consent = 'refused')"""
_SOMEBODY_REFUSED = """kind != 'solo' and exists (
    select 1 from participants seat join residents on residents.id = seat.resident_id
    where seat.session_id = sessions.id and consent = 'refused')"""
_COMINGS = """case when lesson then (select json_group_array(json_array(kind, elapsed)) from (
    select kind, elapsed from turns where turns.session_id = sessions.id
    and turns.position = participants.position and kind in ('arrive', 'leave') order by seq))
    end"""
_UNTALLIED = Tally(played=False)

Seat = tuple[str, int]  # a session's ID and a position in it


class Visit(NamedTuple):
    session: Session
    position: int
    resident_id: str | None
    tally: Tally
    in_group: Impression = Impression()
    comings: tuple[tuple[str, float], ...] = ()  # each `arrive` and `leave`, and its second

    @property
    def left_early(self) -> bool:
        return bool(self.comings) and self.comings[-1][0] == "leave"

    @property
    def seconds(self) -> float:
        """Without those for which they were away."""
        marks = sum(second if kind == "leave" else -second for kind, second in self.comings)
        return max(0, marks + (0 if self.left_early else self.session.seconds))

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
        return [each.activity for each in self.tally.exercises]

    @property
    def pastimes(self) -> list[str]:
        """What they are said to have joined in. A lesson is one, whatever its parts."""
        return ["course"] if self.session.lesson and self.tally.played else self.activities

    def exercise(self, activity: str) -> Exercise | None:
        """With staff's count of 言葉集め in place of the table's."""
        found = next((each for each in self.tally.exercises if each.activity == activity), None)
        count = self.session.gathered
        if found is None or activity != "gathering" or count is None:
            return found
        more = count - (found.first_minute or 0) if self.session.kind == "solo" else 0
        outcomes = found.outcomes + Counter({"unaided": more})
        return found._replace(first_minute=count, words=found.words + more, outcomes=outcomes)

    @property
    def exercises(self) -> list[Exercise]:
        return list(filter(None, map(self.exercise, self.activities)))

    def theme_of(self, activity: str) -> str:
        """言葉集め has its own. In おまかせ, the session's is shiritori's."""
        if activity == "course":
            return self.session.lesson_title
        if activity == "gathering" and (gathering := self.exercise(activity)):
            return gathering.theme_name
        return self.session.theme if activity in ("shiritori", self.session.activity) else ""

    @property
    def themes(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.theme_of, self.pastimes))))

    @property
    def own_minute(self) -> Exercise | None:
        """言葉集め, where its counted minute was spoken, and this player's alone."""
        gathering = self.exercise("gathering") if self.session.kind == "solo" else None
        return gathering if gathering and gathering.first_minute is not None else None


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
        f"""select participants.rowid, participants.position, resident_id,
            {_SOMEBODY_REFUSED}, {_COMINGS},
            impressions.mood, coalesce(impressions.note, ''), interest, communication, enjoyment,
            {", ".join(Tally._fields)}, {SESSION_COLUMNS}
        from participants join sessions on id = participants.session_id
            left join impressions using (session_id, position)
            left join tallies on tallies.session_id = id
                and tallies.position = participants.position and tallies.rules = {RULES}
        where participants.rowid in ({",".join("?" * len(keys))})""",
        keys,
    )
    found = {row[0]: _visit(*row[1:]) for row in rows}
    untallied = [(v.session.id, v.position) for v in found.values() if v.tally is _UNTALLIED]
    fresh = _tally_afresh(db, untallied) if untallied else {}
    return [
        visit._replace(tally=fresh.get((visit.session.id, visit.position), visit.tally))
        for visit in filter(None, map(found.get, keys))
    ]


def _visit(
    position: int, resident_id: str | None, withheld: bool, comings: str | None, *row: Any
) -> Visit:
    impression, row = Impression(*row[: len(Impression._fields)]), row[len(Impression._fields) :]
    split = len(Tally._fields)
    session = Session.from_row(row[split:])
    if withheld:  # The note on the whole group may speak of whoever refused.
        session = session._replace(note="")
    marks = tuple(map(tuple, json.loads(comings))) if comings else ()
    return Visit(session, position, resident_id, _kept(row[:split]), impression, marks)


def _kept(row: tuple[Any, ...]) -> Tally:
    *figures, times, exercises, spoken, misheard = row
    if exercises is None:
        return _UNTALLIED
    exercises = tuple(
        Exercise(activity, Counter(outcomes), Counter(slips), *rest)
        for activity, outcomes, slips, *rest in json.loads(exercises)
    )
    return Tally._make((*figures, tuple(json.loads(times)), exercises, spoken, misheard))


def _tally_afresh(db: Database, seats: list[Seat]) -> dict[Seat, Tally]:
    return fill_cache(
        db,
        lambda: {seat: tally(reviewed_turns(db, seat[0]), seat[1]) for seat in seats},
        lambda tallies: keep_tallies(db, tallies.items()),
    )


def keep_tallies(db: Database, tallies: Iterable[tuple[Seat, Tally]]) -> None:
    db.conn.executemany(
        f"""replace into tallies (session_id, position, rules, {", ".join(Tally._fields)})
        values (?, ?, {RULES}{", ?" * len(Tally._fields)})""",
        (
            (*seat, *(json.dumps(each) if isinstance(each, tuple) else each for each in figures))
            for seat, figures in tallies
        ),
    )
