"""The device's own moves: opening, replying, covering for a player, and running out."""

from shiritori_core.live import PLAIN
from shiritori_core.records.sessions import TurnKind
from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana, starts_with
from shiritori_core.words.themes import Word
from shiritori_device.game.answers import adapt
from shiritori_device.game.draft import Draft
from shiritori_device.game.events import WhichWord
from shiritori_device.game.referee import Verdict, judge
from shiritori_device.game.state import Link, Progress
from shiritori_device.language.speech import Ruby

# Breaking the chain again within this many words would spoil the game, so the device
# borrows a word from outside the theme instead.
DRY_SPELL = 8


def open_game(draft: Draft) -> None:
    state = draft.state
    state.game += 1
    state.chain, state.wanted, state.loser = (), None, None
    state.checkpoint = state.last_dry_at = None
    state.progress = Progress()
    if state.game == 1:
        draft.say("plain_theme" if state.theme_id == PLAIN else "theme")
        if state.rules.length:
            phrase = "exact_length" if state.rules.exact_length else "least_length"
            draft.say(phrase, n=str(state.rules.length))
    listed = draft.opponent.themed.readings
    word = (None if listed else _proposed(draft, "")) or draft.opponent.opener()
    if word:
        state.recent_openers += (word.reading,)
        _play(draft, word, "word", "open")


def has_reply(draft: Draft) -> bool:
    state, opponent = draft.state, draft.opponent
    wanted = state.wanted or ""
    if opponent.playable(opponent.themed, wanted) or _proposed(draft, wanted):
        return True
    just_ran_dry = state.last_dry_at is not None and (
        len(state.chain) - state.last_dry_at <= DRY_SPELL
    )
    may_borrow = not opponent.themed.readings or (draft.gentle and just_ran_dry)
    return may_borrow and bool(opponent.playable(opponent.plain, wanted))


def reply(draft: Draft) -> None:
    # The word is chosen for whoever must answer it.
    next_player(draft)
    opponent, wanted = draft.opponent, draft.state.wanted or ""
    if word := opponent.reply(opponent.themed, wanted) or _proposed(draft, wanted):
        _play(draft, word, "word", "reply")
    elif word := opponent.reply(opponent.plain, wanted):
        _play(draft, word, "word", "reply_outside_theme")


def offer_new_kana(draft: Draft) -> None:
    next_player(draft)
    draft.say("no_word")
    _change_kana(draft)


def concede(draft: Draft) -> None:
    draft.say("device_lost")
    draft.state.loser, draft.state.wanted = "device", None


def cover(draft: Draft) -> None:
    """Plays the player's turn for them, with the word that the hints led to, if any."""
    state, opponent = draft.state, draft.opponent
    wanted, progress = state.wanted or "", state.progress
    state.checkpoint = state.answer = None
    state.unanswered_turns = 0 if progress.responded else state.unanswered_turns + 1
    if state.kind == "solo" and not (progress.sound or progress.responded):
        state.unanswered_turns += 1
    word = (
        (progress.hint if progress.hint_level > 1 else None)
        or opponent.reply(opponent.themed, wanted)
        or opponent.reply(opponent.plain, wanted)
    )
    if word:
        _play(draft, word, "covered", "cover")
    else:
        draft.say("no_word_either")
        _change_kana(draft)
    if word and not progress.misheard:
        adapt(draft, unaided=False)
    next_player(draft)


def next_player(draft: Draft) -> None:
    state = draft.state
    if state.kind == "turns":
        state.position = (state.position + 1) % len(state.players)


def pass_on(draft: Draft) -> None:
    progress = draft.state.progress
    draft.state.checkpoint = None
    draft.state.progress = Progress(
        any_word=progress.any_word, responded=progress.responded, passed_on=progress.passed_on + 1
    )
    draft.say("pass_on")
    next_player(draft)


def begin_turn(draft: Draft) -> None:
    state, opponent = draft.state, draft.opponent
    listed = state.theme_id != PLAIN and bool(opponent.themed.readings)
    state.progress = Progress(any_word=listed and not opponent.familiar_answers(state.wanted or ""))


def hand_over(draft: Draft) -> None:
    begin_turn(draft)
    if draft.state.progress.any_word:
        draft.say("any_word")


def _last_device_word(draft: Draft) -> tuple[Link, Verdict] | None:
    state = draft.state
    if not state.chain or not state.chain[-1].by_device:
        return None
    *earlier, link = state.chain
    theme = draft.world.themes.get(state.theme_id or "")
    judged = judge(
        (link.reading,),
        known=True,
        wanted="",
        used={kana.sound(other.reading) for other in earlier},
        rules=state.rules,
        in_theme=theme.membership if theme else lambda _: None,
    )
    return link, judged.verdict


def challenge_stands(draft: Draft) -> bool:
    checked = _last_device_word(draft)
    return checked is not None and checked[1] not in (Verdict.OK, Verdict.OFF_THEME)


def admit(draft: Draft) -> None:
    draft.say("challenge_stands")
    draft.state.loser, draft.state.wanted = "device", None


def answer_challenge(draft: Draft) -> None:
    if checked := _last_device_word(draft):
        link, verdict = checked
        phrase = "challenge_off_theme" if verdict is Verdict.OFF_THEME else "challenge_checked"
        draft.say(phrase, word=Ruby(link.written, link.reading))
    draft.asks = True


def _proposed(draft: Draft, wanted: str) -> Word | None:
    state = draft.state
    if state.theme_id == PLAIN:
        return None
    word = draft.advice(WhichWord(state.theme_name, wanted))
    return word if isinstance(word, Word) and is_lawful(draft, word, wanted) else None


def is_lawful(draft: Draft, word: Word, wanted: str) -> bool:
    return starts_with(word.reading, wanted, draft.state.rules) and draft.opponent.may_play(word)


def _change_kana(draft: Draft) -> None:
    draft.state.last_dry_at = len(draft.state.chain)
    draft.state.wanted = draft.opponent.fresh_kana()
    if draft.state.wanted:
        draft.say("new_kana")


def _play(draft: Draft, word: Word, kind: TurnKind, phrase: str) -> None:
    state = draft.state
    draft.record("device", kind, heard=word.written, reading=word.reading, accepted=True)
    draft.say(phrase, word=Ruby(word.written, word.reading))
    state.chain += (Link(word.written, word.reading, by_device=True),)
    state.wanted = next_kana(word.reading, state.rules)
    draft.played = word.reading
