"""Makes the host of a new or a saved session, with its words, recorder and advisers."""

import asyncio
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime

from sqlite_utils import Database

from shiritori_core.advisers import Advisers
from shiritori_core.records.contexts import Context
from shiritori_core.records.sessions import Origin
from shiritori_core.settings import Settings, load_settings
from shiritori_device.dialogue.activity import World
from shiritori_device.dialogue.state import State
from shiritori_device.table.consulting import Consultant, residents_names
from shiritori_device.table.host import Host, Surroundings
from shiritori_device.table.recorder import Recorder
from shiritori_device.table.saved_game import load_state
from shiritori_device.table.setup import load_world, trusted_date
from shiritori_device.table.store import Store


class Hosts:
    def __init__(
        self, settings: Settings, store: Store, origin: Origin, around: Surroundings
    ) -> None:
        self._settings, self._store, self._origin, self._around = settings, store, origin, around

    async def saved(self, context: Context) -> Host:
        state = load_state(context.state)

        def as_of(db: Database | None, world: World, today: date | None) -> State:
            return replace(state, today=today)

        return await self.new(as_of, context.session_id, context.version)

    async def new(self, state_in: Callable[..., State], id_: str, version: int = 0) -> Host:
        # The administrator may have changed the LLM's settings since the last session.
        settings = load_settings()
        advisers = await asyncio.to_thread(Advisers.from_settings, settings)
        if advisers and self._origin == "table":
            advisers.wake()

        def gather(db: Database | None) -> tuple[State, World, Consultant | None]:
            world = load_world(db, advised=bool(advisers and db))
            state, consultant = state_in(db, world=world, today=trusted_date(settings, db)), None
            if advisers and db:
                names = residents_names(db, (player.resident_id for player in state.players))
                consultant = Consultant(advisers, self._store, names, settings.llm_deadline)
            return state, world, consultant

        try:
            state, world, consultant = await self._store.read(gather)
        except sqlite3.Error:
            state, world, consultant = await asyncio.to_thread(gather, None)
        now = datetime.now(self._settings.time_zone)
        recorder = Recorder(self._store, id_, self._origin, now, version)
        return Host(state, world, recorder, consultant, self._around)
