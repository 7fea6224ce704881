"""The one policy: from scores to taking a word, asking first, or ringing. It is pure."""

from collections import defaultdict
from dataclasses import replace
from math import exp

from shiritori_device.language.intents import Meaning
from shiritori_device.language.meaning.labels import ANSWER, ANSWER_WITH_MEMORY, MEMORY, TALK
from shiritori_device.language.meaning.mentions import fits, is_everyday
from shiritori_device.language.nouns import Noun
from shiritori_device.language.question import Question
from shiritori_device.language.scores import Match, SentenceScores, TextScores
from shiritori_device.language.speech import Ruby
from shiritori_device.language.thresholds import THRESHOLDS, Thresholds
from shiritori_device.language.utterance import (
    CALLS,
    Expectation,
    Intent,
    Means,
    Outcome,
    Utterance,
    fitting_reading,
    outcome_of,
)

FROG = "かえる"

_URGENT = (Means.CALL, Means.DESPAIR)
# When one utterance holds two things, the first of these wins.
_PRECEDENCE = (
    Means.DESPAIR, Means.CALL, Means.FINISH, Means.NO, Means.NEED, Means.SADNESS, Means.ANSWER
)  # fmt: skip
# Of two meanings that are about as likely, the one that takes precedence is chosen.
_FAVOUR = {Means.DESPAIR: 1.5, Means.FINISH: 1.2, Means.NEED: 1.3, Means.SADNESS: 1.3}
_MEANS_OF_LABELS = {
    **{intent.value: intent.means for intent in Intent},
    **dict.fromkeys((TALK, MEMORY), Means.TALK),
    **dict.fromkeys((ANSWER, ANSWER_WITH_MEMORY), Means.ANSWER),
}
NOTHING = Utterance(Outcome.NONE)


def decide(scores: TextScores, expected: Expectation, t: Thresholds = THRESHOLDS) -> Utterance:
    if scores.listed:
        rest = as_listed(scores.listed, expected)
    elif scores.sentences:
        rest = min((_talk(each, scores.whole, expected, t) for each in scores.sentences), key=rank)
    else:
        rest = as_word(scores.whole) if scores.whole else NOTHING
    if scores.match is None or expected.question is None:
        return rest
    if scores.listed_within and rest.intent not in CALLS:
        rest = _meaning(scores.listed_within, doubtful=True)
    return _attempt(scores.match, rest, expected.question, t)


def is_frog(meaning: Meaning, question: Question | None, starts: tuple[str, ...] = ()) -> bool:
    """かえる is the frog where a frog would do, and otherwise a wish to go home."""
    would_do = question.named(FROG) if question else any(map(FROG.startswith, starts))
    return meaning.intent is Intent.HOME and FROG in meaning.readings and bool(would_do)


def as_listed(meaning: Meaning, expected: Expectation) -> Utterance:
    """A command or a call that would also continue the chain is asked about."""
    if is_frog(meaning, expected.question, expected.starts) and not expected.yes_or_no:
        return Utterance(Outcome.WORD, (FROG,), text=FROG)
    utterance = replace(_meaning(meaning.intent), readings=meaning.readings)
    reading = fitting_reading(utterance, expected.starts)
    return replace(utterance, doubtful=reading is not None and not reading.endswith("ん"))


def _attempt(match: Match, rest: Utterance, question: Question, t: Thresholds) -> Utterance:
    """What the question explains is an answer. Only what outranks an answer displaces it."""
    if not match.offered:
        if match.searching and rest.means in (None, Means.TALK, Means.THINKING, Means.UNKNOWN):
            return _meaning(Intent.SEARCHING)
        is_only_mentioned = rest.means is Means.ANSWER
        return replace(NOTHING, memory=rest.memory) if is_only_mentioned else rest
    attempt = as_word(match.offered[-1], rest.memory)
    if question.many:
        attempt = replace(attempt, run=tuple(Ruby(n.written, n.readings[0]) for n in match.offered))
    if match.doubted:
        attempt = replace(attempt, outcome=Outcome.CONFIRM)
    is_right = any(question.named(noun.readings[0]) for noun in match.offered)
    if rest.intent is None or (match.resembles and rest.confidence < t.over_resemblance):
        if match.resembles or match.is_a_guess or rest.outcome is not Outcome.NONE:
            return attempt
        if is_right:
            is_in_passing = question.many and len(match.rest) > t.talk_a_thing * len(match.offered)
            return rest if is_in_passing else attempt
        return rest if rest.memory or match.rest not in ("", attempt.text) else attempt
    is_weak = rest.intent not in CALLS and rest.confidence < t.over_resemblance
    if is_right and (is_weak or rest.means is Means.NO or rank(attempt) < rank(rest)):
        return attempt
    if is_right and rest.doubtful:  # After a no, it is still an answer.
        return replace(rest, readings=attempt.readings, text=attempt.text, run=attempt.run)
    return rest


