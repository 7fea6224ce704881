"""A simulated resident who learns words and forgets them. Its figures are our own assumptions.

A word that was just said is held for a few questions, and for longer after each recall. It may
also come to last for days: seldom when it was only given, and more often the harder its recall was.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from shiritori_core.records.practice import PracticeWord
from shiritori_core.records.recalls import first_recalls
from shiritori_device.activities.naming import schedule
from shiritori_device.activities.quiz import round_of
from shiritori_device.dialogue.state import Player, Practice
from shiritori_device.language.utterance import Outcome, Utterance
from support.simulation import YES, Game

NAMES = [f"{first}{second}こ" for first in "かさたなま" for second in "ぬねへめ"]
KNOWN = 5  # of them, from the start
SURE = 0.95
NAMES_A_PICTURE = {5: 0.92, 4: 0.75, 3: 0.5}  # by its familiarity
SESSIONS, QUESTIONS, DAYS_APART = 10, 35, 2
FIRST_DAY = date(2026, 4, 1)


@dataclass(frozen=True)
class Memory:
    held_for: float = 5  # questions, by which half is lost; it doubles with each recall
    lasts_for: float = 7  # days, likewise; a later recall adds twice the time that had passed
    lasts_if_given: float = 0.05
    lasts_if_recalled: float = 0.1
    lasts_by_effort: float = 0.5  # more, if there was almost no chance of recalling it


class Learner:
    def __init__(self, memory, seed):
        self.memory, self.random = memory, Random(seed)
        self.known = set(self.random.sample(NAMES, KNOWN))
        self.held, self.lasting = {}, {}  # each word's last time and half-life
        self.day = self.question = 0

    def wake(self, day):
        self.day, self.held = day, {}

    def chance(self, word):
        if word in self.known:
            return SURE
        traces = ((self.held.get(word), self.question), (self.lasting.get(word), self.day))
        return SURE * max(0.5 ** ((now - at[0]) / at[1]) if at else 0 for at, now in traces)

    def recalls(self, word):
        """Unaided. If not, the cues lead them to say it all the same."""
        memory, chance = self.memory, self.chance(word)
        recalled = self.random.random() < chance
        self.question += 1
        held_for = self.held[word][1] * 2 if recalled and word in self.held else memory.held_for
        self.held[word] = self.question, held_for
        effort = memory.lasts_if_recalled + memory.lasts_by_effort * (1 - chance)
        if word in self.lasting and recalled:
            last, half_life = self.lasting[word]
            self.lasting[word] = self.day, half_life + 2 * (self.day - last)
        elif self.random.random() < (effort if recalled else memory.lasts_if_given):
            self.lasting[word] = self.day, memory.lasts_for
        return recalled

    def names_picture(self, familiarity):
        self.question += 1
        return self.random.random() < NAMES_A_PICTURE[familiarity]

    def kept_a_week_later(self):
        """How many of the words that they didn't know they can be expected to recall."""
        self.wake(self.day + 7)
        return sum(self.chance(word) for word in NAMES if word not in self.known)


class Course(NamedTuple):
    succeeded: float  # the share of answers that needed no cue
    kept: float
    sessions: list[list[str]]


def with_the_table(memory, seed):
    learner, recalls, answers, sessions = Learner(memory, seed), [], [], []
    words = tuple(PracticeWord(name, name, name, has_photo=True) for name in NAMES)
    player = Player()
    for number in range(SESSIONS):
        learner.wake(number * DAYS_APART)
        day = FIRST_DAY + timedelta(learner.day)
        practice = Practice(words, schedule.due(NAMES, recalls, 0, day))
        setup = {"activity": "naming", "minutes": 60, "players": (player,)}
        game = Game(seed * SESSIONS + number, practice=practice, **setup).speak(YES)
        for _ in range(QUESTIONS):
            word = round_of(game.state).puzzle.answer
            if word.reading in NAMES:
                answers.append(learner.recalls(word.reading))
            else:
                answers.append(learner.names_picture(word.familiarity))
            if not answers[-1]:
                game.silence()
            game.speak(Utterance(Outcome.WORD, (word.reading,)))
        recalls += first_recalls([
            (number, str(day), t.kind, t.reading, t.accepted, t.hint_level, t.via, False, None)
            for t in game.turns
        ])  # fmt: skip
        sessions.append(list(round_of(game.state).asked[:QUESTIONS]))
        player = game.state.player
    return Course(sum(answers) / len(answers), learner.kept_a_week_later(), sessions)


def in_random_order(memory, seed, sessions=None):
    """The same questions shuffled or, without `sessions`, as many from the list alone."""
    learner, random, answers = Learner(memory, seed), Random(f"order {seed}"), []
    for number in range(SESSIONS):
        learner.wake(number * DAYS_APART)
        asked = (
            random.sample(sessions[number], QUESTIONS)
            if sessions
            else random.choices(NAMES, k=QUESTIONS)
        )
        answers += [
            learner.recalls(word) if word in NAMES else learner.names_picture(5) for word in asked
        ]
    return Course(sum(answers) / len(answers), learner.kept_a_week_later(), [])


def compare(memory, learners):
    """The mean success and words kept: with the table, shuffled, and drawn from the list."""
    ours = [with_the_table(memory, seed) for seed in range(learners)]
    shuffled = [in_random_order(memory, seed, each.sessions) for seed, each in enumerate(ours)]
    drawn = [in_random_order(memory, seed) for seed in range(learners)]
    return [
        Course(*(sum(each[at] for each in courses) / learners for at in (0, 1)), [])
        for courses in (ours, shuffled, drawn)
    ]
