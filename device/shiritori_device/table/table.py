"""The table itself: at most one session at a time, and the alerts that outlast it."""

import asyncio
import secrets
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Self

from sqlite_utils import Database

from shiritori_core.advisers import Advisers
from shiritori_core.calls import ledger
from shiritori_core.errors import Refusal, log_fault
from shiritori_core.protocol.live import (
    Action,
    ContactReply,
    ContactRequest,
    HubStatus,
    StartRequest,
    TableStatus,
    Trouble,
    VoiceActivity,
)
from shiritori_core.protocol.messages import Beacon
from shiritori_core.records.contexts import Context, close_abandoned, unfinished
from shiritori_core.records.database import new_id
from shiritori_core.records.sessions import Origin
from shiritori_core.settings import Settings, load_settings
from shiritori_device.dialogue import view
from shiritori_device.dialogue.activity import World
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import STOPPED, Phase, State
from shiritori_device.language.utterance import Intent, means_in_turn
from shiritori_device.sync.link import follow_hub
from shiritori_device.table.actions import post_action
from shiritori_device.table.alerts import Alerts, chime_volume
from shiritori_device.table.consulting import Consultant, residents_names
from shiritori_device.table.host import Host, Surroundings
from shiritori_device.table.recorder import Recorder
from shiritori_device.table.reply import Reply, reply_of
from shiritori_device.table.saved_game import load_state
from shiritori_device.table.setup import load_world, new_state, trusted_date
from shiritori_device.table.status import session_status
from shiritori_device.table.store import Store
from shiritori_device.voice import Voice

# After a longer gap, a voice out of nowhere would startle whoever is there now.
RESUME_WITHIN = 120.0
# How long the screen explains a game that a restart ended, unless another begins.
EXPLAIN_FOR = 30 * 60.0
UPKEEP_EVERY = 1.0
# A browser slows a background tab's timers to one a minute.
DASHBOARD_GONE_AFTER = 75.0


