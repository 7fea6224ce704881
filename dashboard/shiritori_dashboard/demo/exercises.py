"""Invents the turns of なぞなぞ, ことわざ, 言葉集め and 言葉の練習."""

from collections.abc import Iterator
from functools import cache
from math import ceil
from random import Random
from typing import Any

from sqlite_utils import Database

from shiritori_core.records.database import new_id
from shiritori_core.records.practice import PracticeWord, save_word
from shiritori_core.records.sessions import Turn
from shiritori_core.words.themes import Word, builtin_themes
from shiritori_dashboard.demo.play import EVERYDAY, Form
from shiritori_dashboard.sessions.measures.tally import MINUTE_SECONDS

EXERCISES = ("riddles", "proverbs", "gathering")
SAYINGS = (
    ("猿も木から", "落ちる", "おちる"),
    ("花より", "団子", "だんご"),
    ("石の上にも", "三年", "さんねん"),
    ("笑う門には", "福来たる", "ふくきたる"),
    ("早起きは", "三文の徳", "さんもんのとく"),
    ("住めば", "都", "みやこ"),
    ("急がば", "回れ", "まわれ"),
    ("棚から", "ぼた餅", "ぼたもち"),
)
PRACTISED = (
    ("娘さんのお名前は？", "洋子", "ようこ"),
    ("歩くときに、手でつくものは？", "杖", "つえ"),
    ("みなさんで食事をする部屋は？", "食堂", "しょくどう"),
    ("字を読むときに、かけるものは？", "眼鏡", "めがね"),
    ("お生まれになった町は？", "小樽", "おたる"),
)
PUZZLES = 4
PUZZLE_SECONDS = 12

Row = dict[str, Any]


@cache
def _everyday(theme_id: str) -> list[Word]:
    words = builtin_themes()[theme_id].words
    return [word for word in words if word.playable and word.clue and word.familiarity >= EVERYDAY]


def _posed(heard: str, reading: str) -> Row:
    return {"speaker": "device", "kind": "posed", "heard": heard, "reading": reading}


def _said(random: Random, form: Form, written: str, reading: str, hint_level: int = 0) -> Row:
    return {
        "speaker": "resident",
        "kind": "word",
        "position": 0,
        "heard": written,
        "reading": reading,
        "verdict": "ok",
        "accepted": True,
        "via": "voice",
        "hint_level": hint_level,
        "confidence": round(random.uniform(0.8, 0.99), 2),
        "answer_seconds": round(form.seconds * random.uniform(0.4, 1), 1),
    }


def _quiz(random: Random, form: Form, activity: str, theme_id: str) -> Iterator[Row]:
    words = (word for word in _everyday(theme_id) if word.is_riddle)
    riddles = [(word.clue, word.written, word.reading) for word in words]
    pool = {"proverbs": SAYINGS, "naming": PRACTISED}.get(activity, riddles)
    for posed, written, reading in random.sample(pool, min(PUZZLES, len(pool))):
        yield _posed(written if activity == "naming" else posed, reading)
        is_unaided = random.random() < form.unaided - 0.3 * (activity == "naming")
        if not is_unaided and form.slips:
            yield _slip(random, form, reading, random.choice(pool)[1:])
        yield _said(
            random, form, written, reading, 0 if is_unaided else random.choice((2, 2, 3, 4))
        )


def _slip(random: Random, form: Form, answer: str, other: tuple[str, ...]) -> Row:
    kind = random.choice(form.slips)
    if kind == "near":
        near = answer[:-1] + ("ろ" if answer[-1] != "ろ" else "ら")
        return _said(random, form, near, near) | {"verdict": "near", "accepted": False}
    if kind == "search" or other[1] == answer:
        return {"speaker": "resident", "kind": "search", "position": 0}
    return _said(random, form, other[0], other[1]) | {"verdict": "another_word", "accepted": False}


def _gathering(random: Random, form: Form, theme_id: str) -> Iterator[Row]:
    count = max(3, round(random.gauss(16 - form.seconds, 1.2)))
    *flow, hinted = random.sample(_everyday(theme_id), min(count + 1, len(_everyday(theme_id))))
    yield _posed(builtin_themes()[theme_id].name, theme_id)
    yield from (_said(random, form, word.written, word.reading) for word in flow)
    again = _said(random, form, flow[0].written, flow[0].reading)
    yield again | {"verdict": "repeated", "accepted": False}
    yield {"speaker": "device", "kind": "minute"}
    yield _said(random, form, hinted.written, hinted.reading, 2)


def invent_list(db: Database, resident_id: str) -> None:
    for question, written, reading in PRACTISED:
        save_word(db, resident_id, PracticeWord(new_id(), written, reading, question), None)


def invent_exercise(random: Random, activity: str, theme_id: str, form: Form) -> list[Turn]:
    """For someone who plays alone."""
    if activity == "gathering":
        rows = list(_gathering(random, form, theme_id))
        seconds = ceil(MINUTE_SECONDS / (len(rows) - 2))  # All but the first and last are in it.
    else:
        rows, seconds = list(_quiz(random, form, activity, theme_id)), PUZZLE_SECONDS
    return [
        Turn(seq, 1, wanted="", elapsed=seq * seconds, level=form.level, activity=activity, **row)
        for seq, row in enumerate(rows, 1)
    ]
