"""A sentence as the models see it: its writing, its sound and its words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.analyser import Token, tokens
from shiritori_core.words.lexicon import load_lexicon

PAUSE = "、"
_LONG_AGO = frozenset({"昔", "頃", "時", "時分", "当時", "若い", "戦争", "戦時", "年", "去年"})
_HELPERS = frozenset({"居る", "為る", "成る", "来る", "仕舞う", "有る", "もん", "物", "こと"})


class Unit(NamedTuple):
    """One kana, or a run of other writing that is read as a whole. Words begin and end on units."""

    start: int
    end: int
    reading: str
    word: Token
    opens_word: bool
    closes_word: bool


class Parsed:
    def __init__(self, pieces: list[str]) -> None:
        """Every pause is written alike, because neither typists nor Whisper agree on them."""
        self.text = PAUSE.join(pieces)

    @cached_property
    def words(self) -> tuple[Token, ...]:
        return tokens(self.text)

    @cached_property
    def units(self) -> list[Unit]:
        units, at = [], 0
        for word in self.words:
            parts = _parts(word)
            for index, (length, reading) in enumerate(parts, start=1):
                units.append(Unit(at, at + length, reading, word, index == 1, index == len(parts)))
                at += length
        return units

    def reading(self, first: int = 0, stop: int | None = None) -> str:
        return "".join(unit.reading for unit in self.units[first:stop])

    def features(self) -> list[str]:
        """Runs of its letters, of its sounds and of its words."""
        written = f"^{self.text.replace(PAUSE, '')}$"
        sound = f"^{kana.sound(self.reading().replace(PAUSE, ''))}$"
        words = [word for word in self.words if word.written != PAUSE]
        sounds = ["^", *(word.reading for word in words), "$"]
        parts = ["^", *(_grammar(word) for word in words), "$"]
        lemmas = [word.lemma for word in words]
        return [
            *(f"w{run}" for size in (1, 2, 3) for run in _runs(written, size)),
            *(f"s{run}" for size in (2, 3, 4, 5) for run in _runs(sound, size)),
            *(f"t{word.reading}/{word.part[0]}" for word in words),
            *(f"b{'/'.join(sounds[at : at + 2])}" for at in range(len(sounds) - 1)),
            *(f"g{'/'.join(parts[at : at + 3])}" for at in range(len(parts) - 2)),
            *(f"l{'/'.join(run)}" for size in (1, 2, 3) for run in _runs(lemmas, size)),
            *(f"c{category}" for word in words for category in _categories(word)),
            *_in_time(words),
            *_false_starts(self.reading().split(PAUSE)),
            f"n{len(sound) // 4}",
        ]


def _parts(word: Token) -> list[tuple[int, str]]:
    """Kana is cut letter by letter, since the analyser is often wrong about where its words end."""
    if kana.to_hiragana(word.written) == word.reading and len(word.reading) == len(word.written):
        return [(1, letter) for letter in word.reading]
    return [(len(word.written), word.reading)] if word.written else []


def _false_starts(pieces: list[str]) -> Iterator[str]:
    """As in ほ、ほ, whatever the kana."""
    for piece, following in pairwise(pieces):
        if len(piece) <= 2 and following.startswith(piece[:1]):
            yield f"f{len(piece)}/{min(len(following), 3)}"
            yield f"ff{min(max(map(len, pieces)), 4)}"


def _in_time(words: list[Token]) -> Iterator[str]:
    """痛い is a call only while it is so: not before a past tense, nor in a tale of long ago."""
    lemmas = [word.lemma for word in words]
    last_past = max((at for at, lemma in enumerate(lemmas) if lemma == "た"), default=-1)
    is_long_ago = not _LONG_AGO.isdisjoint(lemmas)
    telling = [at for at, word in enumerate(words) if _is_telling(word)]
    for at in telling:
        yield f"p{lemmas[at]}/{at < last_past}/{is_long_ago}"
    for at in telling[-1:]:
        yield f"e{lemmas[at]}"
        yield f"e{words[at].part[0]}/{at < last_past}/{is_long_ago}"


def _is_telling(word: Token) -> bool:
    return word.part[0] in ("動詞", "形容詞", "形状詞", "名詞") and word.lemma not in _HELPERS


def _grammar(word: Token) -> str:
    return word.reading if word.part[0] in ("助詞", "助動詞") else word.part[0]


def _categories(word: Token) -> frozenset[str]:
    """Such as a part of the body. A sound that many words share tells nothing."""
    is_noun = word.part[0] == "名詞" and len(word.reading) > 1
    entry = load_lexicon().entry(word.reading) if is_noun else None
    return entry.categories if entry and len(entry.categories) < 4 else frozenset()


def _runs(text: Sequence[str], size: int) -> list[Sequence[str]]:
    return [text[at : at + size] for at in range(len(text) - size + 1)]