def _talk(
    scores: SentenceScores, whole: Noun | None, expected: Expectation, t: Thresholds
) -> Utterance:
    label, probability = _likeliest(scores, expected, t)
    means = _MEANS_OF_LABELS[label]
    intent = None if label in (TALK, MEMORY, ANSWER, ANSWER_WITH_MEMORY) else Intent(label)
    is_urgent, offered = intent in CALLS, scores.offered
    if scores.out_of_context:
        is_buried = intent and is_urgent and probability > t.ask_about_clause
        return _meaning(intent, doubtful=True, inferred=True) if intent and is_buried else NOTHING
    if scores.floor:
        is_sure = scores.length <= t.short_call or (is_urgent and probability >= t.ring)
        reason = intent if intent and is_urgent and scores.floor is not Intent.DESPAIR else None
        inferred = reason not in (None, scores.floor)
        return _meaning(reason or scores.floor, doubtful=not is_sure, inferred=inferred)
    needed = t.over_known_word if whole and whole.known else t.over_unknown_word
    is_meant = intent is not None and probability > (min(needed, t.ring) if is_urgent else needed)
    is_talk = means is Means.TALK and probability > t.over_known_word
    if (
        whole
        and whole.known
        and not is_meant
        and not (is_talk and _is_a_remark(whole, scores, expected))
    ):
        is_better = offered and fits(offered, expected.starts) and not fits(whole, expected.starts)
        return as_word(offered if offered and is_better else whole)
    memory = label in (MEMORY, ANSWER_WITH_MEMORY)
    if means is Means.ANSWER and scores.near:
        return Utterance(Outcome.CONFIRM, (scores.near,), text=scores.near, memory=memory)
    # A noun that is only dwelt on never earns a wrong start.
    is_fitting = offered and (not expected.starts or fits(offered, expected.starts))
    if means is Means.ANSWER and offered and (is_fitting or not memory):
        return as_word(offered, memory)
    if whole and not is_meant and (means is Means.ANSWER or probability <= t.over_known_word):
        return as_word(whole)
    if intent is Intent.NO and expected.starts and not expected.yes_or_no:
        return _meaning(Intent.FINISH, doubtful=True)  # Declining in mid-game is a wish to stop.
    if intent:
        sure = t.ring if is_urgent else t.finish if means in (Means.FINISH, Means.NO) else 0
        meant = _meaning(intent, doubtful=probability < sure, inferred=is_urgent)
        about = scores.about if intent is Intent.ASK_WORD else ""
        return replace(meant, confidence=probability, about=about)
    is_unclear = label == ANSWER and probability > t.over_unknown_word and not expected.question
    return Utterance(Outcome.AGAIN if is_unclear else Outcome.NONE, memory=memory)


def _is_a_remark(whole: Noun, scores: SentenceScores, expected: Expectation) -> bool:
    """偶然ですね is a noun with an ending, as an answer is, but not one that the game looks for."""
    is_looked_for = fits(whole, expected.starts) or is_everyday(whole.readings[0])
    return len(whole.written) < scores.length and not is_looked_for


def _likeliest(scores: SentenceScores, expected: Expectation, t: Thresholds) -> tuple[str, float]:
    """A label, and the probability of its meaning, which other labels may share."""
    reply = t.reply_when_asked if expected.yes_or_no else t.reply_unasked
    is_story = scores.length >= t.story and scores.kanji >= t.story_kanji
    is_more_a_call = sum(scores.kinds[each] for each in CALLS) > 2 * scores.kinds[Intent.DESPAIR]
    talk = t.talk_when_long if is_story and is_more_a_call else t.talk
    chances = _chances(scores, reply, talk)
    is_urgent = _urgency(scores, reply, talk) >= t.ask_about_call
    means = max(_URGENT if is_urgent else chances, key=lambda m: chances[m] * _FAVOUR.get(m, 1))
    if not is_urgent and chances[means] < t.act and means not in _PRECEDENCE[2:]:
        means = Means.TALK
    labels = (each for each in scores.kinds if _MEANS_OF_LABELS[each] is means)
    label = max(labels, key=scores.kinds.__getitem__)
    # Once it is a call, its length doesn't delay it.
    return label, _urgency(scores, reply, t.talk) if is_urgent else chances[means]


def _urgency(scores: SentenceScores, reply: float, talk: float) -> float:
    chances = _chances(scores, min(reply, 1), talk)  # A question never makes a call less likely.
    return chances[Means.CALL] + chances[Means.DESPAIR]


def _chances(scores: SentenceScores, reply: float, talk: float) -> dict[Means, float]:
    answer = exp(scores.evidence)
    tilts = {Means.ANSWER: answer, Means.TALK: talk, Means.YES: reply, Means.NO: reply}
    odds: dict[Means, float] = defaultdict(float)
    for label, probability in scores.kinds.items():
        means = _MEANS_OF_LABELS[label]
        odds[means] += probability * tilts.get(means, 1)
    total = sum(odds.values())
    return {means: weight / total for means, weight in odds.items()}


def _meaning(intent: Intent, *, doubtful: bool = False, inferred: bool = False) -> Utterance:
    return Utterance(outcome_of(intent), intent=intent, doubtful=doubtful, inferred=inferred)


def as_word(noun: Noun, memory: bool = False) -> Utterance:
    return Utterance(Outcome.WORD, noun.readings, noun.known, text=noun.written, memory=memory)


def rank(utterance: Utterance) -> tuple[int, bool]:
    if utterance.means in _PRECEDENCE:
        return _PRECEDENCE.index(utterance.means), utterance.doubtful
    return len(_PRECEDENCE) + (utterance.intent is None), not utterance.memory
