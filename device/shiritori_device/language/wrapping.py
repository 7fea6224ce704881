"""Peels fillers, endings and the recogniser's stock phrases off what a player said."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

from shiritori_core.words import kana

_FOLDER = files("shiritori_device.language")
PHRASES: dict[str, dict[str, list[str]]] = tomllib.loads(
    _FOLDER.joinpath("intents.toml").read_text(encoding="utf-8")
)
_GRAMMAR = tomllib.loads(_FOLDER.joinpath("answering.toml").read_text(encoding="utf-8"))
LONGEST_WRAPPER = 14  # characters in one filler or ending


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)")


_WRAPPING = PHRASES["wrapping"]
_FILLERS = re.compile(f"(?:{any_of(_WRAPPING['fillers']).pattern}){{1,3}}")
_ASIDE = any_of([_FILLERS.pattern, *_WRAPPING["asides"]])
_ANSWER_ENDING = re.compile(f"(?:{any_of(_WRAPPING['answer_endings']).pattern})[あえぁぇーっ]?")
_ENDING = re.compile(f"(?:{any_of(_WRAPPING['endings']).pattern})[あえぁぇーっ]?|ー+")
_STOCK_PHRASE = any_of(_WRAPPING["stock_phrases"])
_DASH_AFTER_KANA = re.compile("(?<=[ぁ-ヶ])[-‐−―─〜~]+|ー{2,}")
_PIECE = re.compile(r"[^\W_]+")

_CLOSERS = any_of(_GRAMMAR["closers"]).pattern
LEAD = any_of([*_WRAPPING["fillers"], *_GRAMMAR["leads"]])
TAIL = re.compile(
    f"{any_of(_GRAMMAR['joiners']).pattern}"
    f"|(?:{any_of(_GRAMMAR['predicates']).pattern})?(?:{_CLOSERS}){{0,5}}"
)
# A bare な forbids: 回るな.
SAYING_TAIL = re.compile(f"(?!(?<=[うくすつむる])な$)(?:{_CLOSERS}){{0,5}}")
QUOTED = re.compile(f"(?:{_CLOSERS}){{0,3}}(?:{any_of(_GRAMMAR['quoting']).pattern})")
WITHDRAWN = any_of(_GRAMMAR["withdrawn"])
DOUBTED = any_of(_GRAMMAR["doubted"])


class Core(NamedTuple):
    """What is left of an utterance when some of its wrapping is taken off."""

    text: str
    ending: str
    peeled: int  # characters taken off
    as_answer: bool  # it had no ending, or one that suits a noun given as an answer


def fold(text: str) -> str:
    """The form that phrases are matched against. It keeps each character's place."""
    return "".join(letter.lower()[0] for letter in kana.to_hiragana(text))


def pieces_of(said: str) -> list[str]:
    """The runs of speech between pauses and punctuation."""
    # A spacing voiced mark would come apart from its kana under NFKC.
    text = unicodedata.normalize("NFKC", said.replace("゛", "\u3099").replace("゜", "\u309a"))
    text = "".join(letter for letter in text if unicodedata.category(letter) not in ("Cf", "Mn"))
    text = _DASH_AFTER_KANA.sub("ー", text)
    for stock in reversed(list(_STOCK_PHRASE.finditer(fold(text)))):
        text = f"{text[: stock.start()]} {text[stock.end() :]}"
    return _PIECE.findall(text)


def is_aside(piece: str) -> bool:
    return _ASIDE.fullmatch(fold(piece)) is not None


def without_asides(pieces: list[str]) -> list[str]:
    return [piece for piece in pieces if not is_aside(piece)]


def cores_of(text: str) -> list[Core]:
    """Every way to unwrap it, the least peeled first, because さかな keeps its かな."""
    folded = fold(text)
    starts = [0] + [
        start
        for start in range(2, min(len(text), 2 * LONGEST_WRAPPER))
        if _FILLERS.fullmatch(folded, 0, start)
    ]
    starts = [s for s in starts if not (folded[s] == "と" and s + 1 in starts)]  # えーと, not えー
    ends = {len(text): True}
    for end in range(max(1, len(text) - LONGEST_WRAPPER), len(text)):
        if _ANSWER_ENDING.fullmatch(folded, end):
            ends[end] = True
        elif _ENDING.fullmatch(folded, end):
            ends[end] = False
    return [
        Core(text[start:end], text[end:], start + len(text) - end, ends[end])
        for start in starts
        for end in sorted(ends, key=lambda end: (ends[end], end), reverse=True)
        if start < end and not (end in starts and end > 2)  # えーとたい is 鯛, not えーと
    ]
