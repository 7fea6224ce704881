"""Commits a table's records. A repeat changes nothing, and a bad one holds up no other."""

import math
import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any, cast
from zoneinfo import ZoneInfo

from pydantic import ValidationError
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.protocol.messages import CLOCK_TOLERANCE, Batch, Row
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.database import timestamp
from shiritori_core.records.groups import save_group
from shiritori_core.records.sessions import LINKED, seats
from shiritori_core.records.themes import MOST_THEMES, add_words
from shiritori_core.words.themes import Word
from shiritori_dashboard.hub import rows
from shiritori_dashboard.hub.arrivals import admit, known_as
from shiritori_dashboard.hub.state import has_obeyed

BAD_RECORD = (ValueError, TypeError, KeyError, OverflowError, Refusal, sqlite3.IntegrityError)
SMALLEST_STEP, STEPS_IN_A_GAP = 1e-9, 1024


class Intake:
    """For one batch, within a transaction. `table` is its row of `hub_tables`, which is updated.

    `own_ids` are all that the table has had, as it gets a new one each time that it joins.
    """

    def __init__(
        self, db: Database, table: Row, own_ids: set[str], clock_error: timedelta, zone: ZoneInfo
    ) -> None:
        self._own_ids = own_ids
        self._db, self._table, self._clock_error, self._zone = db, table, clock_error, zone
        self.touched: set[str] = set()  # sessions
        self.declined: list[tuple[str, str]] = []
        self._takers: dict[str, tuple[type[rows.Keyed], Callable[[Any], object]]] = {
            "session": (rows.Session, self._session),
            "progress": (rows.Progress, self._progress),
            "seats": (rows.Seats, self._later_seats),
            "turn": (rows.Turn, self._turn),
            "withdrawn": (rows.Keyed, self._withdrawn),
            "correction": (rows.Correction, self._correction),
            "alert": (rows.Alert, self._alert),
            "answer": (rows.Alert, self._answer),
            "level": (rows.Level, self._level),
            "theme": (rows.Theme, self._theme),
            "group": (rows.Group, self._group),
        }

    def take(self, batch: Batch, *, is_returning: bool) -> bool:
        """False if the table must first hear of a restore, a refusal or an erasure.

        `is_returning` says that the table has had a hub's roster, so it lacks their details.
        """
        db, table = self._db, self._table
        if batch.after != table["received"] or not has_obeyed(db, batch.obeyed):
            return False
        brought = self._valid(batch.residents)
        admit(db, table["id"], brought, previewed=table["previewed"], is_returning=is_returning)
        if not has_obeyed(db, batch.obeyed):  # One of them has proved to be a refuser.
            return False
        for record in batch.records:
            try:
                kind, row = record
                model, take = self._takers[kind]
                with db.atomic():
                    take(model.model_validate(row))
            except BAD_RECORD:
                self._decline(record)
        table["received"] = batch.upto
        return True

    def _valid(self, residents: list[Any]) -> list[rows.Brought]:
        valid = []
        for each in residents:
            try:
                brought = rows.Brought.model_validate(each)
                rows.Keyed(id=brought.resident.id)
                valid.append(brought)
            except ValidationError:
                self._decline(["resident", isinstance(each, dict) and each.get("resident")])
        return valid

    def _decline(self, record: Any) -> None:
        self._table["dropped"] += 1
        match record:
            case [str(kind), {"id": str(key)}]:
                self.declined.append((kind, key))

    def _session(self, session: rows.Session) -> None:
        if self._has("sessions", session.id):
            return
        started = self._redated(session.started_at)
        is_redated = started != session.started_at
        day = started.astimezone(self._zone).date() if is_redated else session.day
        seq = self._place(timestamp(started))
        self._insert(
            "sessions",
            session.model_dump(exclude={"seats"})
            | {"seq": seq, "device_id": self._table["id"], "origin": LINKED}
            | {"started_at": timestamp(started), "day": day.isoformat()},
        )
        for seat in session.seats:
            self._seat(session.id, seat)
        self._table["caught_up_to"] = seq
        self.touched.add(session.id)

    def _later_seats(self, session: rows.Seats) -> None:
        if self._may_add_to(session.id):
            taken = dict(seats(self._db, session.id))
            for seat in session.seats:
                if seat.position not in taken:
                    self._seat(session.id, seat)

    def _seat(self, session_id: str, seat: rows.Seat) -> None:
        place = {"session_id": session_id, "position": seat.position}
        self._insert("participants", place | {"resident_id": known_as(self._db, seat.resident_id)})
        impression = seat.model_dump(exclude={"position", "resident_id"})
        if any(impression.values()):
            self._insert("impressions", place | impression)

    def _place(self, started_at: str) -> float:
        """In the home's order: after this table's earlier sessions, and all that the hub had when
        it last had nothing waiting. Only among those that may have overlapped does a clock count.
        """
        earliest_seq = self._table["caught_up_to"]
        query = """select seq from sessions where seq > ? and started_at > ? and started_at <= ?
            order by seq limit 1"""
        following = self._value(query, earliest_seq, started_at, timestamp())
        before = self._value("select max(seq) from sessions where seq < ?", following or math.inf)
        after = float(max(earliest_seq, before or 0))
        if following is None:
            return int(after) + 1
        return after + max(float(following - after) / STEPS_IN_A_GAP, SMALLEST_STEP)

    def _progress(self, progress: rows.Progress) -> None:
        if self._may_add_to(progress.id):
            self._db.execute(
                """update sessions set theme_id = :theme_id, theme_name = :theme_name,
                    seconds = :seconds, ending = coalesce(:ending, ending)
                where id = :id and seconds <= :seconds""",
                progress.model_dump(),
            )

    def _turn(self, turn: rows.Turn) -> None:
        if not self._has("turns", turn.id) and self._may_add_to(turn.session_id):
            self._insert("turns", turn.model_dump())

    def _withdrawn(self, turn: rows.Keyed) -> None:
        if self._may_add_to(session_id := self._session_of(turn.id)):
            self._db.execute("delete from turns where id = ?", [turn.id])
            self._db.execute("delete from tallies where session_id = ?", [session_id])

    def _correction(self, correction: rows.Correction) -> None:
        session_id = self._session_of(correction.turn_id)
        if not self._has("corrections", correction.id) and self._may_add_to(session_id):
            seq = self._db.table("corrections").count_where("turn_id = ?", [correction.turn_id]) + 1
            made_at = timestamp(self._redated(correction.made_at))
            self._insert("corrections", correction.model_dump() | {"seq": seq, "made_at": made_at})

    def _alert(self, call: rows.Alert) -> None:
        """The call itself may have come ahead, without its session, its speaker or its words."""
        alert = self._answer(call)
        self._db.execute(
            """update alerts set session_id = coalesce(session_id, :session_id),
                resident_id = coalesce(resident_id, :resident_id),
                said = iif(said = '', :said, said), review = coalesce(review, :review)
            where id = :id""",
            alert.model_dump(include={"id", "session_id", "resident_id", "said", "review"}),
        )

    def _answer(self, call: rows.Alert) -> Alert:
        if self._has("alerts", call.id):
            self._require_own(self._value("select device_id from alerts where id = ?", call.id))
        links = {
            "session_id": call.session_id if self._may_add_to(call.session_id) else None,
            "resident_id": known_as(self._db, call.resident_id),
        }
        alert = call.at_table(self._table["id"], self._redated).model_copy(update=links)
        save_alert(self._db, alert)
        return alert

    def _level(self, level: rows.Level) -> None:
        """The table at which they last played knows best."""
        self._db.execute(
            """update residents set level = :level where id = :id and :table = (
                select device_id from participants join sessions on sessions.id = session_id
                where resident_id = :id and kind != 'together' order by seq desc limit 1)""",
            {"level": level.level, "id": known_as(self._db, level.id), "table": self._table["id"]},
        )

    def _theme(self, theme: rows.Theme) -> None:
        """Its words go to the hub's theme of that name, if there is one."""
        query = "select id from themes where id = ? or name = ?"
        theme_id = self._value(query, theme.id, theme.name)
        if theme_id is None:
            if self._db.table("themes").count >= MOST_THEMES:
                raise Refusal("The hub has no room for another theme.")
            self._insert("themes", theme.model_dump(exclude={"words"}))
        words = (Word(**word.model_dump()) for word in theme.words)
        add_words(self._db, theme_id or theme.id, words)

    def _group(self, group: rows.Group) -> None:
        if not self._has("groups", group.id):
            known = ((known_as(self._db, key), away_on) for key, away_on in group.members.items())
            members = {key: away_on for key, away_on in known if key}
            save_group(self._db, group.model_copy(update={"members": members}))

    def _may_add_to(self, session_id: str | None) -> bool:
        """False for a session that has been deleted here."""
        owner = self._value("select device_id from sessions where id = ?", session_id)
        if session_id and owner:
            self._require_own(owner)
            self.touched.add(session_id)
        return bool(owner)

    def _require_own(self, owner: str | None) -> None:
        if owner not in self._own_ids:
            raise ValueError("It belongs to another table.")

    def _redated(self, moment: datetime) -> datetime:
        """By the error of the table's clock, if only that puts it after the last exchange."""
        since = self._table["caught_up_at"]
        if since is None or abs(self._clock_error) <= CLOCK_TOLERANCE:
            return moment
        earliest = datetime.fromisoformat(since) - CLOCK_TOLERANCE
        latest, mended = datetime.now(UTC) + CLOCK_TOLERANCE, moment + self._clock_error
        only_mended_fits = earliest <= mended <= latest and not earliest <= moment <= latest
        return mended if only_mended_fits else moment

    def _session_of(self, turn_id: str) -> str | None:
        return cast(str | None, self._value("select session_id from turns where id = ?", turn_id))

    def _has(self, table: str, key: str) -> bool:
        return bool(self._value(f"select 1 from {table} where id = ?", key))

    def _value(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row[0] if row else None

    def _insert(self, table: str, row: Row) -> None:
        """sqlite-utils would read the table's schema for each row."""
        marks = ", ".join("?" * len(row))
        query = f"insert into {table} ({', '.join(row)}) values ({marks})"
        self._db.execute(query, [*row.values()])
