"""Simulated residents' thirty sessions, for measuring how often the flag is raised."""

from random import Random

from shiritori_dashboard.sessions.attempts import attempts
from shiritori_dashboard.sessions.measures.tally import Tally, tally
from shiritori_dashboard.sessions.measures.trends import (
    BASELINE,
    LEAST_RISE,
    WATCHED,
    WINDOW,
    series,
    worse_run,
)
from shiritori_dashboard.sessions.measures.visits import Visit
from shiritori_device.dialogue.state import Player
from support.played import covered, reviewed, said
from support.simulation import SimulatedResident, play_session, vocabulary


def flagged(tallies):
    window = [Visit(None, 0, None, each) for each in tallies]
    return [
        each
        for each in WATCHED
        if worse_run([value for _, value in series(window, each)], LEAST_RISE[each])
    ]


def gaussian(seed, support_fall=0, time_fall=0):
    """The falls are in standard deviations, over the last ten sessions."""
    random = Random(seed)
    return [
        Tally(
            played=True,
            support=random.gauss(30 + 5 * support_fall * (session >= BASELINE), 5),
            answer_seconds=random.gauss(8 + time_fall * (session >= BASELINE), 1),
        )
        for session in range(WINDOW)
    ]


def near_perfect(seed):
    """From 93% to 99% of turns are unaided, so many sessions tie at no support."""
    random = Random(seed)
    unaided, needing_help = (
        random.uniform(0.93, 0.99),
        [said(hint_level=1), said(hint_level=2), covered()],
    )
    answers = [said(answer_seconds=tenths / 10) for tenths in range(15, 60)]
    return [
        tally(
            reviewed(
                random.choice(answers if random.random() < unaided else needing_help)
                for _ in range(15)
            ),
            0,
        )
        for _ in range(WINDOW)
    ]


def _unaided_words(game):
    tried = attempts(reviewed(game.turns))
    return {each.word.reading for each in tried if each.outcome == "unaided"}


def _play(resident, random, earlier, count):
    """The level and the resident's own words carry over between sessions, as on the table."""
    games = list(earlier)
    own = {reading for game in games for reading in _unaided_words(game)}
    for _ in range(count):
        level = games[-1].state.player.level if games else Player().level
        player = Player(level=level, vocabulary=frozenset(own))
        games.append(play_session(resident, random.getrandbits(32), players=(player,)))
        own |= _unaided_words(games[-1])
    return games


def against_the_opponent(seed, size, kept_shares):
    """Thirty sessions of the real game for each share of the vocabulary kept in the last ten."""
    random = Random(seed)
    words = vocabulary(size, seed)
    baseline = _play(SimulatedResident(words), random, [], BASELINE)
    for share in kept_shares:
        later = SimulatedResident(random.sample(words, round(size * share)))
        games = _play(later, random, baseline, WINDOW - BASELINE)
        yield [tally(reviewed(game.turns), 0) for game in games]
