"""Decides what a sentence means, from the classifier's opinion and what the game is waiting for."""

from math import exp
from typing import NamedTuple

from shiritori_device.language.meaning.classifier import Opinion
from shiritori_device.language.meaning.labels import (
    ANSWER,
    ANSWER_WITH_MEMORY,
    MEMORY,
    TALK,
    WITHOUT_INTENT,
)
from shiritori_device.language.meaning.mentions import Mention, fits
from shiritori_device.language.utterance import CALLS, Intent, Means, means_of

# A missed call costs far more than a question, so the table asks at a low probability.
ASK_ABOUT_A_CALL = 0.13
SURE_OF_A_CALL = 0.45
SURE_OF_FINISHING = 0.7
WORTH_ACTING_ON = 0.3
# Log-odds of being offered. A noun seldom has the wanted kana by chance, so that one needs less.
OFFERED_AND_FITTING = -3.0
OFFERED = -1.5
MOST_EVIDENCE = 4.0
# How much likelier than in the training lines a yes or a no is, after a question and otherwise.
WHEN_ASKED = 8.0
WHEN_NOT_ASKED = 0.3
# Of two meanings that are about as likely, the one that outranks the other is taken.
PRIORITY = {Means.FINISH: 1.2, Means.NEED: 1.3, Means.SADNESS: 1.3}

_MEANS_OF_LABELS = {
    **{intent.value: means_of(intent) for intent in Intent},
    **dict.fromkeys((TALK, MEMORY), Means.TALK),
    **dict.fromkeys((ANSWER, ANSWER_WITH_MEMORY), Means.ANSWER),
}


class Verdict(NamedTuple):
    label: str
    probability: float  # of its meaning, which other labels may share
    mention: Mention | None = None  # the noun that is offered
    doubtful: bool = False

    @property
    def intent(self) -> Intent | None:
        return None if self.label in WITHOUT_INTENT else Intent(self.label)


def weigh(opinion: Opinion, starts: tuple[str, ...], asked: bool) -> Verdict:
    mention, evidence = _offered(opinion, starts)
    reply = WHEN_ASKED if asked else WHEN_NOT_ASKED
    tilts = {Means.ANSWER: exp(evidence), Means.YES: reply, Means.NO: reply}
    odds = {label: p * tilts.get(_MEANS_OF_LABELS[label], 1) for label, p in opinion.kinds.items()}
    total = sum(odds.values())
    chances = dict.fromkeys(Means, 0.0)
    for label, weight in odds.items():
        chances[_MEANS_OF_LABELS[label]] += weight / total

    def likeliest(means: Means) -> str:
        return max(
            (label for label in odds if _MEANS_OF_LABELS[label] is means), key=odds.__getitem__
        )

    urgent = sum(odds[intent] for intent in CALLS) / total
    if urgent >= ASK_ABOUT_A_CALL:
        means = Means.DESPAIR if chances[Means.DESPAIR] * 1.5 > chances[Means.CALL] else Means.CALL
        return Verdict(likeliest(means), urgent, doubtful=urgent < SURE_OF_A_CALL)
    means = max(chances, key=lambda means: chances[means] * PRIORITY.get(means, 1))
    if chances[means] < WORTH_ACTING_ON and means not in (Means.ANSWER, *PRIORITY):
        means = Means.TALK
    if means is Means.NO and starts and not asked:  # Declining in mid-game is a wish to stop.
        return Verdict(Intent.FINISH, chances[means], doubtful=True)
    doubtful = means is Means.FINISH and chances[means] < SURE_OF_FINISHING
    return Verdict(likeliest(means), chances[means], mention, doubtful)


def _offered(opinion: Opinion, starts: tuple[str, ...]) -> tuple[Mention | None, float]:
    """The noun, and the log-odds that it adds to the sentence's being an answer."""
    offers = opinion.offers
    fitting = max((m for m in offers if fits(m.noun, starts)), key=offers.__getitem__, default=None)
    best = max(offers, key=offers.__getitem__, default=None)
    if fitting and best and offers[fitting] > OFFERED_AND_FITTING:
        is_fragment = fitting.overlaps(best) and offers[best] > max(offers[fitting] + 3, OFFERED)
        if not is_fragment:
            return fitting, min(offers[fitting] - OFFERED_AND_FITTING, MOST_EVIDENCE)
    return best if best and offers[best] > OFFERED else None, -2.0 if starts else 0.0
