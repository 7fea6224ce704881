"""The policy for speech: weighs the encoder's readings against what the transcript means."""

from collections import defaultdict
from dataclasses import replace

from shiritori_core.words import kana
from shiritori_device.language.intents import Meaning, plain_meaning
from shiritori_device.language.nouns import Noun
from shiritori_device.language.policy import NOTHING, as_listed, as_word, rank
from shiritori_device.language.scores import (
    Reading,
    SpeechScores,
)
from shiritori_device.language.thresholds import THRESHOLDS, Thresholds
from shiritori_device.language.utterance import (
    CALLS,
    Expectation,
    Intent,
    Means,
    Outcome,
    Utterance,
    fitting_reading,
)

MOST_CANDIDATES = 5


def decide_speech(
    scores: SpeechScores,
    written: Utterance | None,
    expected: Expectation,
    t: Thresholds = THRESHOLDS,
) -> Utterance:
    """`written` is what the transcript means, if there is one."""
    refused = set(map(kana.sound, expected.refused))
    words = [
        each
        for each in scores.readings
        if (not each.intent or _is_expected(each.reading, expected))
        and kana.sound(each.reading) not in refused
    ]
    phrases = [each for each in scores.readings if each.intent and each not in words]
    heard = _spoken_phrase(phrases, expected, t) or _spoken_word(words, scores, expected, t)
    if written and written.means is not Means.UNKNOWN:
        heard = _written_or_heard(written, heard, scores.sounded, expected, t)
    return replace(heard, candidates=tuple(each.reading for each in words[:MOST_CANDIDATES]))


def _written_or_heard(
    written: Utterance, heard: Utterance, sounded: str, expected: Expectation, t: Thresholds
) -> Utterance:
    """Whisper writes what people usually say, so a word is taken only if it sounded so too."""
    if written.inferred and written.intent in (Intent.HOME, Intent.DESPAIR):
        # It is a guess from a guess, and unlike pain or a fall it can wait for a question.
        written = replace(written, doubtful=True)
    if heard.intent in CALLS:
        return min(written, heard, key=rank)
    is_likely = heard.means is Means.ANSWER and heard.confidence >= t.over_talk
    if written.means is not Means.ANSWER:
        return heard if is_likely and not written.intent else written
    sounds = set(map(kana.sound, written.readings))
    if sounds.intersection(map(kana.sound, expected.refused)):
        return heard
    agrees = not sounded or any(sound in kana.sound(sounded) for sound in sounds)
    if expected.question:
        is_slip = heard.readings and not heard.known
        is_right = written.run or any(map(expected.question.named, written.readings))
        return written if agrees or (is_right and not is_slip) else heard
    # Whisper may have lost the first sound of a word that doesn't fit, as in 鍵 for 木陰.
    if agrees and (not expected.starts or fitting_reading(written, expected.starts)):
        return written
    asked = replace(written, outcome=Outcome.CONFIRM, confidence=t.over_talk)
    return heard if is_likely and not agrees else asked


def _spoken_phrase(
    phrases: list[Reading], expected: Expectation, t: Thresholds
) -> Utterance | None:
    """All the ways to say one thing count together, and so do all calls."""
    totals: dict[Intent | None, float] = defaultdict(float)
    for phrase in phrases:
        totals[Intent.HELP if phrase.intent in CALLS else phrase.intent] += phrase.probability
    urgent = totals[Intent.HELP]
    for phrase in sorted(phrases, key=lambda each: each.intent not in CALLS):
        assert phrase.intent
        is_call = phrase.intent in CALLS
        needed = t.yes if phrase.intent is Intent.YES else t.command
        probability = urgent if is_call else totals[phrase.intent]
        if probability >= (t.ask_about_spoken_call if is_call else needed):
            as_text = plain_meaning(phrase.reading, {})
            meant = as_listed(Meaning(phrase.intent, as_text.readings if as_text else ()), expected)
            is_faint = meant.intent in CALLS and urgent < t.ring_spoken_call
            return replace(
                meant,
                text=meant.text or phrase.written,
                said=phrase.written,
                confidence=min(probability, 1.0),
                doubtful=meant.doubtful or is_faint,
            )
    return None


def _spoken_word(
    words: list[Reading], scores: SpeechScores, expected: Expectation, t: Thresholds
) -> Utterance:
    if scores.silence >= t.silence:
        return NOTHING
    question, best = expected.question, words[0] if words else Reading("", "", 0.0)
    probability, least, sure = best.probability, t.confirm, t.take
    if question and (answer := question.named(best.reading)):
        probability = sum(w.probability for w in words if question.named(w.reading) is answer)
        least, sure = (t.gather, t.gather) if question.many else (t.offer_answer, t.take)
    elif question:
        least = t.take  # To ask about a slip is to say it back.
    elif expected.yes_or_no:
        least = t.word_for_reply
    if probability < max(least, scores.silence):
        is_slip = question and scores.unlisted >= t.take and question.is_near(scores.sounded)
        slip = Noun(scores.sounded, (scores.sounded,), known=False)
        return as_word(slip) if is_slip else Utterance(Outcome.AGAIN, confidence=0.0)
    choice = next((c for c in expected.choices if kana.sound(c) == kana.sound(best.reading)), None)
    return Utterance(
        Outcome.WORD if probability >= sure else Outcome.CONFIRM,
        (choice or best.reading,),
        text=best.written,
        confidence=min(probability, 1.0),
        said=best.written,
    )


def _is_expected(reading: str, expected: Expectation) -> bool:
    """A command or a call that is the very answer, or a theme's name, is heard as that."""
    question = expected.question
    is_the_answer = question is not None and not question.many and question.named(reading)
    return bool(is_the_answer) or kana.sound(reading) in map(kana.sound, expected.choices)
