"""What a state means for the ears and the voice."""

from collections.abc import Iterator
from dataclasses import replace

from shiritori_core.words import kana
from shiritori_device.dialogue import hints
from shiritori_device.dialogue.activity import World
from shiritori_device.dialogue.state import STOPPED, Phase, State
from shiritori_device.language.speech import Sentence
from shiritori_device.language.understanding import understand_text
from shiritori_device.language.utterance import Expectation, Outcome, Utterance
from shiritori_device.language.wording import fixed_sentences

QUESTIONS = (Phase.GREETING, Phase.CONFIRMING, Phase.CLARIFYING, Phase.CHECKING_IN, Phase.GAME_OVER)
# The phrases that a reply most often opens with, most pressing first.
_OPENING_PHRASES = ("calling_staff", "agreed", "echo", "not_heard", "misheard", "take_your_time")


def expectation(state: State, world: World) -> Expectation:
    if state.ending or state.question or state.phase in STOPPED:
        return Expectation(yes_or_no=state.phase in QUESTIONS)
    if state.phase is Phase.CHOOSING_THEME:
        names = (name for theme in world.themes.values() for name in (theme.name, *theme.aliases))
        readings = map(kana.to_hiragana, (*names, *world.phrases["plain_names"]))
        return Expectation(choices=tuple(dict.fromkeys(filter(kana.is_reading, readings))))
    expected, progress = world.activities[state.activity].expectation(state, world), state.progress
    if state.answer:
        expected = replace(expected, suggested=next(iter(state.answer.utterance.readings), None))
    elif progress.hint and progress.hint_level >= hints.CLUE:
        expected = replace(expected, suggested=progress.hint.reading)
    if world.home_words and (known := {word.reading for word in world.home_words.words}):
        expected = replace(expected, favoured=expected.favoured | known)
    return replace(
        expected,
        refused=progress.refused,
        yes_or_no=state.phase in QUESTIONS,
        retry=progress.misheard or state.phase is Phase.CONFIRMING,
    )


def understood(state: State, world: World, text: str, *, is_talk: bool = True) -> Utterance:
    extra = world.staffs_words(state.theme_id)
    return understand_text(text, expectation(state, world), extra, is_talk=is_talk)


def tapped(state: State, world: World, reading: str) -> Utterance | None:
    """A choice is the word that it shows, whatever that sounds like."""
    choices = world.activities[state.activity].choices(state, world)
    word = next((word for word in choices if word.reading == reading), None)
    return Utterance(Outcome.WORD, (word.reading,), text=word.written) if word else None


def likely_sentences(world: World) -> Iterator[Sentence]:
    for name in _OPENING_PHRASES:
        for phrase in world.phrases[name]:
            yield from fixed_sentences(phrase)
