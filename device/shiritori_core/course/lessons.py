"""The fourteen lessons of `lessons.toml`, and the frame that they share."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

LESSONS = 14

PartName = Literal["welcome", "warm_up", "first_talk", "shiritori", "second_talk"]
# Minutes. The look back at the end takes one more.
FRAME: dict[PartName, int] = {
    "welcome": 1,
    "warm_up": 5,
    "first_talk": 9,
    "shiritori": 6,
    "second_talk": 8,
}
MINUTES = sum(FRAME.values()) + 1


class Choice(NamedTuple):
    picture: str
    text: str


@dataclass(frozen=True)
class TalkQuestion:
    picture: str
    text: str
    choices: tuple[Choice, ...]  # to tap, or to offer someone who is stuck
    of_the_past: bool


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    picture: str
    opening: str
    props: str  # what staff might bring along
    warm_up: str  # an activity
    theme_id: str  # of the warm-up and the shiritori
    first_talk: tuple[TalkQuestion, ...]  # opinions come before memories
    second_talk: tuple[TalkQuestion, ...]


@cache
def lessons() -> tuple[Lesson, ...]:
    text = files(__package__).joinpath("lessons.toml").read_text("utf-8")
    return tuple(
        Lesson(
            number,
            first_talk=tuple(_question(line, past=False) for line in entry.pop("opinions")),
            second_talk=tuple(_question(line, past=True) for line in entry.pop("memories")),
            **entry,
        )
        for number, entry in enumerate(tomllib.loads(text)["lessons"], start=1)
    )


def lesson(number: int) -> Lesson:
    return lessons()[number - 1]


def _question(line: str, *, past: bool) -> TalkQuestion:
    (picture, text), *choices = (Choice(*cell.split()) for cell in line.split("|"))
    return TalkQuestion(picture, text, tuple(choices), past)
