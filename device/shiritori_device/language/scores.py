"""What hearing hands to the policy: probabilities, and no decision."""

from dataclasses import dataclass

from shiritori_device.language.utterance import Intent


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
