"""Replies to what is no move: memories, sadness, needs and questions."""

import re

from shiritori_core.course.calendar import festival
from shiritori_core.words import kana
from shiritori_core.words.readings import listed_readings
from shiritori_core.words.themes import Word
from shiritori_device.dialogue import calls
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import Phase
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import Intent

# Talk may be a television, or a group's own chat, so it is answered this often in one turn...
REPLIES_ALONE, REPLIES_IN_A_GROUP = 5, 1
# ...and then restarts one wait this many times.
EXTENSIONS = 1

_ASKS_THE_TIME = re.compile("何時|なんじ|なんどき|時間|じかん")
_ASKS_THE_YEAR = re.compile("年|なんねん|令和|平成|昭和")


def goes_by(draft: Draft) -> bool:
    state = draft.state
    most = REPLIES_ALONE if state.kind == "solo" else REPLIES_IN_A_GROUP
    return draft.spoken and (not draft.utterance.text or state.progress.chats >= most)


def acknowledge(draft: Draft) -> None:
    draft.advance(chats=draft.state.progress.chats + 1)
    if draft.utterance.intent is Intent.THANKS:
        _reply(draft, "thanked")
    else:
        _reply(draft, "heard_memory" if draft.utterance.memory else "heard_talk")


def overhear(draft: Draft) -> None:
    state = draft.state
    if draft.utterance.text:
        draft.advance(sound=True)
        state.extensions += 1
        draft.waits = state.extensions <= EXTENSIONS


def console(draft: Draft) -> None:
    calls.leave_word(draft)
    draft.state.answer = None
    _reply(draft, "sadness")


def offer_rest(draft: Draft) -> None:
    console(draft)
    draft.say("may_rest")


def pass_need_on(draft: Draft) -> None:
    """It never guesses about meals, medicine or family."""
    calls.leave_word(draft)
    _reply(draft, str(draft.utterance.intent))
    draft.say("word_left")


def answer_question(draft: Draft) -> None:
    state = draft.state
    match draft.utterance.intent:
        case Intent.ASK_WHO:
            _reply(draft, "who_i_am")
        case Intent.ASK_DATE if state.sayable_date and not _ASKS_THE_TIME.search(_said(draft)):
            _reply(draft, "today", date=spoken_date(draft))
            if name := festival(state.sayable_date):
                draft.say("festival", festival=name)
        case Intent.ASK_PLACE if state.place and all(each.told_date for each in state.players):
            _reply(draft, "place", place=state.place)
        case Intent.ASK_WORD if word := _asked_about(draft):
            _reply(draft, "word_means", word=Ruby(word.written, word.reading), clue=word.clue)
        case Intent.ASK_RULES:
            _reply(draft, f"rules_of_{state.activity}")
        case Intent.ASK_COUNT:
            game = draft.world.snapshot(state)
            count = game.count or len(game.words)
            _reply(draft, "count_so_far" if count else "none_so_far", n=str(count))
        case Intent.ASK_RECORDING:
            recorded = any(player.recorded for player in state.players)
            _reply(draft, "what_is_kept" if recorded else "nothing_is_kept")
        case _:
            _reply(draft, "i_dont_know")


def spoken_date(draft: Draft) -> str:
    day = draft.state.sayable_date
    assert day is not None
    year = f"{day.year}年の" if _ASKS_THE_YEAR.search(_said(draft)) else ""
    return f"{year}{day.month}月{day.day}日、{'月火水木金土日'[day.weekday()]}曜日"


def _said(draft: Draft) -> str:
    return draft.utterance.said or draft.utterance.text


def _asked_about(draft: Draft) -> Word | None:
    """Only a word that has a clue."""
    state, about = draft.state, draft.utterance.about
    played = draft.world.snapshot(state).words
    if about:
        readings = [word.reading for word in played if word.written == about]
        readings += listed_readings(about) or [kana.to_hiragana(about)]
    else:
        readings = [word.reading for word in played[-1:]]
    words = filter(None, (draft.world.listed(state.theme_id, reading) for reading in readings))
    # 橋 must not be explained as 箸.
    meant = (word for word in words if not about or kana.is_kana(about) or word.written == about)
    return next((word for word in meant if word.clue and not state.avoids(word.clue)), None)


def _reply(draft: Draft, phrase: str, **slots: str | Ruby) -> None:
    state = draft.state
    draft.advance(sound=True)
    if draft.under_way and not draft.activity.is_talk:
        draft.record("resident", "talk", via=draft.event.via)
    draft.say(phrase, **slots)
    draft.rephrases = state.phase is Phase.GREETING
