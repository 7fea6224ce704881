"""From the encoder's phonemes to a probability for each word, command and call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_device.hearing.phonemes import Phonemes, phonemes, spelt
from shiritori_device.hearing.vocabulary import USUAL_FREQUENCY, Candidate, load_vocabulary
from shiritori_device.language.intents import intent_of
from shiritori_device.language.scores import Reading, SpeechScores
from shiritori_device.language.utterance import CALLS, Expectation, Intent
from shiritori_device.language.wrapping import cores_of

MOST_READINGS = 12
MOST_WRAPPINGS = 3
LIKELY_ENOUGH = 0.01  # to ask the language whether a noun also means something, as さむい does
SHORTEST_SPOTTED = 3  # morae, of a word inside a sentence
SPOTTED = 0.3  # its share of the sentence's probability, which is enough for a question
REPLIES = frozenset({Intent.YES, Intent.NO, Intent.UNDO})


@dataclass(frozen=True)
class Weights:
    """Each adds to a natural logarithm of odds."""

    # Calibrated on a speaker that training left out, by `training.hearing.calibrate`.
    likelihood: float = 0.72  # times the encoder's own, which is too sure of a stranger
    frequency: float = 0.41  # for each step of Zipf frequency
    common: float = 1.32
    length: float = 0.69  # for each phoneme: the encoder drops a sound sooner than it adds one
    unlisted: float = 5.57
    unlisted_length: float = -0.32  # for each letter that it sounded like
    silence: float = 9.72

    # Chosen, since they describe a game and the recordings are of general vocabulary.
    on_chain: float = 2.0
    off_chain: float = -2.3
    everyday: float = 1.2
    favoured: float = 2.0
    suggested: float = 2.0
    asked_for: float = 4.5  # yes or no after a question, or a theme's name when one is chosen
    wrapped: float = -3.0  # a filler before it, an ending after it, or said twice
    slip: float = 1.8  # for a near miss of the question's answer, in place of `unlisted`
    repeat: float = 8.0  # times the odds, for a reading that the first attempt was sure of


WEIGHTS = Weights()


class Wrapping(NamedTuple):
    """Phonemes around the word, as in えーと、さくらです and さくら、さくら."""

    before: str = ""
    after: str = ""
    times: int = 1

    def around(self, sounds: str) -> str:
        return self.before + sounds * self.times + self.after


class Evidence(NamedTuple):
    candidates: list[Candidate]
    # Each has a row for the bare candidates, and then one for each wrapping.
    lengths: NDArray[np.int_]  # in phonemes
    likelihoods: NDArray[np.float64]  # logarithms
    unlisted: float
    silence: float
    sounded: str


def evidence_in(heard: Phonemes, expectation: Expectation, also: Sequence[str] = ()) -> Evidence:
    sounded = spelt(heard.likeliest)
    wrappings = dict(_wrappings(sounded)) if sounded else {}
    queries = [heard.likeliest, heard.fullest, *wrappings.values()]
    candidates = load_vocabulary().shortlist(queries, expectation, also)
    sounds = [phonemes(each.reading) for each in candidates]
    # No list holds every way to say a call, but the language knows them by their pattern.
    if sounded and phonemes(sounded) not in sounds and (intent := intent_of(sounded)) in CALLS:
        candidates.append(Candidate(sounded, sounded, USUAL_FREQUENCY - 2, intent=intent))
        sounds.append(phonemes(sounded))
    ways = [way.around(each) for way in (Wrapping(), *wrappings) for each in sounds]
    silence, *likelihoods = heard.log_likelihoods(["", *ways])
    explained = np.exp([silence, *dict(zip(ways, likelihoods, strict=True)).values()]).sum()
    return Evidence(
        candidates,
        np.reshape(list(map(len, ways)), (-1, len(sounds))),
        np.reshape(likelihoods, (-1, len(sounds))),
        unlisted=float(np.log(max(1 - explained, 1e-4))),
        silence=silence,
        sounded=sounded,
    )


def probabilities(
    evidence: Evidence, expectation: Expectation, earlier: Sequence[Reading], w: Weights
) -> NDArray[np.float64]:
    """Of each candidate, then of speech that is none of them, and last of silence."""
    fits = w.likelihood * evidence.likelihoods + w.length * evidence.lengths
    fits[1:] += w.wrapped
    before = {each.reading: each.probability for each in earlier}
    priors = [
        _prior(each, expectation, w) + np.log1p(w.repeat * before.get(each.reading, 0))
        for each in evidence.candidates
    ]
    unlisted = w.unlisted + w.unlisted_length * len(evidence.sounded)
    if expectation.question and expectation.question.is_near(evidence.sounded):
        unlisted = max(unlisted, w.slip + w.length * len(phonemes(evidence.sounded)))
    odds = np.append(
        fits.max(axis=0) + priors,
        w.likelihood * np.array([evidence.unlisted, evidence.silence]) + [unlisted, w.silence],
    )
    return np.asarray(np.exp(odds - np.logaddexp.reduce(odds)))


def scored(
    heard: Phonemes, expectation: Expectation, earlier: Sequence[Reading] = (), w: Weights = WEIGHTS
) -> SpeechScores:
    """`earlier` holds the readings of the first attempt, if this is a repeat."""
    evidence = evidence_in(heard, expectation, [each.reading for each in earlier])
    *listed, unlisted, silence = probabilities(evidence, expectation, earlier, w).tolist()
    ranked = sorted(zip(evidence.candidates, listed, strict=True), key=lambda pair: -pair[1])
    readings = (Reading(c.written, c.reading, p, c.intent) for c, p in ranked[:MOST_READINGS])
    return SpeechScores(tuple(map(_with_meaning, readings)), unlisted, silence, evidence.sounded)


def with_transcript(scores: SpeechScores, transcript: str, expected: Expectation) -> SpeechScores:
    """Whisper doesn't know which kana is wanted, and may write しいたけ as 仕田家."""
    scores, written = replace(scores, transcript=transcript), analysed_reading(transcript)
    for word in load_vocabulary().within(scores.sounded, expected):
        is_lost = kana.sound(word.reading) not in kana.sound(kana.to_hiragana(written))
        if is_lost and len(kana.morae(word.reading)) >= SHORTEST_SPOTTED:
            spotted = Reading(word.written, word.reading, SPOTTED * scores.unlisted)
            readings = sorted((spotted, *scores.readings), key=lambda each: -each.probability)
            return replace(
                scores, readings=tuple(readings), unlisted=(1 - SPOTTED) * scores.unlisted
            )
    return scores


