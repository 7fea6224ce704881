"""Puts an utterance before the referee, in the light of the session."""

from shiritori_core.protocol.live import NO_THEME
from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana, starts_with
from shiritori_device.activities.shiritori.game import game_of
from shiritori_device.activities.shiritori.referee import Judgement, Verdict, judge, lenient_starts
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.answers import shown
from shiritori_device.dialogue.events import IsInTheme, WhichReading
from shiritori_device.dialogue.state import State
from shiritori_device.language.utterance import Utterance


def accepted_starts(state: State) -> tuple[str, ...]:
    game = game_of(state)
    if not game.wanted:
        return ()
    if state.mode == "classic" or not game.chain:
        return (game.wanted,)
    last = game.chain[-1].reading
    # A kana offered at a dead end doesn't come from the last word.
    source = last if next_kana(last, state.rules) == game.wanted else game.wanted
    return tuple(dict.fromkeys((game.wanted, *lenient_starts(source, state.rules))))


def fits_chain(draft: Draft) -> bool:
    """Whether the utterance could be a move, leaving the theme aside."""
    utterance = draft.utterance
    if not draft.wanted or not utterance.readings:
        return False
    verdict = _judge(draft, utterance, themed=False).verdict
    return verdict is Verdict.OK or (verdict is Verdict.REPEATED and draft.gentle)


def mulls_aloud(draft: Draft) -> bool:
    """People say the last word, or the kana, over to themselves while they think."""
    if not draft.spoken or fits_chain(draft):
        return False
    echoes = {kana.sound(link.reading) for link in game_of(draft.state).chain[-1:]} | {draft.wanted}
    return any(kana.sound(reading) in echoes for reading in draft.utterance.readings)


def judge_answer(draft: Draft, utterance: Utterance) -> Judgement:
    if not utterance.known and utterance.text and not kana.is_kana(utterance.text):
        reading = draft.advice(WhichReading(utterance.text))
        if isinstance(reading, str) and kana.is_reading(reading):
            advised = _judge(draft, Utterance(utterance.outcome, (reading,)), themed=False)
            # A guessed reading may let a word pass, but is never held against anyone.
            if advised.verdict is Verdict.OK:
                return advised
    return _judge(draft, utterance, themed=not game_of(draft.state).any_word)


def _judge(draft: Draft, utterance: Utterance, *, themed: bool) -> Judgement:
    state = draft.state
    fitting = (
        start
        for start in accepted_starts(state)
        if any(starts_with(reading, start, state.rules) for reading in utterance.readings)
    )
    wanted = next(fitting, draft.wanted)
    used = {kana.sound(link.reading) for link in game_of(state).chain}

    def verdict_with(membership: bool | None) -> Judgement:
        return judge(
            utterance.readings,
            known=utterance.known,
            wanted=wanted,
            used=used,
            rules=state.rules,
            in_theme=lambda _: membership,
        )

    judgement = verdict_with(None)
    if themed and judgement.verdict is Verdict.OK and judgement.reading:
        return verdict_with(_membership(draft, utterance, judgement.reading))
    return judgement


def _membership(draft: Draft, utterance: Utterance, reading: str) -> bool | None:
    state, world = draft.state, draft.world
    if state.theme_id in (None, NO_THEME):
        return None
    theme = world.themes.get(state.theme_id)
    member = theme.membership(reading) if theme else None
    if member is None:
        written = shown(draft, utterance, reading).written
        advice = draft.advice(IsInTheme(state.theme_name, written, reading))
        member = advice if isinstance(advice, bool) else None
    return member
