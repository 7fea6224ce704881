"""The question that stands: which words answer it, and which come near."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from rapidfuzz.distance import OSA

from shiritori_core.words import kana
from shiritori_core.words.analyser import Token, tokens
from shiritori_core.words.lexicon import load_lexicon, spelling_key
from shiritori_core.words.themes import Theme, Word
from shiritori_device.language.speech import Ruby

LONG_PHRASE = 5  # kana; a shorter ending is inside too much talk, and a slip makes another word
KANJI = re.compile("([一-鿿々]+)")

_DRAWN_OUT = re.compile("っ|(?<=[あかさたなはまやらわゃ])あ|(?<=[いきしちにひみり])い"
                        "|(?<=[うくすつぬふむゆるゅ])う|(?<=[えけせてねへめれ])え"
                        "|(?<=[おこそとのほもよろょ])お")  # fmt: skip
_NEGATIONS = frozenset({"ない", "無い", "無し", "ず", "へん", "まい"})
_MEANINGFUL_PARTICLES = frozenset({"から", "まで", "より"})

Gist = tuple[tuple[str, ...], bool]


class QuizVerdict(StrEnum):
    OK = "ok"
    NEAR = "near"
    ANOTHER_WORD = "another_word"
    ANOTHER_ENDING = "another_ending"


@dataclass(frozen=True, eq=False)
class Question:
    answers: Theme
    many: bool = False  # each of them counts; otherwise there is only one
    is_open: bool = False  # they are only suggestions, and any reply will do
    clue: str = ""
    opening: Ruby | None = None  # of a saying, whose ending is the answer
    others: tuple[Word, ...] = ()  # the endings of other sayings

    @classmethod
    def with_answer(
        cls, answer: Word, opening: Ruby | None = None, others: tuple[Word, ...] = ()
    ) -> "Question":
        theme = Theme("", "", "", (), (answer,))
        return cls(theme, clue="" if opening else answer.clue, opening=opening, others=others)

    @property
    def answer(self) -> Word:
        return self.answers.words[0]

    def verdict(self, reading: str, *, known: bool = True) -> QuizVerdict | None:
        """On one word. A slip is no `known` word, and nonsense that isn't near gets None."""
        if self.named(reading):
            return QuizVerdict.OK
        if known:
            return QuizVerdict.ANOTHER_ENDING if self.opening else QuizVerdict.ANOTHER_WORD
        return QuizVerdict.NEAR if self.is_near(reading) else None

    def named(self, reading: str) -> Word | None:
        """The answer that this reading is a name of."""
        if self.opening:
            return self.answer if _loosely(reading) in self._endings else None
        word = self.answers.member(reading)
        if word or self.many:
            return word
        pet_name = "".join(kana.morae(self.answer.reading)[:2]) + "ちゃん"
        return self.answer if reading == pet_name and reading not in load_lexicon() else None

    def is_near(self, reading: str) -> bool:
        """A sound is off, or two that leave the word's shape as it was."""
        if self.many:
            return False
        said, meant = (kana.morae(kana.sound(each)) for each in (reading, self.answer.reading))
        if len(meant) < (4 if self.opening else 3) or len(said) < 3:
            return False
        slips = OSA.distance(said, meant)
        is_alike = not self.opening and (
            len(meant) > LONG_PHRASE or _vowels(said) == _vowels(meant)
        )
        keeps_shape = is_alike or sorted(said) == sorted(meant)
        return slips == 1 or (slips == 2 and len(meant) > 3 and keeps_shape)

    def in_kana(self, text: str) -> str:
        """Its own kanji are read as it reads them, which the analyser may not: 地固まる."""

        def read(run: re.Match[str]) -> str:
            reading = self._furigana.get(run[0], run[0])
            longer = run[0] + reading[-1]  # with more okurigana than its own: 来たる for 来る
            is_longer = run.string.startswith(longer, run.start()) and longer not in own
            return reading[:-1] if is_longer and self.opening and reading[1:] else reading

        own = self.opening.written + self.answer.written if self.opening else ""
        return KANJI.sub(read, spelling_key(text))

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        words = (*self.others, *self.answers.words)
        return {spelling_key(word.written): word.reading for word in words}

    @cached_property
    def other_endings(self) -> Mapping[str, Word]:
        return {kana.sound(word.reading): word for word in self.others}

    @cached_property
    def gist(self) -> Gist:
        """Of the ending, parsed after its opening."""
        before = self.opening.written if self.opening else ""
        words, at = list(tokens(before + self.answer.written)), 0
        while at < len(before):
            at += len(words.pop(0).written)
        return gist_of(words if at == len(before) else list(tokens(self.answer.written)))

    @cached_property
    def _endings(self) -> frozenset[str]:
        return frozenset(map(_loosely, (self.answer.reading, *self.answer.other_names)))

    @cached_property
    def _furigana(self) -> Mapping[str, str]:
        found: dict[str, str] = {}
        ending = None if self.many else Ruby(self.answer.written, self.answer.reading)
        for part in filter(None, (self.opening, ending)):
            runs = KANJI.split(spelling_key(part.written).replace("、", ""))
            if match := re.fullmatch("(.+?)".join(map(re.escape, runs[::2])), part.reading):
                found |= zip(runs[1::2], match.groups(), strict=True)
        return found


def gist_of(words: Sequence[Token]) -> Gist:
    """What a phrase says, whatever its particles and inflection, and whether it denies it."""
    said = (word.lemma for word in words if is_content(word) and not denies(word))
    return tuple(said), any(map(denies, words))


def denies(word: Token) -> bool:
    return word.lemma in _NEGATIONS


def is_content(word: Token) -> bool:
    if word.part[0] in ("助詞", "助動詞", "補助記号", "接頭辞"):
        return word.written in _MEANINGFUL_PARTICLES
    return word.lemma != "有る"


def _loosely(reading: str) -> str:
    """A recogniser seldom gets a long phrase's voicing and vowel lengths right."""
    sound = kana.sound(reading)
    loose = _DRAWN_OUT.sub("", kana.unvoiced(sound).replace("わ", "は"))
    return loose if len(loose) >= LONG_PHRASE else sound


def _vowels(morae: list[str]) -> list[str]:
    return [kana.vowel(mora) or mora for mora in morae]
