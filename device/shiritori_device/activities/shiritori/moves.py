"""The device's own moves: opening, replying, covering for a player, and running out."""

from shiritori_core.protocol.live import NO_THEME
from shiritori_core.records.sessions import TurnKind
from shiritori_core.words.rules import next_kana, starts_with
from shiritori_core.words.themes import Word
from shiritori_device.activities.difficulty import STEP_DOWN, move_level
from shiritori_device.activities.shiritori import sharpening
from shiritori_device.activities.shiritori.game import end_game, game_of, may_mention_theme
from shiritori_device.activities.shiritori.judging import say_length
from shiritori_device.activities.shiritori.opponent import TURNS_REMEMBERED, Opponent, opponent_in
from shiritori_device.dialogue import hints, turns
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.events import Cue, WhichWord
from shiritori_device.dialogue.state import EASIEST, Phase

# Breaking the chain again within this many words would spoil the game, so the device
# borrows a word from outside the theme instead.
DRY_SPELL = 8


def open_game(draft: Draft) -> None:
    state, last = draft.state, game_of(draft.state)
    turns.open_game(draft, last.afresh(state.theme_id))
    if last.theme_id != state.theme_id:
        draft.say("plain_theme" if state.theme_id == NO_THEME else "theme")
        if state.rules.length:
            say_length(draft)
    opponent = opponent_in(draft)
    word = (None if opponent.themed.readings else _proposed(draft, "")) or opponent.opener()
    if word:
        draft.change_play(openers=(*last.openers, word.reading))
        _play(draft, word, "word", "open")


def move(draft: Draft) -> Phase:
    """In a group each answers a neighbour's word, and the device only rescues."""
    opponent, wanted = opponent_in(draft), draft.wanted
    if draft.state.kind != "solo" and opponent.playable(opponent.plain, wanted):
        turns.next_player(draft)
        _want(draft, wanted)
    elif _has_reply(draft, opponent, wanted):
        _reply(draft)
    elif draft.gentle:
        turns.next_player(draft)
        _change_kana(draft, "no_word")
    else:
        return end_game(draft, "device", "device_lost")
    return Phase.HANDING_OVER


def _has_reply(draft: Draft, opponent: Opponent, wanted: str) -> bool:
    if opponent.playable(opponent.themed, wanted) or _proposed(draft, wanted):
        return True
    game = game_of(draft.state)
    just_ran_dry = game.last_dry_at is not None and len(game.chain) - game.last_dry_at <= DRY_SPELL
    may_borrow = not opponent.themed.readings or (draft.gentle and just_ran_dry)
    return may_borrow and bool(opponent.playable(opponent.plain, wanted))


def _reply(draft: Draft) -> None:
    sharpening.offer_if_earned(draft)
    # The word is chosen for whoever must answer it.
    turns.next_player(draft)
    opponent, wanted = opponent_in(draft), draft.wanted
    in_stock = opponent.playable(opponent.themed, wanted)
    if word := (None if in_stock else _proposed(draft, wanted)) or opponent.reply(wanted):
        outside = word.reading not in opponent.themed.readings and opponent.themed.readings
        mentions = outside and may_mention_theme(draft)
        _play(draft, word, "word", "reply_outside_theme" if mentions else "reply")


def cover(draft: Draft) -> None:
    """Plays the player's turn for them, with the word that the hints led to, if any."""
    turns.let_go(draft)
    sharpening.ease_off(draft)
    if word := hints.hinted_in(draft.state) or opponent_in(draft).reply(draft.wanted):
        _play(draft, word, "covered", "cover")
    else:
        _change_kana(draft, "no_word_either")
    if word and not draft.state.progress.misheard:
        if draft.trigger is Cue.SILENCE and draft.state.kind == "solo":
            draft.change_play(eased=draft.state.player.level == EASIEST)
        move_level(draft, -STEP_DOWN)
    turns.next_player(draft)


def _proposed(draft: Draft, wanted: str) -> Word | None:
    state = draft.state
    if state.theme_id == NO_THEME:
        return None
    word = draft.advice(WhichWord(state.theme_name, wanted))
    if isinstance(word, Word) and starts_with(word.reading, wanted, state.rules):
        return word if opponent_in(draft).may_play(word) else None
    return None


def _change_kana(draft: Draft, phrase: str) -> None:
    draft.say(phrase)
    draft.change_play(last_dry_at=len(game_of(draft.state).chain))
    _want(draft, opponent_in(draft).fresh_kana())
    if draft.wanted:
        draft.say("new_kana")


def _play(draft: Draft, word: Word, kind: TurnKind, phrase: str) -> None:
    played = turns.play_for_device(draft, word, kind)
    draft.say(phrase, word=played.ruby)
    draft.change_play(chain=(*game_of(draft.state).chain, played))
    _want(draft, next_kana(word.reading, draft.state.rules))


def _want(draft: Draft, wanted: str | None) -> None:
    opponent, start = opponent_in(draft), wanted or ""
    listed = draft.state.theme_id != NO_THEME and bool(opponent.themed.readings)
    has_answer = opponent.familiar_answers(start) and opponent.playable(opponent.themed, start)
    handed = (*game_of(draft.state).handed, start)[-TURNS_REMEMBERED:]
    draft.change_play(wanted=wanted, any_word=listed and not has_answer, handed=handed)