class Table:
    def __init__(
        self, settings: Settings, voice: Voice, origin: Origin = "table", *, timed: bool = True
    ) -> None:
        self.on_reply: list[Callable[[Reply], None]] = []
        self.hub: HubStatus | None = None  # kept up by its link, once it has joined one
        self.store = Store(settings.database)
        self._settings = settings
        self._voice = voice
        self._origin = origin
        self._alerts = Alerts(settings, self.store, self._announce)
        self._around = Surroundings(voice, self._alerts, self._announce, self._tell, timed)
        self._host: Host | None = None
        self._session: asyncio.Task[None] | None = None
        self._link: asyncio.Task[None] | None = None
        self._starting = asyncio.Lock()
        self._change = asyncio.Event()
        self._explain_until = self._elsewhere_until = self._chime_elsewhere_at = 0.0
        self._dashboard_seen = -DASHBOARD_GONE_AFTER

    async def __aenter__(self) -> Self:
        try:
            # A newer database is refused here; one that is merely busy or full is not.
            with suppress(sqlite3.Error):
                await self.store.read(lambda _: None)
                if self._origin == "table":
                    await self._alerts.refresh()
                    await self._recover()
        except BaseException:
            await self.store.close()
            raise
        if self._origin == "table":
            self._alerts.start()
            self._link = asyncio.create_task(follow_hub(self, self._settings))
        self._upkeep = asyncio.create_task(self._keep_up())
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [task for task in (self._upkeep, self._link, self._session) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._alerts.stop()
        await self.store.close()

    async def start(self, request: StartRequest, seed: int | None = None) -> None:
        async with self._starting:
            if self._host and self._host.state.phase is Phase.FINISHED and self._session:
                self._session.cancel()
                await asyncio.wait([self._session])
            if self.is_playing():
                raise Refusal("A session is already under way.")
            seed = secrets.randbits(48) if seed is None else seed
            host = await self._new_host(partial(new_state, request=request, seed=seed), new_id())
            if self._host:
                await self._host.abandon()
            await host.open()
            self._explain_until = 0.0
            self._run_session(host, Cue.START)

    async def resume_last(self, resident_id: str | None = None) -> None:
        query = partial(unfinished, origin=self._origin, resident_id=resident_id)
        context = await self.store.read(query)
        if context is None:
            raise Refusal("There is no unfinished session to resume.")
        host = await self._saved_host(context)
        await self._alerts.refresh()
        await host.open()
        self._run_session(host, Cue.RESTART)

    def act(self, action: Action) -> None:
        host = self._host
        if host is None:
            if action.kind == "call":
                self._alerts.raise_("help", None, None, source="button")
            return
        if action.kind == "resume":
            self._answer_alerts_of(host)
        if self.is_playing():
            post_action(host, action)
        elif action.kind == "resume":
            self._run_session(
                host, Cue.RESUME if host.state.phase in STOPPED else Cue.RESTART, opened=False
            )
        elif action.kind in ("stop", "finish"):
            self._host, self._session = None, asyncio.create_task(host.abandon())
            self._announce()
        elif action.kind == "call":
            self._alerts.raise_("help", host.session_id, None, source="button")

    async def type_line(self, text: str) -> Reply:
        """An empty line is a silence, and 続ける stands for staff resuming play."""
        host = self._host
        assert host is not None
        if not text.strip():
            host.post(Cue.SILENCE, via="typed")
            return await self.reply()
        said = view.understood(host.state, host.world, text)
        starts = view.expectation(host.state, host.world).starts
        if said.intent is Intent.CONTINUE and host.state.phase in STOPPED:
            self.act(Action(kind="resume"))
        else:
            host.post(utterance=said, via="typed")
        return replace(await self.reply(), means=means_in_turn(said, starts))

    async def reply(self) -> Reply:
        """To the latest event, once it has been dealt with. Raises what stopped the session."""
        host, session = self._host, self._session
        assert host is not None and session is not None
        settled = asyncio.create_task(host.settled())
        await asyncio.wait([settled, session], return_when=asyncio.FIRST_COMPLETED)
        settled.cancel()
        await self._alerts.saved()
        if session.done():
            await self.finished()
        return reply_of(host.state, host.world, host.said)

    async def finished(self) -> None:
        if self._session:
            await asyncio.wait([self._session])
            if not self._session.cancelled():
                self._session.result()

    def answer_alert(self, alert_id: str, staff: str | None) -> None:
        self._alerts.answer(alert_id, staff)
        self._note_answered()

    async def set_contact(self, request: ContactRequest) -> ContactReply:
        reply = await asyncio.to_thread(self._alerts.contact.handle, request)
        self._announce()
        return reply

    def hear_hub(self, beacon: Beacon) -> None:
        self._alerts.hear_hub(beacon)

    def left_hub(self) -> None:
        self._alerts.ledger.forget_words()

    async def join(self, invitation: str) -> None:
        """Raises `JoinRefused`."""
        from shiritori_device.sync.joining import join

        await asyncio.to_thread(join, self._settings, invitation)
        self.hub = HubStatus(state="connected")
        self._announce()

    def dashboard_seen(self) -> None:
        self._dashboard_seen = time.monotonic()

    def call_waits_elsewhere(self) -> None:
        """As its own dashboard tells it. A joined table learns it from the hub's beacon."""
        self._elsewhere_until = time.monotonic() + ledger.OFFLINE_AFTER

    def status(self) -> TableStatus:
        host = self._host
        ended: Trouble | None = "not_resumed" if time.monotonic() < self._explain_until else None
        contact: Trouble | None = "contact" if self._alerts.contact.failing else None
        now = time.monotonic()
        page_is_open = now - self._dashboard_seen < DASHBOARD_GONE_AFTER
        return TableStatus(
            activity=self.activity,
            session=host and session_status(host, dormant=not self.is_playing()),
            alerts=self._alerts.open,
            recent_alerts=self._alerts.ledger.alerts(),
            troubles=[*self._voice.troubles(), *filter(None, [self.store.trouble, ended, contact])],
            has_sound_card=self._voice.has_sound_card(),
            dashboard_listening=self.hub.listening if self.hub else page_is_open,
            hub=self.hub,
            call_elsewhere=self.hub.call_elsewhere if self.hub else now < self._elsewhere_until,
            contact_pin=self._alerts.contact.pin,
            calls_go_out=self._alerts.go_out,
            sends_notices=self._alerts.sends_notices,
        )

    async def changed(self) -> None:
        await self._change.wait()

    def _announce(self) -> None:
        self._change.set()
        self._change = asyncio.Event()

    def _tell(self, reply: Reply) -> None:
        for listener in self.on_reply:
            listener(reply)

    def is_playing(self) -> bool:
        return bool(self._host and self._session and not self._session.done())

    @property
    def activity(self) -> VoiceActivity:
        return self._host.activity if self._host else "idle"

    def is_busy(self) -> bool:
        """Whether an event has yet to be dealt with."""
        return bool(self._host and self.is_playing() and self._host.busy)

    def _answer_alerts_of(self, host: Host) -> None:
        for alert in self._alerts.open:
            if alert.session_id == host.session_id:
                self._alerts.answer(alert.id, None)

    def _note_answered(self) -> None:
        host = self._host
        calling = {alert.session_id for alert in self._alerts.open}
        if host and self.is_playing() and host.state.alert and host.session_id not in calling:
            host.post(Cue.ANSWERED)

    async def _saved_host(self, context: Context) -> Host:
        state = load_state(context.state)
        return await self._new_host(
            lambda _, world, today: replace(state, today=today), context.session_id, context.version
        )

    async def _new_host(self, state_in: Callable[..., State], id_: str, version: int = 0) -> Host:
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
                consultant = Consultant(advisers, self.store, names, settings.llm_deadline)
            return state, world, consultant

        try:
            state, world, consultant = await self.store.read(gather)
        except sqlite3.Error:
            state, world, consultant = await asyncio.to_thread(gather, None)
        now = datetime.now(self._settings.time_zone)
        recorder = Recorder(self.store, id_, self._origin, now, version)
        return Host(state, world, recorder, consultant, self._around)

    async def _recover(self) -> None:
        context = await self.store.read(partial(unfinished, origin="table"))
        resumable = context.session_id if context else None
        with suppress(sqlite3.Error):
            if await self.store.read(partial(close_abandoned, origin="table", sparing=resumable)):
                self._explain_until = time.monotonic() + EXPLAIN_FOR
        if context is None:
            return
        try:
            self._host = await self._saved_host(context)
        except ValueError as error:
            log_fault("The last session can't be resumed", error)
            return
        if context.age is not None and context.age <= RESUME_WITHIN:
            self._run_session(self._host, Cue.RESTART, opened=False)

    async def _drop_if_erased(self, host: Host) -> None:
        """A game that waits to be resumed shows its players' names. One in play stops itself."""
        is_gone = not self.is_playing() and await host.recorder.was_erased()
        if is_gone and self._host is host and not self.is_playing():
            self._host = None

    def _run_session(self, host: Host, cue: Cue, *, opened: bool = True) -> None:
        async def session() -> None:
            try:
                if not opened:
                    await host.open()
                    host.post(cue)
                await host.run()
            except Exception as error:
                if self._origin != "table":
                    raise
                log_fault("The session stopped", error)
            finally:
                self._host = None
                self._announce()

        if opened:
            host.post(cue)
        self._host, self._session = host, asyncio.create_task(session())
        self._announce()

    def _take_chime(self, status: TableStatus) -> bool:
        now = time.monotonic()
        if status.call_elsewhere and not self.is_playing() and now >= self._chime_elsewhere_at:
            self._chime_elsewhere_at = now + ledger.CHIME_EVERY
            return True
        return self._alerts.ledger.take_chime(now)

    async def _keep_up(self) -> None:
        shown = None
        while True:
            await asyncio.sleep(UPKEEP_EVERY)
            try:
                await self.store.write()
                if host := self._host:
                    await host.recorder.notice_refusals(host.state)
                    await self._drop_if_erased(host)
                if self._origin == "table":
                    await self._alerts.refresh()
                    self._note_answered()
                if (status := self.status()) != shown:
                    shown = status
                    self._announce()
                if status.activity != "speaking" and self._take_chime(status):
                    await self._voice.chime(chime_volume(self._settings, datetime.now(UTC)))
            except Exception as error:
                log_fault("Upkeep failed", error)
