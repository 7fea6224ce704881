"""A visit is one person's part in one session. Whoever has refused to be recorded has none."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter
from sqlite_utils import Database

from shiritori_core.records.alerts import Alert
from shiritori_core.records.database import writing
from shiritori_core.records.sessions import Kind
from shiritori_core.words.rules import Mode
from shiritori_dashboard.sessions.history import Impression, Mood, Session
from shiritori_dashboard.sessions.measures.tally import RULES, Exercise, Tally, tally
from shiritori_dashboard.sessions.turns import reviewed_turns

BATCH = 50  # usually all that a trend needs, and a short wait for the table's next write
NOT_REFUSED = """not exists (
    select 1 from residents where residents.id = resident_id and consent = 'refused')"""

Kept = TypeVar("Kept")
Seat = tuple[str, int]  # a session's ID and a position in it


class Track(NamedTuple):
    """A way of playing. Sessions compare only within one."""

    kind: Kind
    mode: Mode


class Visit(NamedTuple):
    session: Session
    position: int
    resident_id: str | None
    tally: Tally
    in_group: Impression = Impression()
    comings: tuple[tuple[str, float], ...] = ()  # each `arrive` and `leave`, and its second
    name: str | None = None  # None for a guest

    def owns(self, alert: Alert) -> bool:
        """One of their session's. In a group, it is nobody's until it is assigned."""
        is_assigned = alert.resident_id is not None and alert.resident_id == self.resident_id
        return alert.review != "mistaken" and (self.session.kind == "solo" or is_assigned)

    @property
    def track(self) -> Track:
        return Track(self.session.kind, self.session.mode)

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


def total(some_visits: Iterable[Visit], *activities: str) -> Exercise:
    """Of every activity, unless some are named. Each turn weighs the same."""
    everything = (each for visit in some_visits for each in visit.exercises)
    parts = [each for each in everything if each.activity in activities or not activities]
    return Exercise(
        "",
        outcomes=sum((each.outcomes for each in parts), Counter()),
        slips=sum((each.slips for each in parts), Counter()),
        helped=sum(each.helped for each in parts),
        repeats=sum(each.repeats for each in parts),
        asked=sum(each.asked for each in parts),
        replied=sum(each.replied for each in parts),
    )


class Selection(NamedTuple):
    """Which visits. Both days are included."""

    resident_id: str | None = None
    guests: bool = False
    first_day: date | None = None
    last_day: date | None = None
    kind: Kind | None = None

    def where(self) -> tuple[str, dict[str, str]]:
        """A condition on `participants` joined to `sessions`, and its parameters."""
        conditions = {
            "resident_id": "resident_id = :resident_id",
            "guests": "resident_id is null",
            "first_day": "day >= :first_day",
            "last_day": "day <= :last_day",
            "kind": "kind = :kind",
        }
        chosen = {name: str(value) for name, value in self._asdict().items() if value}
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


def played(db: Database, selection: Selection) -> Iterator[Visit]:
    return (visit for visit in visits(db, selection) if visit.tally.played)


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


# The note on a whole group may speak of one of them who has refused.
_NOTE = """iif(kind != 'solo' and exists (
    select 1 from participants seat join residents on residents.id = seat.resident_id
    where seat.session_id = sessions.id and consent = 'refused'), '', sessions.note)"""
_SESSION = ", ".join(_NOTE if name == "note" else f"sessions.{name}" for name in Session._fields)
_TALLY = ", ".join(f"json({name})" for name in Tally._fields)
# Each row is a `Visit` as JSON, and whether its tally is still to be worked out.
_VISITS = f"""select participants.rowid, tallies.rules is null, json_array(
        json_array({_SESSION}), participants.position, resident_id,
        json(iif(tallies.rules is null, '[false]', json_array({_TALLY}))),
        json_array(impressions.mood, coalesce(impressions.note, ''),
            interest, communication, enjoyment),
        json(iif(lesson is null, '[]', (select json_group_array(json_array(kind, elapsed)) from (
            select kind, elapsed from turns where turns.session_id = sessions.id
            and turns.position = participants.position and kind in ('arrive', 'leave')
            order by seq)))),
        (select name from residents where residents.id = resident_id))
    from participants join sessions on id = participants.session_id
        left join impressions using (session_id, position)
        left join tallies on tallies.session_id = id
            and tallies.position = participants.position and tallies.rules = {RULES}
    where participants.rowid in (select value from json_each(?))"""
_parse_visit = TypeAdapter(Visit).validate_json


def _read(db: Database, keys: list[int]) -> list[Visit]:
    rows = db.execute(_VISITS, [json.dumps(keys)]).fetchall()
    found = {key: _parse_visit(visit) for key, _, visit in rows}
    seats = {key: (found[key].session.id, found[key].position) for key, new, _ in rows if new}

    def work_out() -> dict[Seat, Tally]:
        return {seat: tally(reviewed_turns(db, seat[0]), seat[1]) for seat in seats.values()}

    tallies = fill_cache(db, work_out, keep_tallies) if seats else {}
    found |= {key: found[key]._replace(tally=tallies[seat]) for key, seat in seats.items()}
    return [found[key] for key in keys if key in found]


def keep_tallies(db: Database, tallies: Mapping[Seat, Tally]) -> None:
    db.conn.executemany(
        f"""replace into tallies (session_id, position, rules, {", ".join(Tally._fields)})
        values (?, ?, {RULES}{", ?" * len(Tally._fields)})""",
        (
            (*seat, *(json.dumps(each) if isinstance(each, tuple) else each for each in figures))
            for seat, figures in tallies.items()
        ),
    )


def fill_cache(
    db: Database, work_out: Callable[[], Kept], keep: Callable[[Database, Kept], None]
) -> Kept:
    """The only write that viewing a page makes. Under the lock, no turn slips in between the two.

    A full or busy disk mustn't stop staff reading, so then the figures just aren't kept.
    """
    patience = db.execute("pragma busy_timeout").fetchone()[0]
    db.execute("pragma busy_timeout = 0")
    try:
        with writing(db):
            keep(db, figures := work_out())
        return figures
    except (sqlite3.OperationalError, sqlite3.IntegrityError):
        return work_out()
    finally:
        db.execute(f"pragma busy_timeout = {patience}")
