"""Writes one session's turns and context together, and nothing of a player who refused."""

from collections.abc import Sequence
from datetime import datetime

from sqlite_utils import Database

from shiritori_core.records import sessions
from shiritori_core.records.contexts import StaleWriter, save_context
from shiritori_core.records.database import writing
from shiritori_core.records.residents import remember_level
from shiritori_device.dialogue.events import Amend, Effect, Record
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

    async def commit(self, state: State, effects: Sequence[Effect]) -> None:
        if any(player.recorded for player in state.players):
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
                version = self._save_state(db, steps[-1][0])
                for state, effects in steps:
                    for effect in effects:
                        self._save_effect(db, state, effect)
        except StaleWriter:
            self._stale = True
            return
        self._version = version
        del self._steps[: len(steps)]

    def _save_state(self, db: Database, state: State) -> int:
        if self._version == 0:
            sessions.start_session(
                db,
                session_id=self.session_id,
                resident_ids=[p.resident_id if p.recorded else None for p in state.players],
                kind=state.kind,
                mode=state.mode,
                rules=state.rules,
                started=self._started,
                origin=self._origin,
            )
        # The context holds every player's name and words.
        resumable = state.ending is None and all(player.recorded for player in state.players)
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
        for player in state.players if state.kind != "together" else ():
            if player.resident_id and player.recorded and player.adapts:
                remember_level(db, player.resident_id, player.level)
        return version

    def _save_effect(self, db: Database, state: State, effect: Effect) -> None:
        match effect:
            case Record(turn) if turn.position is None or state.players[turn.position].recorded:
                sessions.add_turns(db, self.session_id, [turn])
            case Amend(seq, kind, position):
                if turn_id := sessions.turn_id(db, self.session_id, seq):
                    sessions.correct_turn(db, turn_id, kind, position=position)
