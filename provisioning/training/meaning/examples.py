"""Turns lines into examples: fills their slots, and restyles, joins and miswrites some."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import builtin_themes, plain_words
from shiritori_device.language.meaning.labels import ANSWER, ANSWER_WITH_MEMORY, MEMORY, TALK
from shiritori_device.language.meaning.sentence import PAUSE
from shiritori_device.language.utterance import CALLS, NEEDS, Intent
from shiritori_device.language.wrapping import pieces_of
from training.meaning import dialect, miswriting
from training.meaning.corpus import Line

ANSWERS = (ANSWER, ANSWER_WITH_MEMORY)
# These win over talk or an answer that is said in the same breath.
OUTRANKING = frozenset({*CALLS, *NEEDS, Intent.FINISH, Intent.SADNESS})
SLOTS = Path(__file__).with_name("slots.toml")
CLEAN_SHARES = (1.0, 0.8, 0.5, 0.0, 0.0)  # in each pass through our own lines
CLEAN_SHARE_OF_REAL_TALK = 0.55
FULL_FILE = 160  # lines; those of a shorter file are used more often
USES_OF_A_FRAME = 2.0
USES_OF_TALK = 1.5  # ours is the only talk that is old people's
SHARE_OF_CLAUSES = 0.3
JOINED_SHARE = 0.15
_SLOT = re.compile(r"(\{\w+\})")
_BREAK = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile("[。？?]")


class Word(NamedTuple):
    written: str
    reading: str


class Example(NamedTuple):
    label: str
    text: str
    offered: tuple[tuple[int, int], ...]  # where the answer stands in the text
    reading: str  # of the answer


def own_examples(lines: list[Line], asides: list[str], random: Random) -> Iterator[Example]:
    """Of one file's lines. `asides` are what else may be said in the same breath."""
    for clean, line in product(CLEAN_SHARES, lines):
        uses = max(USES_OF_A_FRAME if "{" in line.text else 1, (FULL_FILE / len(lines)) ** 0.5)
        uses *= USES_OF_TALK if line.label in (TALK, MEMORY) else 1
        for _ in range(int(uses + random.random())):
            frame = _filled(line.text, random)
            if clean < 1 and "{" not in frame:
                frame = _restyled(frame, random, share=0.4)
            if clean < 1 and random.random() < JOINED_SHARE:
                frame = _joined(line.label, frame, random.choice(asides), random)
            yield _example(line.label, frame, random, random.random() < clean)


def real_examples(lines: list[Line], random: Random) -> Iterator[Example]:
    """Speech comes in shorter turns than chat, so a line may give just one of its sentences."""
    for line in lines:
        text = line.text.replace("{", "")
        if random.random() < 0.3:
            text = random.choice(_SENTENCE_END.split(text)) or text
        frame = _restyled(text, random, share=0.55)
        yield _example(TALK, frame, random, random.random() < CLEAN_SHARE_OF_REAL_TALK)


def real_clauses(lines: list[Line], random: Random) -> Iterator[Example]:
    """Short and blunt, as calls are, so that being so is no sign of one."""
    for line in random.sample(lines, int(SHARE_OF_CLAUSES * len(lines))):
        if clauses := [piece for piece in pieces_of(line.text) if 6 <= len(piece) <= 18]:
            frame = _restyled(random.choice(clauses), random, share=1)
            if not frame.endswith(("です", "ですね", "ですか")):
                yield _example(TALK, frame, random, random.random() < CLEAN_SHARE_OF_REAL_TALK)


def phrases_in(text: str) -> str:
    """All that its slots may be filled with from slots.toml."""
    names = sorted({slot[1:-1] for slot in _SLOT.findall(text)} & _phrases().keys())
    phrases = " ".join(phrase for name in names for phrase in _phrases()[name])
    return phrases and phrases + phrases_in(phrases)


def _filled(frame: str, random: Random) -> str:
    """The slots of slots.toml, whose phrases may have slots of their own."""

    def phrase(slot: re.Match[str]) -> str:
        phrases = _phrases().get(slot[0][1:-1])
        return _filled(random.choice(phrases), random) if phrases else slot[0]

    return _SLOT.sub(phrase, frame)


@cache
def _phrases() -> dict[str, list[str]]:
    slots = tomllib.loads(SLOTS.read_text(encoding="utf-8"))
    return {name: phrases.split() for name, phrases in slots.items()}


def _restyled(text: str, random: Random, share: float) -> str:
    clauses = pieces_of(text)
    if random.random() < share:
        clauses = [dialect.in_dialect(clause, random) for clause in clauses]
    if clauses and random.random() < share / 2.5:
        clauses.insert(random.randrange(len(clauses)), random.choice(dialect.FILLERS.split()))
    return PAUSE.join(clauses)


def _joined(label: str, frame: str, aside: str, random: Random) -> str:
    if label not in (*OUTRANKING, TALK, MEMORY):
        return frame
    if label in OUTRANKING and random.random() < 0.25:
        aside = random.choice(("{word}", "{word}かな", "{word}です", "{word}にするわ"))
    else:
        aside = _restyled(aside, random, share=0.7)
    return f"{aside} {frame}" if random.random() < 0.75 else f"{frame} {aside}"


def _example(label: str, frame: str, random: Random, is_clean: bool) -> Example:
    word = _some_word(random, invented=label == ANSWER and random.random() < 0.04)
    rewrite = str if is_clean else miswriting.some_way(random)
    pause = "" if random.random() < (0.25 if is_clean else 0.5) else PAUSE
    slots = _words_for_slots(word, random, rewrite, is_clean) if "{" in frame else {}
    text, offered = "", []
    for part in filter(None, _SLOT.split(frame)):
        written = slots[part] if part in slots else rewrite(_BREAK.sub(PAUSE, part))
        written = written.replace(PAUSE, pause)
        if not text or text.endswith(PAUSE):
            written = written.lstrip(PAUSE)
        if part == "{word}" and label in ANSWERS:
            offered.append((len(text), len(text) + len(written)))
        text += written
    text = text.rstrip(PAUSE) if offered else PAUSE.join(pieces_of(text))
    return Example(label, text, tuple(offered), word.reading if offered else "")


def _words_for_slots(
    word: Word, random: Random, rewrite: Callable[[str], str], is_clean: bool
) -> dict[str, str]:
    return {
        "{word}": _spelling(word, random, rewrite, is_clean),
        "{kana}": word.reading[0],
        "{start}": word.reading[: random.choice((1, 2))],
        "{other}": rewrite(random.choice(_by_first_kana().get(word.reading[0], [word])).written),
        "{last}": rewrite(random.choice(_by_last_kana().get(word.reading[0], _everyday())).written),
    }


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
