"""Holding a player's answer while it is asked about or judged, and recording it."""

from dataclasses import replace

from shiritori_core.words import kana
from shiritori_device.dialogue import hints, turns
from shiritori_device.dialogue.activity import Draft, Ruling
from shiritori_device.dialogue.events import Amend
from shiritori_device.dialogue.state import Checkpoint, HeldAnswer, Phase, Played
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.language.wording import sounds_like_blame

QUICK = 6.0  # seconds
MAX_TRIES = 3


def shown(draft: Draft, utterance: Utterance, reading: str) -> Ruby:
    typed = draft.state.answer is not None and draft.state.answer.via != "voice"
    if typed and utterance.text and not kana.is_reading(utterance.text):
        return Ruby(utterance.text, reading)
    word = draft.world.listed(draft.state.theme_id, reading)
    return Ruby(word.written if word else utterance.text or reading, reading)


def worth_confirming(draft: Draft) -> bool:
    said = draft.utterance
    is_sayable = bool(said.readings) and not sounds_like_blame(said.text, said.readings[0])
    return is_sayable and draft.state.progress.tries < MAX_TRIES


def is_said_again(draft: Draft) -> bool:
    earlier = draft.state.answer
    return earlier is not None and earlier.utterance.readings[:1] == draft.utterance.readings[:1]


def hold(draft: Draft) -> None:
    """Takes the utterance as the answer under consideration."""
    if is_said_again(draft):
        confirm(draft)
    else:
        _hold_afresh(draft)


def _hold_afresh(draft: Draft) -> None:
    delay = draft.event.delay
    if delay is not None:
        delay = round(max(delay, 0) + draft.state.progress.waited, 2)
    draft.state.answer = HeldAnswer(draft.utterance, draft.event.via, delay)


def ask_about(draft: Draft) -> None:
    if draft.state.answer:
        # The second guess in a row counts as a try, so that the asking comes to an end.
        draft.advance(tries=draft.state.progress.tries + 1, misheard=True)
    _hold_afresh(draft)
    draft.asks = True


def ask_if_meant(draft: Draft) -> None:
    """For a call, or a wish to finish, that may have been only talk."""
    draft.state.answer = HeldAnswer(draft.utterance, draft.event.via, None, may_be_move=False)
    draft.asks = True


def confirm(draft: Draft) -> None:
    answer = draft.held
    utterance = replace(answer.utterance, outcome=Outcome.WORD, intent=None, confidence=1.0)
    draft.state.answer = replace(answer, utterance=utterance, confirmed=True)


def accept(draft: Draft, ruling: Ruling, word: Ruby | None = None) -> Played:
    """`word` is how to write it, when that isn't how it was heard."""
    state, delay = draft.state, draft.held.delay
    word = settle(draft, ruling, word, accepted=True)
    played = Played(word.written, word.reading)
    state.own_words += (played,)
    turns.count_success(draft)
    is_quick = not (state.progress.hint_level or state.progress.tries) and (delay or 0) <= QUICK
    state.streak = state.streak + 1 if is_quick else 0
    return played


def turn_down(draft: Draft, ruling: Ruling) -> Ruby:
    word = settle(draft, ruling, None, accepted=False)
    turns.count_miss(draft)
    draft.advance(tries=draft.state.progress.tries + 1)
    return word


def echo(draft: Draft, word: Ruby) -> None:
    """So that a mishearing is noticed."""
    checkpoint = draft.state.checkpoint
    if checkpoint and checkpoint.answer.utterance.memory:
        draft.say("memory_with_answer")
    if sounds_like_blame(word.written, word.reading) or draft.state.avoids(word.written):
        draft.say("echo_without_word")
    else:
        draft.say("echo", word=word)


def blame_own_ears(draft: Draft) -> Phase:
    """For an answer that wasn't made out, whether or not it looked like a word."""
    state = draft.state
    if state.answer is None:
        hold(draft)
    # Staff may still say what it was, but there is no word to take back.
    answer = draft.held
    state.answer = replace(answer, utterance=replace(answer.utterance, text="", readings=()))
    _set_checkpoint(draft)
    state.answer = None
    verdict = draft.ruling and str(draft.ruling.verdict)
    draft.record("resident", "unheard", via=answer.via, verdict=verdict)
    draft.advance(tries=state.progress.tries + 1, misheard=True)
    draft.say("not_heard" if answer.via == "voice" else "not_known")
    return Phase.RETRYING


def drop_refused(draft: Draft) -> None:
    state = draft.state
    answer, state.answer = draft.held, None
    draft.record("resident", "unheard", via=answer.via)
    refuse(draft, answer)
    draft.advance(tries=state.progress.tries + 1)
    draft.say("misheard")


def obey_held_command(draft: Draft) -> None:
    intent, draft.state.answer = draft.held.utterance.intent, None
    if intent is Intent.HINT:
        hints.on_request(draft)
    draft.asks = True


def refuse(draft: Draft, answer: HeldAnswer) -> None:
    refused = draft.state.progress.refused.union(answer.utterance.readings)
    draft.advance(refused=refused, misheard=True)


def _set_checkpoint(draft: Draft) -> None:
    state = draft.state
    state.checkpoint = Checkpoint(
        draft.held,
        state.play,
        state.progress,
        state.position,
        state.player.level,
        len(state.own_words),
        first_seq=state.rows + 1,
        misses=state.player.misses,
    )


def settle(draft: Draft, ruling: Ruling, word: Ruby | None, *, accepted: bool) -> Ruby:
    """Records the judged answer, and lets go of it."""
    state, answer = draft.state, draft.held
    assert ruling.reading is not None
    word = word or shown(draft, answer.utterance, ruling.reading)
    if state.checkpoint and state.checkpoint.answer is answer:  # one more word of a run
        state.checkpoint = replace(state.checkpoint, words=state.checkpoint.words + 1)
    else:
        _set_checkpoint(draft)
    hints.count_overheard(draft, word.reading)
    state.answer, draft.ruling = None, ruling
    draft.record(
        "resident",
        "word",
        heard=word.written,
        reading=word.reading,
        confidence=round(answer.utterance.confidence, 3),
        verdict=str(ruling.verdict),
        accepted=accepted,
        answer_seconds=answer.delay,
        via=answer.via,
    )
    if answer.credited is not None:
        draft.effects.append(Amend(state.rows, "speaker", answer.credited))
    return word
