"""Plays whole sessions through the real game, with no audio and no database."""

from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.rules import next_kana, starts_with
from shiritori_core.words.themes import builtin_themes
from shiritori_device.activities.shiritori.game import game_of
from shiritori_device.dialogue import hints, view
from shiritori_device.dialogue.events import Cue, Event, Record, Say, Wait
from shiritori_device.dialogue.state import Phase, State
from shiritori_device.dialogue.step import step
from shiritori_device.language.speech import caption
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.table.setup import load_world

SPEAKING_SECONDS = 6
YES = Utterance(Outcome.COMMAND, intent=Intent.YES)


@cache
def default_world():
    return load_world(None)


class Game:
    """A session that has been greeted. Keywords are fields of `State`."""

    def __init__(self, seed=0, theme="none", world=None, **setup):
        self.world = world or default_world()
        name = self.world.themes[theme].name if theme in self.world.themes else ""
        self.state = State(seed, theme_id=theme, theme_name=name, **setup)
        self.turns, self.effects, self.said, self.wait = [], [], None, 0
        self.send(Cue.START)

    def send(self, cue=None, after=1, **details):
        return self.take(Event(self.state.clock + after, cue, **details))

    def take(self, event):
        self.state, self.effects = step(self.state, event, self.world)
        self.turns += [effect.turn for effect in self.effects if isinstance(effect, Record)]
        self.said = next((effect for effect in self.effects if isinstance(effect, Say)), None)
        self.wait = next((e.seconds for e in self.effects if isinstance(e, Wait)), self.wait)
        return self

    def type(self, text):
        return self.send(utterance=view.understood(self.state, self.world, text), via="typed")

    def tap(self, reading, after=1):
        choice = view.tapped(self.state, self.world, reading)
        return self.send(utterance=choice, via="touch", after=after)

    def speak(self, said, delay=2.0, after=None):
        utterance = view.understood(self.state, self.world, said) if isinstance(said, str) else said
        return self.send(utterance=utterance, delay=delay, after=after or SPEAKING_SECONDS + delay)

    def silence(self):
        return self.send(Cue.SILENCE, after=SPEAKING_SECONDS + self.wait)

    @property
    def text(self):
        return caption(self.said.speech) if self.said else ""

    @property
    def shiritori(self):
        return game_of(self.state)

    @property
    def activity(self):
        return self.world.activities[self.state.activity]

    @property
    def snapshot(self):
        return self.world.snapshot(self.state)

    def arrange(self, **changes):
        self.state.play = replace(self.shiritori, **changes)
        return self

    @property
    def choices(self):
        return self.activity.choices(self.state, self.world)

    @property
    def phase(self):
        return self.state.phase


@dataclass
class SimulatedResident:
    """Each word that they know comes to mind with the chance `recall`, and they say the first."""

    vocabulary: list[str]
    recall: float = 0.25
    _by_start: dict = field(default_factory=dict, repr=False)

    def think(self, state, random):
        """A reading and the seconds that it took, or None."""
        wanted = game_of(state).wanted
        if wanted not in self._by_start:
            fitting = [each for each in self.vocabulary if starts_with(each, wanted)]
            self._by_start[wanted] = fitting
        level, hint = state.progress.hint_level, state.progress.hint
        if level >= hints.CLUE:
            chance = {hints.CLUE: 0.5, hints.OPENING: 0.7, hints.OFFER: 0.9}[level]
            return (hint.reading, random.uniform(2, 8)) if random.random() < chance else None
        used = {link.reading for link in game_of(state).chain}
        recall = self.recall / (3 if level else 1)
        found = [
            (random.uniform(2, 19), each)
            for each in self._by_start[wanted]
            if each not in used and random.random() < recall
        ]
        return min(found)[::-1] if found else None


@cache
def _candidates(theme):
    lexicon = load_lexicon()
    if theme == "none":
        entries = [entry for entry in lexicon if entry.common]
    else:
        entries = filter(None, (lexicon.entry(w.reading) for w in builtin_themes()[theme].words))
    return [entry for entry in entries if next_kana(entry.reading) != "ん"]


def vocabulary(size, seed, theme="none"):
    """Drawn by corpus frequency with noise, which the opponent's own ranking doesn't use."""
    random = Random(seed)
    ranked = sorted(_candidates(theme), key=lambda entry: -entry.frequency + random.gauss(0, 0.7))
    return [entry.reading for entry in ranked[:size]]


def play_session(resident, seed, theme="none", turns=20, on_reply=None, **setup):
    """Plays `turns` of the resident's turns, then says 終わり. Returns the Game."""
    random = Random(seed)
    game = Game(seed, theme, **{"minutes": 60} | setup).speak(YES)
    taken = 0
    while game.phase is not Phase.FINISHED and taken < turns:
        if on_reply:
            on_reply(game)
        chain, wanted = len(game.shiritori.chain), game.shiritori.wanted
        if game.phase is not Phase.LISTENING:
            game.speak(YES)
            continue
        if thought := resident.think(game.state, random):
            game.speak(Utterance(Outcome.WORD, (thought[0],), confidence=0.95), thought[1])
        else:
            game.silence()
        taken += (chain, wanted) != (len(game.shiritori.chain), game.shiritori.wanted)
    return game.speak(Utterance(Outcome.COMMAND, intent=Intent.FINISH))


def unaided_share(turns):
    ended = [t for t in turns if t.accepted and (t.speaker == "resident" or t.kind == "covered")]
    return sum(t.speaker == "resident" and t.hint_level == 0 for t in ended) / len(ended)
