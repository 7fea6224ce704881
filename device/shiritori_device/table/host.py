"""One session's loop: takes each event through the game, commits it, and then replies."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from shiritori_core.errors import log_fault
from shiritori_core.protocol.live import VoiceActivity
from shiritori_device.dialogue import view
from shiritori_device.dialogue.activity import World
from shiritori_device.dialogue.events import (
    Advice,
    AdviceRequest,
    Ask,
    Cue,
    Effect,
    Event,
    RaiseAlert,
    Say,
    Wait,
)
from shiritori_device.dialogue.state import Phase, State
from shiritori_device.dialogue.step import is_call, is_urgent, step
from shiritori_device.language.utterance import Utterance
from shiritori_device.table.alerts import Alerts
from shiritori_device.table.consulting import Consultant
from shiritori_device.table.recorder import Recorder
from shiritori_device.table.reply import Reply, reply_of
from shiritori_device.voice import Listening, Voice

# Speech that has begun holds the wait, though not for ever if recognition hangs.
LONGEST_HOLD = 45.0

T = TypeVar("T")


@dataclass(frozen=True)
class Surroundings:
    voice: Voice
    alerts: Alerts
    on_change: Callable[[], None]
    on_reply: Callable[[Reply], None]
    # False at a keyboard, where an empty line stands for a silence.
    timed: bool = True


class Host:
    def __init__(
        self,
        state: State,
        world: World,
        recorder: Recorder,
        consultant: Consultant | None,
        surroundings: Surroundings,
    ) -> None:
        self.state = state
        self.world = world
        self.session_id = recorder.session_id
        self.said: Say | None = None  # in reply to the latest event
        self.last_said: Say | None = None
        self.activity: VoiceActivity = "idle"
        self.audio: Literal["card", "browser"] = "card"
        self.recorder = recorder
        self._consultant = consultant
        self._around = surroundings
        self._events: asyncio.Queue[Event | None] = asyncio.Queue()
        self._urgent: list[Event] = []  # those in the queue that nothing may keep waiting
        self._hurry = asyncio.Event()
        self._clock = surroundings.voice.clock
        self._handling = False
        self._epoch = self._clock.now() - state.clock
        self._speaking: asyncio.Task[None] | None = None
        self._spoke_until: float | None = None
        self._waiting: asyncio.Task[None] | None = None
        self._silence: Event | None = None
        self._hearing: dict[int, asyncio.Event] = {}

    def post(self, cue: Cue | None = None, **details: Any) -> Event:
        event = Event(self._clock.now() - self._epoch, cue, **details)
        if is_urgent(event):
            self._urgent.append(event)
            self._hurry.set()
        self._events.put_nowait(event)
        return event

    @property
    def busy(self) -> bool:
        return self._handling or not self._events.empty()

    async def settled(self) -> None:
        await self._events.join()

    async def open(self) -> None:
        self.audio = await self._around.voice.open(self, self.state.audio)
        self._epoch = self._clock.now() - self.state.clock

    async def run(self) -> None:
        """Until the goodbye has been spoken."""
        try:
            while not self._is_over():
                event = await self._events.get()
                if event is not None and not self._is_superseded(event):
                    self._handling = True
                    await self._handle(event)
                    self._handling = False
                self._events.task_done()
        finally:
            for task in (self._waiting, self._speaking):
                if task:
                    task.cancel()
            await self._around.voice.close()

    async def abandon(self) -> None:
        """Ends a session that was never resumed, without a word."""
        await self.recorder.commit(replace(self.state, ending="interrupted"), [])

    def speech_began(self) -> Listening:
        expectation = view.expectation(self.state, self.world)
        listening = Listening(self.state.prompt, expectation, self._clock.now())
        self._hearing[id(listening)] = asyncio.Event()
        return listening

    def heard(self, listening: Listening, utterance: Utterance | None) -> None:
        if utterance is not None:
            delay = listening.began - (self._spoke_until or self._clock.now())
            self.post(prompt=listening.prompt, utterance=utterance, delay=delay)
        if held := self._hearing.pop(id(listening), None):
            held.set()

    def show(self, activity: VoiceActivity) -> None:
        self.activity = activity
        self._around.on_change()

    def _is_over(self) -> bool:
        spoken = self._speaking is None or self._speaking.done()
        return self.state.phase is Phase.FINISHED and spoken and self._events.empty()

    def _is_superseded(self, event: Event) -> bool:
        """A silence that was already in the queue when the wait started again."""
        return event.cue is Cue.SILENCE and self._around.timed and event is not self._silence

    async def _handle(self, event: Event) -> None:
        self.said = None
        self._urgent = [each for each in self._urgent if each is not event]
        if not self._urgent:
            self._hurry.clear()
        try:
            state, effects = await self._step(event)
        except Exception as error:
            log_fault("The game failed", error)
            if is_call(event):
                self._around.alerts.raise_("help", self.session_id, None)
            state, effects = step(self.state, Event(event.at, Cue.FAULT), self.world)
        if state is self.state:
            return
        for effect in effects:
            if isinstance(effect, RaiseAlert):
                self._around.alerts.raise_(
                    effect.reason,
                    self.session_id,
                    effect.resident_id,
                    effect.urgency,
                    effect.said,
                    effect.source,
                )
        await self._unless_hurried(self.recorder.commit(state, effects))
        self.state = state
        self._perform(effects)
        self._around.on_change()

    async def _step(self, event: Event) -> tuple[State, list[Effect]]:
        # It runs from the event's own time, so one deadline covers all that is queued.
        deadline = self._epoch + event.at + (self._consultant.deadline if self._consultant else 0)
        while True:
            match step(self.state, event, self.world):
                case _, [Ask(question)]:
                    advice = await self._advice(question, deadline - self._clock.now())
                    event = replace(event, advice={**event.advice, question: advice})
                case result:
                    return result

    async def _advice(self, question: AdviceRequest, seconds: float) -> Advice:
        if self._consultant is None or seconds <= 0 or self._urgent:
            return None
        answering = self._consultant.answer(question, self.state, self.world)
        return await self._unless_hurried(answering, seconds)

    async def _unless_hurried(
        self, work: Coroutine[Any, Any, T], seconds: float | None = None
    ) -> T | None:
        """Stops waiting for it when a call comes. A write that has been handed over still lands."""
        task, hurry = asyncio.create_task(work), asyncio.create_task(self._hurry.wait())
        try:
            await asyncio.wait([task, hurry], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            hurry.cancel()
            cut_short = task.cancel()
        return None if cut_short else task.result()

    def _perform(self, effects: Sequence[Effect]) -> None:
        for effect in effects:
            match effect:
                case Say():
                    self.said = self.last_said = effect
                    self._around.on_reply(reply_of(self.state, self.world, effect))
                    interrupted, self._spoke_until = self._speaking, None
                    if interrupted:
                        interrupted.cancel()
                    self._speaking = asyncio.create_task(self._speak(effect, interrupted))
                    self._speaking.add_done_callback(lambda _: self._events.put_nowait(None))
                case Wait(seconds) if self._around.timed:
                    if self._waiting:
                        self._waiting.cancel()
                    self._silence = None
                    self._waiting = asyncio.create_task(self._wait(seconds))

    async def _speak(self, say: Say, interrupted: asyncio.Task[None] | None) -> None:
        voice = self._around.voice
        if interrupted:
            await asyncio.wait([interrupted])
        try:
            await voice.say(say.speech, say.style)
            voice.prepare(view.likely_sentences(self.world), say.style)
        except Exception as error:
            log_fault("Speech failed", error)
        self._spoke_until = self._clock.now()

    async def _wait(self, seconds: float) -> None:
        prompt = self.state.prompt
        if self._speaking:
            await asyncio.wait([self._speaking])
        await self._clock.sleep(seconds)
        # Only speech that has already begun counts, or a television would hold it for ever.
        try:
            async with asyncio.timeout(LONGEST_HOLD):
                for held in list(self._hearing.values()):
                    await held.wait()
        except TimeoutError:
            self._hearing.clear()
        self._silence = self.post(Cue.SILENCE, prompt=prompt)
