"""Writes one session's turns and context together, and nothing of a player who refused."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from sqlite_utils import Database

from shiritori_core.activities import ActivityChoice
from shiritori_core.records import sessions
from shiritori_core.records.contexts import StaleWriter, forget_context, save_context
from shiritori_core.records.database import writing
from shiritori_core.records.residents import refused_ids, remember_level
from shiritori_device.dialogue.events import Amend, Effect, Record, Seat
from shiritori_device.dialogue.state import State
from shiritori_device.table.saved_game import dump_state
from shiritori_device.table.store import Store


class Recorder:
    def __init__(
        self,
        store: Store,
        session_id: str,
        origin: sessions.Origin,
        started: datetime,
        version: int = 0,
    ) -> None:
        self.session_id = session_id
        self._store = store
        self._origin = origin
        self._started = started
        self._version = version
        self._steps: list[tuple[State, Sequence[Effect]]] = []
        self._stale = False
        # The seats of those who have refused since the session began. They stay unrecorded.
        self._refused: frozenset[int] = frozenset()
        self._unsaved: dict[int, sessions.Turn] = {}  # by seq, until staff credit them to another

    def recorded_seats(self, state: State) -> set[int]:
        seats = {seat for seat, each in enumerate(state.players) if each.recorded and each.seated}
        return seats - self._refused

    def records_everyone(self, state: State) -> bool:
        return len(self.recorded_seats(state)) == sum(each.seated for each in state.players)

    async def notice_refusals(self, state: State) -> None:
        """Each write looks for itself. This is for the screen and the saved game between writes."""
        with suppress(sqlite3.Error):
            if await self._store.read(partial(self._refusals, state=state)) - self._refused:
                await self._store.write(partial(self._stop_recording, state=state))

    async def was_erased(self) -> bool:
        """Whether the game that it had saved has been deleted, as an erasure does."""

        def is_saved(db: Database) -> bool:
            return db.table("contexts").count_where("session_id = ?", [self.session_id]) > 0

        with suppress(sqlite3.Error):
            return self._version > 0 and not await self._store.read(is_saved)
        return False

    async def commit(self, state: State, effects: Sequence[Effect]) -> None:
        if self.recorded_seats(state):
            self._steps.append((state, effects))
            await self._store.write(self._save)
        if self._stale:
            raise StaleWriter

    def _save(self, db: Database) -> None:
        steps = self._steps[:]
        if not steps or self._stale:
            return
        try:
            with writing(db):
                version, latest = self._version, steps[-1][0]
                self._stop_recording(db, latest)
                if self.recorded_seats(latest):
                    version = self._save_state(db, latest)
                    for state, effects in steps:
                        for effect in effects:
                            self._save_effect(db, state, effect)
        except StaleWriter:
            self._stale = True
            return
        self._version = version
        del self._steps[: len(steps)]

    def _refusals(self, db: Database, state: State) -> frozenset[int]:
        """Staff may have moved a seat to who really sits there, so both count."""
        seats = [(seat, player.resident_id) for seat, player in enumerate(state.players)]
        refusers = refused_ids(db)
        return frozenset(
            seat for seat, who in (*seats, *sessions.seats(db, self.session_id)) if who in refusers
        )

    def _stop_recording(self, db: Database, state: State) -> None:
        """For whoever has refused. The saved game holds their name and words, so it goes."""
        self._refused |= self._refusals(db, state)
        if self._refused:
            forget_context(db, self.session_id, interrupted=not self.recorded_seats(state))

    def _save_state(self, db: Database, state: State) -> int:
        seated = {seat: state.players[seat] for seat in sorted(self.recorded_seats(state))}
        if self._version == 0:
            sessions.start_session(
                db,
                session_id=self.session_id,
                resident_ids={seat: player.resident_id for seat, player in seated.items()},
                kind=state.kind,
                mode=state.mode,
                rules=state.rules,
                started=self._started,
                origin=self._origin,
                activity=_chosen(state),
                lesson=state.lesson,
                group_id=state.group_id,
            )
        # The context holds every player's name and words.
        all_agree = all(each.recorded for each in state.players) and not self._refused
        resumable = state.ending is None and all_agree
        context = dump_state(state) if resumable else None
        version = save_context(db, self.session_id, context, version=self._version)
        sessions.update_session(
            db,
            self.session_id,
            theme_id=state.theme_id,
            theme_name=state.theme_name,
            seconds=round(state.elapsed, 1),
            ending=state.ending,
        )
        # Their level in any other activity is that of its last turn.
        is_own_level = state.kind != "together" and state.activity == "shiritori"
        for player in seated.values() if is_own_level else ():
            if player.resident_id and player.adapts:
                remember_level(db, player.resident_id, player.level)
        return version

    def _save_effect(self, db: Database, state: State, effect: Effect) -> None:
        match effect:
            case Record(turn) if self._may_keep(state, turn):
                sessions.add_turns(db, self.session_id, [turn])
            case Record(turn):
                self._unsaved[turn.seq] = turn
            case Seat(position) if position in self.recorded_seats(state):
                who = state.players[position].resident_id
                sessions.add_seat(db, self.session_id, position, who)
            case Amend(seq, "speaker", position) if position not in self.recorded_seats(state):
                sessions.delete_turn(db, self.session_id, seq)
            case Amend(seq, kind, position):
                turn_id = sessions.turn_id(db, self.session_id, seq)
                if not turn_id and kind == "speaker" and seq in self._unsaved:
                    sessions.add_turns(db, self.session_id, [self._unsaved[seq]])
                    turn_id = sessions.turn_id(db, self.session_id, seq)
                if turn_id:
                    sessions.correct_turn(db, turn_id, kind, position=position)

    def _may_keep(self, state: State, turn: sessions.Turn) -> bool:
        if turn.position is not None:
            return turn.position in self.recorded_seats(state)
        # In みんなで, anyone may have said it.
        return turn.speaker == "device" or self.records_everyone(state)


def _chosen(state: State) -> ActivityChoice:
    if state.lesson:
        return "course"
    return "programme" if state.programme else state.activity
