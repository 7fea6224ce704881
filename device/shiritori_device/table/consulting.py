"""Puts the game's questions to the advisers, and keeps residents' names out of them."""

import asyncio
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from random import Random

from sqlite_utils import Database

from shiritori_core.advisers import Advisers
from shiritori_core.errors import Refusal
from shiritori_core.records.practice import practice_words
from shiritori_core.records.residents import all_residents
from shiritori_core.records.themes import remember_judgement, remembered_judgements
from shiritori_core.words.name_forms import plain_name
from shiritori_device.activities.shiritori.opponent import Opponent
from shiritori_device.dialogue.activity import World
from shiritori_device.dialogue.events import (
    Advice,
    AdviceRequest,
    IsInTheme,
    WhichIntent,
    WhichReading,
    WhichWord,
)
from shiritori_device.dialogue.state import State
from shiritori_device.table.store import Store


def residents_names(db: Database, playing: Iterable[str | None] = ()) -> set[str]:
    """Every part of every name, since one may speak of another, and the players' own words."""
    names = [f"{each.name} {each.kana} {each.call_name}" for each in all_residents(db)]
    own = (word for who in playing if who for word in practice_words(db, who))
    names += (f"{word.written} {word.reading}" for word in own)
    return {plain_name(part) for name in names for part in name.split()} - {""}


class Consultant:
    def __init__(
        self, advisers: Advisers, store: Store, names: Collection[str], deadline: float
    ) -> None:
        self._advisers = advisers
        self._store = store
        self._names = names
        self.deadline = deadline  # seconds, for all the questions of one turn

    async def answer(self, question: AdviceRequest, state: State, world: World) -> Advice:
        if state.activity == "naming":  # Whatever they say may be about their own people.
            return None
        advisers = self._advisers
        match question:
            case WhichIntent(phase, summary, said, conditions) if not self._names_anyone(said):
                return await asyncio.to_thread(advisers.intent, phase, summary, said, conditions)
            case WhichReading(written) if not self._names_anyone(written):
                return await asyncio.to_thread(advisers.reading, written)
            case IsInTheme() if not self._names_anyone(question.written, question.theme_name):
                return await self._in_theme(question)
            case WhichWord(theme_name, wanted) if not self._names_anyone(theme_name):
                opponent = Opponent(state, world, Random(state.seed))
                return await asyncio.to_thread(
                    advisers.propose_word, theme_name, wanted, opponent.is_open
                )
        return None

    def _names_anyone(self, *texts: str) -> bool:
        return any(name in plain_name(text) for name in self._names for text in texts)

    async def _in_theme(self, question: IsInTheme) -> bool | None:
        theme, reading = question.theme_name, question.reading
        with suppress(sqlite3.Error, OSError, Refusal):
            remembered = await self._store.read(partial(remembered_judgements, theme_name=theme))
            if reading in remembered:
                return remembered[reading]
        member = await asyncio.to_thread(self._advisers.in_theme, theme, question.written)
        if member is not None:
            await self._store.write(lambda db: remember_judgement(db, theme, reading, member))
        return member
