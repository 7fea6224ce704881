"""What hearing, the matcher and the classifier hand to the policy: evidence, and no decision."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from shiritori_device.language.intents import Meaning
from shiritori_device.language.nouns import Noun
from shiritori_device.language.utterance import Intent


class Match(NamedTuple):
    offered: tuple[Noun, ...] = ()  # the last one stands, unless each counts. A slip isn't `known`
    rest: str = ""  # what the question doesn't explain, which may yet be a call
    searching: bool = False  # ほ、ほ; or the question said over again
    doubted: bool = False  # すいかじゃない may be a guess or a denial
    # What is offered is only like the answer, and so is still in `rest`.
    resembles: bool = False
    is_a_guess: bool = False  # it is put forward as an answer is: これは虎だ


@dataclass(frozen=True)
class Reading:
    """A word, a command or a short call that may have been said."""

    written: str
    reading: str
    probability: float
    intent: Intent | None = None


@dataclass(frozen=True)
class SpeechScores:
    """The readings' probabilities, `unlisted` and `silence` add up to one at most."""

    readings: tuple[Reading, ...] = ()  # likeliest first
    unlisted: float = 0.0  # speech that is none of them
    silence: float = 0.0  # nobody spoke: a cough, or the television
    sounded: str = ""  # the kana that it sounded like, with no lexicon
    transcript: str = ""  # of a sentence


@dataclass(frozen=True)
class SentenceScores:
    """The classifier's, for a sentence or a stretch of long talk."""

    kinds: Mapping[str, float]  # the probability of each label
    length: int  # characters
    kanji: int = 0  # of those
    offered: Noun | None = None
    evidence: float = 0.0  # the log-odds that this noun adds to its being an answer
    near: str | None = None  # a word with the wanted kana, which it may have been a slip for
    floor: Intent | None = None  # a clause ends in one of the plainest calls
    about: str = ""  # the word that it asks about, if it is such a question
    out_of_context: bool = False  # a clause of a long story, scored alone


@dataclass(frozen=True)
class TextScores:
    """All but `match` are of the text that the question leaves unexplained."""

    match: Match | None = None  # None when no question stands
    listed: Meaning | None = None  # it is a short command or a plain call, and no more
    listed_within: Intent | None = None  # a plain call among the words that were offered
    whole: Noun | None = None  # all of it taken as one word, if it looks like one
    sentences: tuple[SentenceScores, ...] = ()  # none for a lone noun
