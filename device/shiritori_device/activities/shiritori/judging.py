"""Puts a player's word before the referee in the light of the session, and acts on the verdict."""

from shiritori_core.protocol.live import NO_THEME
from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana, starts_with
from shiritori_device.activities.difficulty import STEP_DOWN, STEP_UP, move_level
from shiritori_device.activities.shiritori.game import end_game, game_of, may_mention_theme
from shiritori_device.activities.shiritori.referee import Judgement, Verdict, judge, lenient_starts
from shiritori_device.dialogue import answers, hints, remarks
from shiritori_device.dialogue.activity import Draft, Ruling
from shiritori_device.dialogue.events import IsInTheme, WhichReading
from shiritori_device.dialogue.state import Phase, State
from shiritori_device.language.utterance import Utterance

PRAISE_CHANCE = 0.3
LONG_WORD = 6  # morae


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


def _judge_answer(draft: Draft, utterance: Utterance) -> Judgement:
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
        written = answers.shown(draft, utterance, reading).written
        advice = draft.advice(IsInTheme(state.theme_name, written, reading))
        member = advice if isinstance(advice, bool) else None
    return member


def settle(draft: Draft) -> Phase:
    answer = draft.held
    verdict, reading, *_ = _judge_answer(draft, answer.utterance)
    loses = not draft.gentle and verdict in (Verdict.ENDS_IN_N, Verdict.REPEATED)
    if loses and answer.via == "voice" and not answer.confirmed:
        draft.asks = True
        return Phase.CONFIRMING
    ruling = draft.ruling = Ruling(verdict, reading)
    if verdict is Verdict.UNKNOWN_WORD:
        return answers.blame_own_ears(draft)
    if verdict is Verdict.OK or (draft.gentle and verdict in (Verdict.REPEATED, Verdict.OFF_THEME)):
        _accept(draft, ruling)
        return Phase.DEVICE_TURN
    word = answers.turn_down(draft, ruling)
    if loses or draft.state.kind == "solo":  # Neighbours needn't hear a miss twice.
        answers.echo(draft, word)
    if loses:
        return end_game(draft, "resident", f"lost_{verdict}")
    if verdict is Verdict.WRONG_LENGTH:
        say_length(draft)
    else:
        draft.say(verdict)
    return Phase.RETRYING


def _accept(draft: Draft, ruling: Ruling) -> None:
    state = draft.state
    word = answers.accept(draft, ruling)
    progress = state.progress
    draft.change_play(
        chain=(*game_of(state).chain, word), wanted=next_kana(word.reading, state.rules)
    )
    if not progress.misheard:
        move_level(draft, -STEP_DOWN if progress.hint_level else STEP_UP)
    answers.echo(draft, word.ruby)
    if ruling.verdict == Verdict.OFF_THEME and may_mention_theme(draft):
        draft.say("off_theme_accepted")
    elif remarks.remark_on(draft, word):
        return
    elif progress.hint_level >= hints.CLUE:
        draft.say("praise_after_hint")
    elif len(kana.morae(word.reading)) >= LONG_WORD and draft.random.random() < 0.6:
        draft.say("praise_long_word")
    elif draft.random.random() < PRAISE_CHANCE:
        draft.say("praise")


def say_length(draft: Draft) -> None:
    rules = draft.state.rules
    draft.say("exact_length" if rules.exact_length else "least_length", n=str(rules.length))


def check_own_word(draft: Draft, *, may_lose: bool) -> Phase:
    """A player who doubts the device's word gets a truthful answer."""
    state, chain = draft.state, game_of(draft.state).chain
    draft.asks = True
    if not chain or not chain[-1].by_device:
        return Phase.LISTENING
    *earlier, word = chain
    is_repeated = any(kana.sound(other.reading) == kana.sound(word.reading) for other in earlier)
    is_broken = is_repeated or next_kana(word.reading, state.rules) == "ん"
    if is_broken and may_lose:
        return end_game(draft, "device", "challenge_stands")
    theme = draft.world.themes.get(state.theme_id or "")
    is_off_theme = not is_broken and theme and theme.membership(word.reading) is False
    draft.say("challenge_off_theme" if is_off_theme else "challenge_checked", word=word.ruby)
    return Phase.LISTENING
