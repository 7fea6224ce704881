"""From probabilities to what the device does: take it, confirm it, ask again or let it pass."""

from collections import defaultdict
from dataclasses import replace

from shiritori_core.words import kana
from shiritori_device.hearing.candidates import Candidate
from shiritori_device.hearing.opinion import Opinion
from shiritori_device.hearing.ranking import Ranking
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import (
    CALLS,
    Expectation,
    Intent,
    Outcome,
    Utterance,
    outcome_of,
)

TAKE = 0.85  # below this, a question costs less than a wrong word would
CONFIRM = 0.08  # below this, the question would nearly always get a no
CALL = 0.25  # a missed call costs more than a needless one
LIKELY_CALL = 0.5  # needs no question first, and no second opinion may overrule it
COMMAND = 0.4  # lower than TAKE, since a command has no question to fall back on
YES = 0.6  # an unclear いいえ must not pass for agreement
# A word that comes with signs of talk, or of noise, needs this much for a question.
AMID_TALK, AMID_NOISE = 0.25, 0.5
THROUGH_NOISE = 0.9  # a command this sure counts, even if one model heard no speech
UNWRITTEN_CALL = 0.8  # a call that no model wrote down is asked about below this
MOST_CANDIDATES = 5


def decide(ranking: Ranking, opinion: Opinion, expectation: Expectation) -> Utterance:
    """`opinion` is that of the best model that listened."""
    refused = set(map(kana.sound, expectation.refused))
    ranked = [(c, p) for c, p in ranking.likeliest() if c.intent or c.sound not in refused]
    words = [(c, p) for c, p in ranked if not c.intent or _is_choice(c, expectation)]
    guess = opinion.guesses[0]
    transcript = "" if opinion.is_noise else guess.text
    unclear = Utterance(
        Outcome.NONE if _is_no_answer(opinion) else Outcome.AGAIN,
        text=transcript,
        confidence=0.0,
        candidates=tuple(candidate.reading for candidate, _ in words[:MOST_CANDIDATES]),
        said=transcript,
    )
    phrases = [(c, p) for c, p in ranked if (c, p) not in words and _may_be_meant(c, p, opinion)]
    if meant := _intent(phrases):
        return replace(_as_intent(*meant, opinion), candidates=unclear.candidates)
    if not words:
        return unclear
    best, probability = words[0]
    # With a refused reading out of the way, the next is worth a question but is no surer.
    remaining = sum(p for _, p in ranked) + float(ranking.probabilities[-1])
    if probability < CONFIRM * remaining:
        return unclear
    if unclear.outcome is Outcome.NONE and probability < (
        AMID_NOISE if opinion.is_noise else AMID_TALK
    ):
        return unclear
    if best.sound in map(kana.sound, guess.meaning.readings) and not opinion.is_noise:
        # It is written as this word, so the doubt that is left is only between words.
        probability /= 1 - float(ranking.probabilities[-1])
    choice = next((c for c in expectation.choices if kana.sound(c) == best.sound), None)
    return replace(
        unclear,
        outcome=Outcome.WORD if probability >= TAKE else Outcome.CONFIRM,
        readings=(choice or best.reading,),
        text=transcript if expectation.choices else best.written,
        confidence=probability,
        said=guess.text if guess.is_wrapped else best.written,
        memory=guess.is_wrapped and guess.meaning.memory,
    )


def certainty(ranking: Ranking) -> float:
    """The probability of the likeliest word, or of all the ways to say the likeliest intent."""
    totals: dict[str, float] = defaultdict(float)
    for candidate, probability in ranking.likeliest():
        totals[candidate.intent or candidate.reading] += probability
    return max(totals.values())


def taken(ranking: Ranking) -> Utterance:
    """The likeliest word, when there is no transcript and no doubt."""
    ranked = ranking.likeliest()
    best, probability = ranked[0]
    return Utterance(
        Outcome.WORD,
        (best.reading,),
        text=best.written,
        confidence=probability,
        candidates=tuple(c.reading for c, _ in ranked if not c.intent)[:MOST_CANDIDATES],
        said=best.written,
    )


def _intent(phrases: list[tuple[Candidate, float]]) -> tuple[Candidate, float] | None:
    calls = [(c, p) for c, p in phrases if c.intent in CALLS]
    if (probability := sum(p for _, p in calls)) >= CALL:
        return calls[0][0], probability
    for phrase, _ in phrases[:MOST_CANDIDATES]:
        probability = sum(p for c, p in phrases if c.intent is phrase.intent)
        if probability >= (YES if phrase.intent is Intent.YES else COMMAND):
            return phrase, probability
    return None


def _as_intent(phrase: Candidate, probability: float, opinion: Opinion) -> Utterance:
    """As the transcript has it, if any guess means the same."""
    assert phrase.intent
    alike = next((g for g in opinion.guesses if g.meaning.intent is phrase.intent), None)
    meaning = alike.meaning if alike else Utterance(Outcome.NONE, said=phrase.written)
    outcome = outcome_of(phrase.intent)
    is_faint_call = outcome is Outcome.HELP and probability < (
        LIKELY_CALL if _wrote_a_call(opinion) else UNWRITTEN_CALL
    )
    is_shaky = outcome is Outcome.HELP and alike is not None and alike.may_be_miswritten
    return replace(
        meaning,
        outcome=outcome,
        readings=understand(phrase.reading).readings if outcome is not Outcome.NONE else (),
        intent=phrase.intent,
        text=phrase.written,
        confidence=min(probability, 1.0),
        doubtful=is_faint_call or ((meaning.doubtful or is_shaky) and not phrase.listed),
    )


def _may_be_meant(phrase: Candidate, probability: float, opinion: Opinion) -> bool:
    """Clatter that sounds like うん must not answer a question, nor hiss pass for いたい."""
    if phrase.intent in CALLS:
        return _wrote_a_call(opinion) or not opinion.is_noise
    if phrase.intent is Intent.YES and phrase.reading.startswith("いい"):  # so like いいえ and いや
        return opinion.guesses[0].meaning.intent is Intent.YES and not opinion.is_noise
    return probability >= THROUGH_NOISE or not opinion.is_noise


def _wrote_a_call(opinion: Opinion) -> bool:
    return any(guess.meaning.intent in CALLS for guess in opinion.guesses)


def _is_choice(candidate: Candidate, expectation: Expectation) -> bool:
    return candidate.sound in map(kana.sound, expectation.choices)


def _is_no_answer(opinion: Opinion) -> bool:
    return opinion.guesses[0].is_talk or opinion.is_noise