def _with_meaning(reading: Reading) -> Reading:
    if reading.intent or reading.probability < LIKELY_ENOUGH:
        return reading
    intent = intent_of(reading.reading)
    return replace(reading, intent=intent) if intent in CALLS else reading


def _wrappings(sounded: str) -> Iterator[tuple[Wrapping, str]]:
    """Each with the phonemes inside it."""
    cores = [core for core in cores_of(sounded) if core.peeled and core.as_answer]
    for core in sorted(cores, key=lambda core: -core.peeled)[:MOST_WRAPPINGS]:
        filler = sounded[: core.peeled - len(core.ending)]
        yield Wrapping(phonemes(filler), phonemes(core.ending)), phonemes(core.text)
    half = sounded[len(sounded) // 2 :]
    if len(half) > 1 and sounded[:2] == half[:2]:
        yield Wrapping(times=2), phonemes(half)


def _prior(candidate: Candidate, expectation: Expectation, w: Weights) -> float:
    """The game tilts the odds, and never replaces what was said."""
    prior = w.frequency * candidate.frequency + w.common * candidate.common
    is_reply = expectation.yes_or_no and candidate.intent in REPLIES
    if is_reply or candidate.reading in expectation.choices:
        return prior + w.on_chain + w.asked_for
    is_call = candidate.intent in CALLS
    # A call keeps pace with the nouns that fit, so that the wanted kana can't outweigh it.
    if not expectation.starts or is_call or _opens(candidate, expectation):
        prior += w.on_chain
    elif not candidate.intent:
        prior += w.off_chain
    if candidate.reading == expectation.suggested:
        return prior + w.suggested
    if candidate.reading in expectation.favoured:
        return prior + w.favoured
    return prior + w.everyday * (is_call or candidate.everyday)


def _opens(candidate: Candidate, expectation: Expectation) -> bool:
    return kana.modern(candidate.reading).startswith(expectation.starts)
