"""Turns lines into examples: fills their slots, joins some, and miswrites most."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from random import Random
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import builtin_themes, plain_words
from shiritori_device.language.meaning.labels import ANSWER, ANSWER_WITH_MEMORY, MEMORY, TALK
from shiritori_device.language.meaning.sentence import PAUSE
from shiritori_device.language.utterance import CALLS, NEEDS, Intent
from shiritori_device.language.wrapping import pieces_of
from training.meaning import miswriting
from training.meaning.corpus import Line

ANSWERS = (ANSWER, ANSWER_WITH_MEMORY)
# These win over talk or an answer that is said in the same breath.
OUTRANKING = frozenset({*CALLS, *NEEDS, Intent.FINISH, Intent.SADNESS})
FULL_LABEL = 160  # lines; those of a smaller label are used more often
USES_OF_A_FRAME = 2.0
JOINED_SHARE = 0.07
FILLERS = ("あの", "あのね", "ええと", "えーと", "ああ", "あら", "ねえ", "なあ", "うーん", "あのう")
_SLOT = re.compile(r"(\{\w+\})")
_BREAK = re.compile(r"[\W_]+")


class Word(NamedTuple):
    written: str
    reading: str


class Example(NamedTuple):
    label: str
    text: str
    offered: tuple[tuple[int, int], ...]  # where the answer stands in the text
    reading: str  # of the answer
    line: Line


def examples_of(lines: list[Line], random: Random, clean: float) -> Iterator[Example]:
    """One pass through the lines, of which the share `clean` keeps its spelling."""
    sizes = Counter(line.label for line in lines)
    talk = [line.text for line in lines if line.label in (TALK, MEMORY) and len(line.text) < 26]
    answers = [line.text for line in lines if line.label == ANSWER]
    for line in lines:
        uses = max(1.0, (FULL_LABEL / sizes[line.label]) ** 0.5)
        for _ in range(int((USES_OF_A_FRAME if line.label in ANSWERS else uses) + random.random())):
            frame = line.text
            if line.label in OUTRANKING and random.random() < JOINED_SHARE:
                other = random.choice(talk if random.random() < 0.6 else answers)
                frame = f"{other} {frame}" if random.random() < 0.8 else f"{frame} {other}"
            elif line.label in (TALK, MEMORY) and random.random() < JOINED_SHARE / 2:
                frame = f"{frame} {random.choice(talk)}"
            elif random.random() < 0.05:
                frame = f"{random.choice(FILLERS)} {frame}"
            example = _example(line, frame, random, random.random() < clean)
            if example.text:
                yield example


def _example(line: Line, frame: str, random: Random, is_clean: bool) -> Example:
    word = _some_word(random, invented=line.label == ANSWER and random.random() < 0.04)
    rewrite = str if is_clean else _some_miswriting(random)
    pause = "" if random.random() < (0.25 if is_clean else 0.5) else PAUSE
    spelling = _spelling(word, random, rewrite, is_clean)
    slots = {
        "{word}": spelling,
        "{kana}": word.reading[0],
        "{start}": word.reading[: random.choice((1, 2))],
        "{other}": rewrite(random.choice(_by_first_kana().get(word.reading[0], [word])).written),
        "{last}": rewrite(random.choice(_by_last_kana().get(word.reading[0], _everyday())).written),
    }
    text, offered = "", []
    for part in filter(None, _SLOT.split(frame)):
        written = slots[part] if part in slots else rewrite(_BREAK.sub(PAUSE, part))
        written = written.replace(PAUSE, pause)
        if not text or text.endswith(PAUSE):
            written = written.lstrip(PAUSE)
        if part == "{word}" and line.label in ANSWERS:
            offered.append((len(text), len(text) + len(written)))
        text += written
    text = text.rstrip(PAUSE) if offered else PAUSE.join(pieces_of(text))
    return Example(line.label, text, tuple(offered), word.reading if offered else "", line)


def _some_miswriting(random: Random) -> Callable[[str], str]:
    ways: list[Callable[[str], str]] = [
        partial(miswriting.in_kana, random=random),
        partial(miswriting.in_kana, random=random, share=0.5),
        partial(miswriting.in_usual_spelling, random=random),
        partial(miswriting.misheard, random=random),
    ]
    return random.choices(ways, weights=(2, 1.5, 1, 5))[0]


def _spelling(word: Word, random: Random, rewrite: Callable[[str], str], is_clean: bool) -> str:
    chance = random.random()
    if chance < 0.15:
        return word.reading
    if chance < 0.22:
        return kana.to_katakana(word.reading)
    if not is_clean and chance < 0.28 and len(word.reading) > 3:
        return kana.to_katakana(word.reading[0] + miswriting.with_a_slip(word.reading[1:], random))
    if not is_clean and chance < 0.42:
        return miswriting.homophone(word.reading, random)
    return word.reading if rewrite("山") == "やま" else word.written


def _some_word(random: Random, invented: bool) -> Word:
    if invented:
        morae = [random.choice(kana.morae(random.choice(_everyday()).reading)) for _ in range(4)]
        reading = "".join(morae[: random.choice((3, 4))]).lstrip("んっー") or "ぬぽ"
        return Word(reading, reading)
    return random.choice(_everyday() if random.random() < 0.8 else _common())


@cache
def _everyday() -> list[Word]:
    """A word is listed once for each step of its familiarity above the rarest."""
    words = set(plain_words()).union(*(theme.words for theme in builtin_themes().values()))
    return sorted(
        Word(word.written, word.reading)
        for word in words
        if word.written.isalpha()
        for _ in range(max(1, word.familiarity - 2))
    )


@cache
def _common() -> list[Word]:
    entries = (entry for entry in load_lexicon() if entry.common and entry.familiarity > 2)
    return [Word(entry.written, entry.reading) for entry in entries if entry.written.isalpha()]


@cache
def _by_first_kana() -> dict[str, list[Word]]:
    return _grouped(lambda word: word.reading[0])


@cache
def _by_last_kana() -> dict[str, list[Word]]:
    return _grouped(lambda word: word.reading[-1])


def _grouped(key: Callable[[Word], str]) -> dict[str, list[Word]]:
    groups = defaultdict(list)
    for word in _everyday():
        groups[key(word)].append(word)
    return dict(groups)
