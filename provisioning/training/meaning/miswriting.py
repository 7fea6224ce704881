"""Rewrites a line in the ways that Whisper miswrites speech."""

from collections.abc import Callable
from functools import partial
from random import Random

from shiritori_core.words import kana
from shiritori_core.words.analyser import tokens
from shiritori_core.words.lexicon import load_lexicon

# Each group holds morae that are heard for one another.
ALIKE = (
    "かがたは きぎちひ くぐつふ けげてへ こごとほ さざた しじちひ すずつ せぜて そぞと "
    "たださ てでれ とどろ だらな なまら にみり ぬむる ねめれ のもろ はあわ ばぱま びぴみ "
    "ぶぷむ べぺめ ぼぽも いえ うお やあ ゆう よお わあ をお んう"
)
CHANGES_IN_A_LINE = (1, 1, 2, 2, 3)


def some_way(random: Random) -> Callable[[str], str]:
    ways: list[Callable[[str], str]] = [
        partial(in_kana, random=random),
        partial(in_kana, random=random, share=0.5),
        partial(in_usual_spelling, random=random),
        partial(misheard, random=random),
    ]
    return random.choices(ways, weights=(2, 1.5, 1, 5))[0]


def in_kana(text: str, random: Random, share: float = 1.0) -> str:
    return "".join(
        word.reading if not _is_kana(word.written) and random.random() < share else word.written
        for word in tokens(text)
    )


def in_usual_spelling(text: str, random: Random) -> str:
    """Whisper writes kanji where a person may write kana, and not always the right ones."""
    return "".join(
        homophone(word.reading, random)
        if word.part[0] == "名詞" and len(word.reading) > 1 and random.random() < 0.4
        else word.written
        for word in tokens(text)
    )


def misheard(text: str, random: Random) -> str:
    """A few of its words lose or change a mora, or take other kanji of the same sound."""
    words = [word for word in tokens(text) if word.written]
    written = [word.written for word in words]
    for _ in range(min(random.choice(CHANGES_IN_A_LINE), (len(text) + 4) // 8)):
        at = random.randrange(len(words))
        reading = words[at].reading
        if kana.is_reading(reading):
            sound = with_a_slip(reading, random) if random.random() < 0.6 else reading
            written[at] = homophone(sound, random)
    return "".join(written)


def with_a_slip(reading: str, random: Random) -> str:
    at = random.randrange(len(reading))
    groups = [group for group in ALIKE.split() if reading[at] in group]
    heard = random.choice(random.choice(groups)) if groups and random.random() < 0.75 else ""
    return reading[:at] + heard + reading[at + 1 :]


def homophone(reading: str, random: Random) -> str:
    """Some other writing of the sound, whole or in two parts."""
    cut = random.randrange(len(reading)) if len(reading) > 2 and random.random() < 0.6 else 0
    return _spelling(reading[:cut], random) + _spelling(reading[cut:], random)


def _spelling(reading: str, random: Random) -> str:
    entry = load_lexicon().entry(reading) if len(reading) > 1 else None
    if entry and random.random() < 0.75:
        return entry.written
    return kana.to_katakana(reading) if len(reading) > 1 and random.random() < 0.3 else reading


def _is_kana(text: str) -> bool:
    return kana.is_reading(kana.to_hiragana(text))
