"""Plays simulated games on a theme, and counts how well its list carries them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import FAMILIAR
from shiritori_device.dialogue.state import Phase
from support.simulation import SimulatedResident, default_world, play_session, vocabulary

RICH_THEMES = ("food", "animals", "plants", "household")
TURNS = 20
MOST_REPLIES = TURNS * 10  # Far more than every hint on every turn takes
RESIDENTS = 10
THEME_WORDS_KNOWN = 300
OTHER_WORDS_KNOWN = 200  # Residents stray from a theme, and the device must still answer in it.


@dataclass
class Figures:
    stalls: int  # games that ended early, went round in circles or wanted no kana
    in_theme: float  # of the device's words
    answerable: float  # of the kana handed over: three familiar, unused answers in the theme
    new_kana: float  # times a game that the device had no word and offered another kana


class _Stalled(Exception):
    pass


class _Watcher:
    """Looks at each reply of one game."""

    def __init__(self, answers, counts):
        self._answers, self._counts = answers, counts
        self._replies = 0
        self._turn = None

    def __call__(self, game):
        self._replies += 1
        chain, wanted = game.shiritori.chain, game.shiritori.wanted
        listening = game.phase is Phase.LISTENING
        if self._replies > MOST_REPLIES or (listening and not (wanted and game.text)):
            raise _Stalled
        if not listening or self._turn == (len(chain), wanted):
            return
        self._turn = len(chain), wanted
        used = {kana.sound(link.reading) for link in chain}
        self._counts["handed_over"] += 1
        self._counts["answerable"] += len(self._answers[wanted] - used) >= 3
        self._counts["new_kana"] += wanted != next_kana(chain[-1].reading)


def play_theme(theme_id, games, world=None):
    world = world or default_world()
    theme = world.themes[theme_id]
    answers = defaultdict(set)
    for word in theme.words:
        if word.familiarity >= FAMILIAR and next_kana(word.reading) != "ん":
            answers[kana.modern(word.reading[0])].add(kana.sound(word.reading))
    residents = [
        SimulatedResident(
            vocabulary(THEME_WORDS_KNOWN, seed, theme_id) + vocabulary(OTHER_WORDS_KNOWN, seed)
        )
        for seed in range(min(games, RESIDENTS))
    ]
    counts = Counter()
    for seed in range(games):
        before = counts["handed_over"]
        resident, watcher = residents[seed % RESIDENTS], _Watcher(answers, counts)
        try:
            game = play_session(resident, seed, theme_id, TURNS, watcher, world=world)
        except _Stalled:
            counts["stalls"] += 1
            continue
        counts["stalls"] += counts["handed_over"] - before < TURNS
        played = [link.reading for link in game.shiritori.chain if link.by_device]
        counts["played"] += len(played)
        counts["in_theme"] += sum(theme.membership(reading) is True for reading in played)
    return Figures(
        counts["stalls"],
        counts["in_theme"] / max(counts["played"], 1),
        counts["answerable"] / max(counts["handed_over"], 1),
        counts["new_kana"] / games,
    )
