"""What the device says, in a form that can be both shown and pronounced."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Ruby:
    """A word, a name or a lone kana, which must be pronounced as `reading` (hiragana)."""

    written: str
    reading: str


Sentence = tuple[str | Ruby, ...]
Speech = tuple[Sentence, ...]


@dataclass(frozen=True)
class VoiceStyle:
    speed: float = 0.9
    pitch: float = -2.0  # semitones
    volume: float = 0.7


def caption(speech: Speech) -> str:
    parts = (part for sentence in speech for part in sentence)
    return "".join(part if isinstance(part, str) else part.written for part in parts)
