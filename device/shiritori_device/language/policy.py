"""The one policy: from scores to taking a word, asking first, or ringing. It is pure."""

from collections import defaultdict
from dataclasses import dataclass, replace
from math import exp

from shiritori_core.words import kana
from shiritori_device.language.intents import Meaning, plain_meaning
from shiritori_device.language.meaning.labels import ANSWER, ANSWER_WITH_MEMORY, MEMORY, TALK
from shiritori_device.language.meaning.mentions import fits, is_everyday
from shiritori_device.language.nouns import Noun
from shiritori_device.language.question import Question
from shiritori_device.language.scores import (
    Match,
    Reading,
    SentenceScores,
    SpeechScores,
    TextScores,
)
from shiritori_device.language.speech import Ruby
from shiritori_device.language.utterance import (
    CALLS,
    Expectation,
    Intent,
    Means,
    Outcome,
    Utterance,
    fitting_reading,
    means_of,
    outcome_of,
)


@dataclass(frozen=True)
class Thresholds:
    """Probabilities, unless a line says otherwise."""

    # Of text.
    ask_about_call: float = 0.27  # a missed call costs far more than a question
    ring: float = 0.55
    ask_about_clause: float = 0.9  # of a call in one clause of a long story
    short_call: int = 12  # characters; so few leave no room for a story round a plain call
    story: int = 20  # characters; few calls are so long, and most memories are
    story_kanji: int = 3  # among them, since a short call takes as many in kana
    talk_a_thing: int = 11  # characters; in more talk, a theme's things are only mentioned
    finish: float = 0.7  # below it, the table asks first
    act: float = 0.3  # below it, a command or a question is only talk
    over_known_word: float = 0.8  # what another meaning needs, when all of it is a known word
    over_unknown_word: float = 0.5
    over_resemblance: float = 0.95  # and when it is nearly the answer: 落ちない, for 落ちる
    # Times as likely at the table as in training, half of which is talk.
    talk: float = 0.15
    talk_when_long: float = 0.5  # against a call, but not against despair, which takes many words
    reply_when_asked: float = 20.0  # a yes or a no
    reply_unasked: float = 0.3

    # Of speech.
    take: float = 0.8  # below it, a question costs less than a wrong word would
    confirm: float = 0.08  # below it, the question would nearly always get a no
    offer_answer: float = 0.5  # to ask about a riddle's answer is to give it away
    word_for_reply: float = 0.5  # to ask about a word, when a yes or a no was wanted
    command: float = 0.4  # lower than `take`, since a command has no question to fall back on
    yes: float = 0.6  # an unclear いいえ must not pass for agreement
    ask_about_spoken_call: float = 0.25
    ring_spoken_call: float = 0.7
    silence: float = 0.5
    over_talk: float = 0.2  # a word this likely is asked about, though it was written as talk


THRESHOLDS = Thresholds()
FROG = "かえる"
MOST_CANDIDATES = 5

# When one utterance holds two things, the first of these wins.
_PRECEDENCE = (
    Means.DESPAIR, Means.CALL, Means.FINISH, Means.NO, Means.NEED, Means.SADNESS, Means.ANSWER
)  # fmt: skip
# Of two meanings that are about as likely, the one that takes precedence is chosen.
_FAVOUR = {Means.DESPAIR: 1.5, Means.FINISH: 1.2, Means.NEED: 1.3, Means.SADNESS: 1.3}
_MEANS_OF_LABELS = {
    **{intent.value: means_of(intent) for intent in Intent},
    **dict.fromkeys((TALK, MEMORY), Means.TALK),
    **dict.fromkeys((ANSWER, ANSWER_WITH_MEMORY), Means.ANSWER),
}
_NOTHING = Utterance(Outcome.NONE)


def decide(scores: TextScores, expected: Expectation, t: Thresholds = THRESHOLDS) -> Utterance:
    if scores.listed:
        rest = _listed(scores.listed, expected)
    elif scores.sentences:
        rest = min((_talk(each, scores.whole, expected, t) for each in scores.sentences), key=_rank)
    else:
        rest = _word(scores.whole) if scores.whole else _NOTHING
    if scores.match is None or expected.question is None:
        return rest
    if scores.listed_within and rest.intent not in CALLS:
        rest = _meaning(scores.listed_within, doubtful=True)
    return _attempt(scores.match, rest, expected.question, t)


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


def is_frog(meaning: Meaning, question: Question | None, starts: tuple[str, ...] = ()) -> bool:
    """かえる is the frog where a frog would do, and otherwise a wish to go home."""
    would_do = question.named(FROG) if question else any(map(FROG.startswith, starts))
    return meaning.intent is Intent.HOME and FROG in meaning.readings and bool(would_do)


