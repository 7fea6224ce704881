"""A player may challenge the device's word, and gets a truthful answer."""

from dataclasses import replace

from shiritori_core.words import kana
from shiritori_device.activities.shiritori.game import change, game_of
from shiritori_device.activities.shiritori.referee import Verdict, judge
from shiritori_device.dialogue.activity import Draft
from shiritori_device.dialogue.state import Played


def _last_device_word(draft: Draft) -> tuple[Played, Verdict] | None:
    state, chain = draft.state, game_of(draft.state).chain
    if not chain or not chain[-1].by_device:
        return None
    *earlier, word = chain
    theme = draft.world.themes.get(state.theme_id or "")
    judged = judge(
        (word.reading,),
        known=True,
        wanted="",
        used={kana.sound(other.reading) for other in earlier},
        rules=replace(state.rules, length=None),  # which may have been set since
        in_theme=theme.membership if theme else lambda _: None,
    )
    return word, judged.verdict


def stands(draft: Draft) -> bool:
    checked = _last_device_word(draft)
    return checked is not None and checked[1] not in (Verdict.OK, Verdict.OFF_THEME)


def admit(draft: Draft) -> None:
    draft.say("challenge_stands")
    change(draft, loser="device", wanted=None)


def answer(draft: Draft) -> None:
    if checked := _last_device_word(draft):
        word, verdict = checked
        phrase = "challenge_off_theme" if verdict is Verdict.OFF_THEME else "challenge_checked"
        draft.say(phrase, word=word.ruby)
    draft.asks = True
