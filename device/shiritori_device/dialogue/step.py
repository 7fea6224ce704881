"""Takes one event through the transition table."""

from dataclasses import replace

from shiritori_device.dialogue import asking
from shiritori_device.dialogue.activity import Draft, NeedsAdvice, World
from shiritori_device.dialogue.events import (
    FOR_STAFF,
    Ask,
    Cue,
    Effect,
    Event,
    Say,
    Trigger,
    Wait,
    WhichIntent,
)
from shiritori_device.dialogue.passing import onward
from shiritori_device.dialogue.state import RESTING, STOPPED, Phase, State
from shiritori_device.dialogue.transitions import FIRST, LAST, Transition
from shiritori_device.language.utterance import CALLS, Intent, Outcome

_CUES = {Outcome.WORD: Cue.WORD, Outcome.CONFIRM: Cue.UNSURE, Outcome.AGAIN: Cue.UNCLEAR}
_SIGNS_OF_LIFE = frozenset({*Intent, *_CUES.values(), Cue.TOUCHING})


def step(state: State, event: Event, world: World) -> tuple[State, list[Effect]]:
    """Pure: the same state, event and world give the same result, so any game can be replayed."""
    trigger = _trigger(event)
    if event.prompt not in (None, state.prompt):
        if trigger not in CALLS and trigger not in FOR_STAFF:
            return state, []
        # Said before the present question was known, so it can't have been meant as a word.
        assert event.utterance is not None
        event = replace(event, utterance=replace(event.utterance, readings=(), run=()))
    draft = Draft(state, event, world)
    try:
        return _run(draft, trigger) or (state, [])
    except NeedsAdvice as need:
        return state, [Ask(need.question)]


def is_call(event: Event) -> bool:
    return _trigger(event) in CALLS


def is_urgent(event: Event) -> bool:
    """Nothing may keep it waiting."""
    return is_call(event) or event.cue in (Cue.PAUSE, Cue.STOP)


def _trigger(event: Event) -> Trigger:
    if event.utterance is None or event.cue:
        return event.cue or Cue.SILENCE
    return event.utterance.intent or _CUES.get(event.utterance.outcome, Cue.TALK)


def _run(draft: Draft, trigger: Trigger) -> tuple[State, list[Effect]] | None:
    state, before = draft.state, draft.state.phase
    if trigger is Cue.TALK and not draft.utterance.memory:
        trigger = _advised_intent(draft) or trigger
    draft.trigger = trigger
    if before not in STOPPED:
        state.elapsed += max(draft.event.at - state.clock, 0)
    state.clock = draft.event.at
    if trigger in _SIGNS_OF_LIFE:
        draft.advance(responded=True)
    phase = _take(draft, FIRST) or draft.activity.react(draft) or _take(draft, LAST)
    if phase is None:
        return None
    state.phase = phase
    while state.phase not in RESTING:
        state.phase = onward(draft)
    if state.phase is not before:
        state.unanswered_asks = 0
        if before not in STOPPED:
            state.stopped_at = state.clock
    _conclude(draft)
    return state, draft.effects


def _take(draft: Draft, rows: tuple[Transition, ...]) -> Phase | None:
    for row in rows:
        applies = draft.state.phase in row.sources and draft.trigger in row.triggers
        if applies and (row.guard is None or row.guard(draft)):
            if row.action:
                row.action(draft)
            return row.target or draft.state.phase
    return None


def _advised_intent(draft: Draft) -> Intent | None:
    state = draft.state
    if not draft.world.advised or not draft.utterance.text or state.phase is Phase.CHOOSING_THEME:
        return None
    rows = [row for row in (*FIRST, *LAST) if row.advisable and state.phase in row.sources]
    if not rows:
        return None
    words, wanted = len(draft.world.snapshot(state).words), draft.wanted or "none"
    summary = f"{state.activity.title()}. Words so far: {words}. Kana wanted: {wanted}."
    conditions = tuple(row.condition for row in rows)
    number = draft.advice(WhichIntent(state.phase.value, summary, draft.utterance.text, conditions))
    return rows[number - 1].advisable if type(number) is int and 0 < number <= len(rows) else None


def _conclude(draft: Draft) -> None:
    state, ruling = draft.state, draft.ruling
    if draft.asks:
        asking.ask(draft)
    if draft.sentences:
        state.prompt += 1
        state.extensions = 0
        draft.effects.append(
            Say(
                tuple(draft.sentences),
                state.player.style,
                verdict=ruling and str(ruling.verdict),
                heard=ruling and ruling.reading,
                word=draft.played,
            )
        )
    if (draft.sentences or draft.waits) and state.phase is not Phase.FINISHED:
        draft.effects.append(Wait(asking.wait_seconds(draft)))
