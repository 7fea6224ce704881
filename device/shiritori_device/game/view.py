"""What a state means for the ears, the voice and the screen."""

from collections.abc import Iterator
from random import Random

from shiritori_core.live import PLAIN
from shiritori_core.words import kana
from shiritori_core.words.themes import Word
from shiritori_device.game.hosting import plain_names
from shiritori_device.game.judging import accepted_starts
from shiritori_device.game.opponent import Opponent
from shiritori_device.game.state import Phase, State
from shiritori_device.game.world import World
from shiritori_device.language.speech import Sentence
from shiritori_device.language.utterance import Expectation
from shiritori_device.language.wording import fixed_sentences

QUESTIONS = (Phase.GREETING, Phase.CONFIRMING, Phase.CLARIFYING, Phase.CHECKING_IN, Phase.GAME_OVER)
CHOICES = 3
# The phrases that a reply most often opens with, most pressing first.
_OPENING_PHRASES = ("calling_staff", "agreed", "echo", "not_heard", "misheard", "take_your_time")


def expectation(state: State, world: World) -> Expectation:
    if state.phase is Phase.CHOOSING_THEME:
        names = (name for theme in world.themes.values() for name in (theme.name, *theme.aliases))
        readings = map(kana.to_hiragana, (*names, *plain_names(world)))
        return Expectation(choices=tuple(dict.fromkeys(filter(kana.is_reading, readings))))
    progress = state.progress
    suggested = progress.hint.reading if progress.hint and progress.hint_level > 1 else None
    if state.answer:
        suggested = state.answer.utterance.readings[0]
    themed = state.theme_id not in (None, PLAIN)
    return Expectation(
        starts=accepted_starts(state),
        favoured=world.stock(state.theme_id, state.rules).readings if themed else frozenset(),
        suggested=suggested,
        refused=progress.refused,
        question=state.phase in QUESTIONS,
        retry=progress.misheard or state.phase is Phase.CONFIRMING,
    )


def choices(state: State, world: World) -> list[Word]:
    """A few familiar answers to tap, the same for as long as the turn lasts."""
    random = Random(f"{state.seed}/{state.game}/{len(state.chain)}")
    opponent = Opponent(state, world, random)
    words = [state.progress.hint] if state.progress.hint else []
    for stock in (opponent.themed, opponent.plain):
        if len(words) < 2:
            options = [option.word for option in opponent.playable(stock, state.wanted or "")]
            random.shuffle(options)
            words += sorted(options, key=lambda word: -word.familiarity)
    distinct = {word.reading: word for word in words}
    return sorted(list(distinct.values())[:CHOICES], key=lambda word: word.reading)


def likely_sentences(world: World) -> Iterator[Sentence]:
    for name in _OPENING_PHRASES:
        for phrase in world.phrases[name]:
            yield from fixed_sentences(phrase)
