"""Invents a saved group, and its first few lessons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import cycle
from random import Random

from sqlite_utils import Database

from shiritori_core.course.lessons import MINUTES, Lesson, TalkQuestion, lessons
from shiritori_core.records import sessions
from shiritori_core.records.database import new_id, timestamp
from shiritori_core.records.groups import Group, save_group
from shiritori_core.records.sessions import Turn
from shiritori_core.words.rules import DEFAULT_RULES
from shiritori_core.words.themes import builtin_themes
from shiritori_dashboard.demo.exercises import invent_exercise
from shiritori_dashboard.demo.play import Form, invent_round
from shiritori_dashboard.sessions.history import Impression, Rating, annotate_player

DAYS_AGO = (8, 5, 1)
ASKED = 3  # people, for each question
RATINGS: tuple[Rating, ...] = (3, 3, 3, 2, 2, 1)


def invent_course(db: Database, forms: Mapping[str, Form], days: int, now: datetime) -> int:
    """`forms` is by each member's ID. Returns the number of lessons."""
    random = Random(0)
    group = save_group(db, Group(name="ひだまり会", members=dict.fromkeys(forms)))
    held = [now - timedelta(days_ago) for days_ago in DAYS_AGO if days_ago < days]
    for lesson, day in zip(lessons(), held, strict=False):
        session_id, started = new_id(), day.replace(hour=14, minute=0, second=0)
        sessions.start_session(
            db,
            session_id=session_id,
            resident_ids=[*forms],
            kind="turns",
            mode="gentle",
            rules=DEFAULT_RULES,
            started=started,
            demo=True,
            activity="course",
            lesson=lesson.number,
            group_id=group.id,
        )
        rows = list(_rows(random, lesson, [*forms.values()]))
        pace = MINUTES * 60 // len(rows)
        turns = [replace(row, seq=seq, elapsed=seq * pace) for seq, row in enumerate(rows, 1)]
        sessions.add_turns(db, session_id, turns)
        db.execute(
            """update sessions set theme_id = ?, theme_name = ?, seconds = ?, ending = 'time',
                seq = 0.5 + (select coalesce(max(seq), 0) from sessions where started_at < ?)
            where id = ?""",
            [
                *(lesson.theme_id, builtin_themes()[lesson.theme_id].name),
                *(turns[-1].elapsed, timestamp(started), session_id),
            ],
        )
        for seat in range(len(forms)):
            annotate_player(db, session_id, seat, Impression(None, "", *random.sample(RATINGS, 3)))
    return len(held)


def _rows(random: Random, lesson: Lesson, forms: Sequence[Form]) -> Iterator[Turn]:
    seats = cycle(range(len(forms)))
    for row in invent_exercise(random, lesson.warm_up, lesson.theme_id, forms[0]):
        if row.kind == "posed":
            seat = next(seats)
        yield row if row.position is None else replace(row, position=seat)
    yield from _talk(random, lesson.first_talk, seats, game=2)
    yield from (replace(row, game=3) for row in invent_round(random, lesson.theme_id, forms))
    yield from _talk(random, lesson.second_talk, seats, game=4)


def _talk(
    random: Random, questions: Sequence[TalkQuestion], seats: Iterator[int], game: int
) -> Iterator[Turn]:
    row = Turn(0, game, "device", "posed", wanted="", elapsed=0, level=1, activity="course")
    for question in questions:
        yield replace(row, heard=question.text)
        for _ in range(ASKED):
            kind: sessions.TurnKind = "talk" if random.random() < 0.85 else "silent"
            yield replace(row, speaker="resident", kind=kind, position=next(seats))