def _listed(meaning: Meaning, expected: Expectation) -> Utterance:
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
        return replace(_NOTHING, memory=rest.memory) if is_only_mentioned else rest
    attempt = _word(match.offered[-1], rest.memory)
    if question.many:
        attempt = replace(attempt, run=tuple(Ruby(n.written, n.readings[0]) for n in match.offered))
    if match.doubted:
        attempt = replace(attempt, outcome=Outcome.CONFIRM)
    is_right = any(question.named(noun.readings[0]) for noun in match.offered)
    if rest.intent is None or (match.resembles and rest.confidence < t.over_resemblance):
        if match.resembles or rest.outcome is not Outcome.NONE:
            return attempt
        if is_right:
            is_in_passing = question.many and len(match.rest) > t.talk_a_thing * len(match.offered)
            return rest if is_in_passing else attempt
        return rest if rest.memory or match.rest not in ("", attempt.text) else attempt
    is_weak = rest.intent not in CALLS and rest.confidence < t.over_resemblance
    if is_right and (is_weak or rest.means is Means.NO or _rank(attempt) < _rank(rest)):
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
        return _meaning(intent, doubtful=True, inferred=True) if intent and is_buried else _NOTHING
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
        return _word(offered if offered and is_better else whole)
    memory = label in (MEMORY, ANSWER_WITH_MEMORY)
    if means is Means.ANSWER and scores.near:
        return Utterance(Outcome.CONFIRM, (scores.near,), text=scores.near, memory=memory)
    # A noun that is only dwelt on never earns a wrong start.
    is_fitting = offered and (not expected.starts or fits(offered, expected.starts))
    if means is Means.ANSWER and offered and (is_fitting or not memory):
        return _word(offered, memory)
    if whole and not is_meant and (means is Means.ANSWER or probability <= t.over_known_word):
        return _word(whole)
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
    if (urgent := _urgency(scores, reply, talk)) >= t.ask_about_call:
        urgent = _urgency(scores, reply, t.talk)  # Once it is a call, its length doesn't delay it.
    among = (Means.CALL, Means.DESPAIR) if urgent >= t.ask_about_call else tuple(chances)
    means = max(among, key=lambda each: chances[each] * _FAVOUR.get(each, 1))
    if urgent < t.ask_about_call and chances[means] < t.act and means not in _PRECEDENCE[2:]:
        means = Means.TALK
    labels = (each for each in scores.kinds if _MEANS_OF_LABELS[each] is means)
    label = max(labels, key=scores.kinds.__getitem__)
    return label, urgent if urgent >= t.ask_about_call else chances[means]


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


def _written_or_heard(
    written: Utterance, heard: Utterance, sounded: str, expected: Expectation, t: Thresholds
) -> Utterance:
    """Whisper writes what people usually say, so a word is taken only if it sounded so too."""
    if written.inferred and written.intent in (Intent.HOME, Intent.DESPAIR):
        # It is a guess from a guess, and unlike pain or a fall it can wait for a question.
        written = replace(written, doubtful=True)
    if heard.intent in CALLS:
        return min(written, heard, key=_rank)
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
            meant = _listed(Meaning(phrase.intent, as_text.readings if as_text else ()), expected)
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
        return _NOTHING
    question, best = expected.question, words[0] if words else Reading("", "", 0.0)
    probability, least, sure = best.probability, t.confirm, t.take
    if question and (answer := question.named(best.reading)):
        probability = sum(w.probability for w in words if question.named(w.reading) is answer)
        least, sure = t.offer_answer, t.offer_answer if question.many else t.take
    elif question:
        least = t.take  # To ask about a slip is to say it back.
    elif expected.yes_or_no:
        least = t.word_for_reply
    if probability < max(least, scores.silence):
        is_slip = question and scores.unlisted >= t.take and question.is_near(scores.sounded)
        slip = Noun(scores.sounded, (scores.sounded,), known=False)
        return _word(slip) if is_slip else Utterance(Outcome.AGAIN, confidence=0.0)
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


def _meaning(intent: Intent, *, doubtful: bool = False, inferred: bool = False) -> Utterance:
    return Utterance(outcome_of(intent), intent=intent, doubtful=doubtful, inferred=inferred)


def _word(noun: Noun, memory: bool = False) -> Utterance:
    return Utterance(Outcome.WORD, noun.readings, noun.known, text=noun.written, memory=memory)


def _rank(utterance: Utterance) -> tuple[int, bool]:
    if utterance.means in _PRECEDENCE:
        return _PRECEDENCE.index(utterance.means), utterance.doubtful
    return len(_PRECEDENCE) + (utterance.intent is None), not utterance.memory
