"""What 言葉の練習 may ask: a resident's own words, and pictures that everyone can name."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files

from shiritori_core.records.practice import PracticeWord
from shiritori_core.words.themes import every_word
from shiritori_device.activities.quiz import Puzzle
from shiritori_device.dialogue.state import State


def pictured_words() -> Mapping[str, int]:
    lists = tomllib.loads((files(__package__) / "pictures.toml").read_text("utf-8"))
    return {written: int(ease) for ease, words in lists.items() for written in words.split()}


@cache
def pictures() -> Sequence[Puzzle]:
    listed = sorted(every_word(), key=lambda word: (word.familiarity, word.reading, word.clue))
    words = {word.written: word for word in listed if word.picture and word.is_riddle}
    return [
        Puzzle("", replace(words[written], familiarity=ease))
        for written, ease in pictured_words().items()
        if written in words
    ]


def own_words(state: State) -> dict[str, Puzzle]:
    """By reading. Staff chose them, so only this resident's words to avoid rule one out."""
    puzzles = (_puzzle(word) for word in state.practice.words if word.can_be_asked)
    return {
        puzzle.answer.reading: puzzle
        for puzzle in puzzles
        if not any(map(state.avoids, (puzzle.answer.written, puzzle.written)))
    }


@lru_cache(maxsize=64)
def _puzzle(own: PracticeWord) -> Puzzle:
    word = own.word
    if own.has_photo:
        return Puzzle(own.question, word, photo=own.id)
    if own.question or word.picture:
        return Puzzle(own.question, word)
    return Puzzle(f"{word.clue.rstrip('。')}。何でしょう。", replace(word, clue=""))
