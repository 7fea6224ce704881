"""From probabilities to what the device does: take it, confirm it, ask again or let it pass."""

from collections import defaultdict
from dataclasses import replace

from shiritori_core.words import kana
from shiritori_device.hearing.acoustics import voicing
from shiritori_device.hearing.candidates import Candidate
from shiritori_device.hearing.opinion import LONGEST_WORD_SECONDS, NO_SPEECH, Opinion
from shiritori_device.hearing.ranking import Ranking
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import CALLS, Expectation, Intent, Outcome, Utterance

TAKE = 0.93  # below this, a question costs less than a wrong word would
CONFIRM = 0.12  # below this, the question would nearly always get a no
CALL = 0.25  # a missed call costs more than a needless one
COMMAND = 0.4  # lower than TAKE, since a command has no question to fall back on
YES = 0.6  # an unclear いいえ must not pass for agreement
LONGEST_COMMAND = 24  # morae; a command's words inside anything longer are only talk
AMID_TALK = 0.5  # a word that comes with signs of talk or noise needs this much for a question
INDISTINCT = -2.5  # the log probability of the best guess
BREATHY = 0.7
LONGEST_ANSWER_SECONDS = 7.0  # a word with all its fillers
MOST_CANDIDATES = 5


def decide(ranking: Ranking, opinion: Opinion, expectation: Expectation) -> Utterance:
    """`opinion` is that of the best model that listened."""
    refused = set(map(kana.sound, expectation.refused))
    ranked = [(c, p) for c, p in ranking.likeliest() if c.intent or c.sound not in refused]
    words = [(c, p) for c, p in ranked if not c.intent or _is_choice(c, expectation)]
    transcript = opinion.guesses[0].text
    unclear = Utterance(
        Outcome.NONE if _is_no_answer(opinion) else Outcome.AGAIN,
        text=transcript,
        confidence=0.0,
        candidates=tuple(candidate.reading for candidate, _ in words[:MOST_CANDIDATES]),
    )
    phrases = [(c, p) for c, p in ranked if (c, p) not in words and _may_be_meant(c, opinion)]
    if meant := _intent(phrases, unclear):
        return meant
    if not words:
        return unclear
    best, probability = words[0]
    # With a refused reading out of the way, the next is worth a question but is no surer.
    remaining = sum(p for _, p in ranked) + float(ranking.probabilities[-1])
    if probability < CONFIRM * remaining:
        return unclear
    if unclear.outcome is Outcome.NONE and probability < AMID_TALK:
        return unclear
    choice = next((c for c in expectation.choices if kana.sound(c) == best.sound), None)
    return replace(
        unclear,
        outcome=Outcome.WORD if probability >= TAKE else Outcome.CONFIRM,
        readings=(choice or best.reading,),
        text=transcript if expectation.choices else best.written,
        confidence=probability,
    )


def certainty(ranking: Ranking) -> float:
    """The probability of the likeliest word, or of all the ways to say the likeliest intent."""
    totals: dict[str, float] = defaultdict(float)
    for candidate, probability in ranking.likeliest():
        totals[candidate.intent or candidate.reading] += probability
    return max(totals.values())


def _intent(phrases: list[tuple[Candidate, float]], unclear: Utterance) -> Utterance | None:
    calls = [(c, p) for c, p in phrases if c.intent in CALLS]
    if (probability := sum(p for _, p in calls)) >= CALL:
        return _as_intent(calls[0][0], Outcome.HELP, probability, unclear)
    for phrase, _ in phrases[:MOST_CANDIDATES]:
        probability = sum(p for c, p in phrases if c.intent is phrase.intent)
        if probability >= (YES if phrase.intent is Intent.YES else COMMAND):
            outcome = Outcome.NONE if phrase.intent is Intent.THINKING else Outcome.COMMAND
            return _as_intent(phrase, outcome, probability, unclear)
    return None


def _as_intent(
    phrase: Candidate, outcome: Outcome, probability: float, unclear: Utterance
) -> Utterance:
    as_noun = understand(phrase.reading).readings
    return replace(
        unclear,
        outcome=outcome,
        readings=as_noun if outcome is not Outcome.NONE else (),
        intent=phrase.intent,
        text=phrase.written,
        confidence=min(probability, 1.0),
    )


def _may_be_meant(phrase: Candidate, opinion: Opinion) -> bool:
    """Clatter that sounds like うん must not answer a question, nor hiss pass for いたい."""
    if phrase.intent in CALLS:
        is_written = any(guess.meaning.intent in CALLS for guess in opinion.guesses)
        return is_written or not _is_noise(opinion)
    if phrase.intent is Intent.YES and phrase.reading.startswith("いい"):  # so like いいえ and いや
        return opinion.guesses[0].meaning.intent is Intent.YES and not _is_noise(opinion)
    return len(kana.morae(phrase.reading)) <= LONGEST_COMMAND and not _is_noise(opinion)


def _is_choice(candidate: Candidate, expectation: Expectation) -> bool:
    return candidate.sound in map(kana.sound, expectation.choices)


def _is_no_answer(opinion: Opinion) -> bool:
    best = opinion.guesses[0]
    is_word = best.meaning.outcome is Outcome.WORD
    is_long = opinion.seconds > (LONGEST_ANSWER_SECONDS if is_word else LONGEST_WORD_SECONDS)
    return is_long or best.is_talk or _is_noise(opinion)


def _is_noise(opinion: Opinion) -> bool:
    """A sneeze or a cough is both breathy and indistinct. A hoarse はい is only breathy."""
    is_indistinct = opinion.guesses[0].log_probability < INDISTINCT
    return opinion.no_speech >= NO_SPEECH or (is_indistinct and voicing(opinion.samples) < BREATHY)
