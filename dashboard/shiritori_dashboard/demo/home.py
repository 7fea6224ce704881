"""Fills an empty home. The same sizes on the same day give the same play."""

from collections.abc import Iterator
from dataclasses import fields, replace
from datetime import date, datetime, time, timedelta
from math import ceil
from operator import attrgetter
from random import Random
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import new_id, timestamp, writing
from shiritori_core.records.preferences import device_id
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.records.sessions import Kind, Turn
from shiritori_core.words.themes import builtin_themes, seasonal_theme
from shiritori_dashboard.demo.course import invent_course
from shiritori_dashboard.demo.exercises import EXERCISES, invent_exercise, invent_list
from shiritori_dashboard.demo.play import Form, invent_turns
from shiritori_dashboard.demo.talk import invent_talk
from shiritori_dashboard.demo.writing import invent_writing
from shiritori_dashboard.sessions.measures.tally import tally
from shiritori_dashboard.sessions.measures.visits import keep_tallies
from shiritori_dashboard.sessions.turns import reviewed

SURNAMES = "青柳:あおやぎ 石渡:いしわた 梅原:うめはら 榎本:えのもと 大槻:おおつき 柏木:かしわぎ"
SURNAMES += " 桐山:きりやま 楠本:くすもと 小柴:こしば 笹川:ささがわ 篠原:しのはら 杉浦:すぎうら"
SURNAMES += " 竹下:たけした 椿:つばき 梨本:なしもと 萩野:はぎの 藤代:ふじしろ"
GIVEN_NAMES = "ハル:はる 清:きよし 文子:ふみこ 正雄:まさお トミ:とみ 節子:せつこ 勇:いさむ"
GIVEN_NAMES += " 和子:かずこ 千代:ちよ 三郎:さぶろう 静江:しずえ 久子:ひさこ 実:みのる"
UNITS = ("さくら", "もみじ", "すみれ", "つばき", "あやめ", "ひまわり")
SMALLEST_UNIT, LARGEST_UNIT, USUAL_UNITS = 6, 15, 4
THEMES = ("food", "animals", "plants", "household", "showa", "places", "nature")
MOODS = ("cheerful", "cheerful", "calm", "focused", None, None, None)
TOGETHER_DAY, TURNS_DAY = 2, 4  # Wednesday and Friday
IN_TURNS = 3  # players
GATHERED = "animals"
# Solo sessions take these in turn.
CHOSEN = (*["programme", "shiritori", "programme", "programme"] * 3, *EXERCISES, "shiritori")
# Each resident goes wrong in a way of their own.
SLIPS = (
    ("search", "search", "near"),
    ("repeated", "repeated", "wrong_start"),
    ("pass", "another_word"),
)
GROUP_FORM = Form(unaided=0.9, seconds=4, level=1.5)
OPEN_MINUTES = range(9 * 60 + 30, 16 * 60 + 30)
LONGEST = timedelta(minutes=15)

_TURN_FIELDS = [field.name for field in fields(Turn)]
_turn_values = attrgetter(*_TURN_FIELDS)


class _Person(NamedTuple):
    resident: Resident
    form: Form
    themes: list[str]
    keenness: float  # the chance of playing on any day
    # So that Today has something to show: one in twelve has slowed lately, and one stays away.
    slowed: bool
    away: bool
    visiting: bool  # comes to the day service on the groups' days, and plays only in groups


class _Sitting(NamedTuple):
    kind: Kind
    residents: list[Resident]
    theme_id: str
    forms: dict[int | None, Form]  # by position


def fill_home(db: Database, residents: int, days: int, now: datetime) -> int:
    """`now` is in the home's time zone. Returns the number of sessions."""
    random = Random(0)
    first_day = now.date() - timedelta(days - 1)
    unit_size = min(max(SMALLEST_UNIT, ceil(residents / USUAL_UNITS)), LARGEST_UNIT)
    people = [_person(random, number, first_day, unit_size) for number in range(residents)]
    count = 0
    db.execute("pragma cache_size = -64000")
    with writing(db):
        if db.table("residents").count or db.table("sessions").count:
            raise Refusal(
                "This home already has records, and invented ones must not mix with them."
                " Set SHIRITORI_HOME to an empty folder."
            )
        for person in people:
            save_resident(db, person.resident)
            if "search" in person.form.slips:
                invent_list(db, person.resident.id)
        device = device_id(db)
        for days_ago in reversed(range(days)):
            day = now.date() - timedelta(days_ago)
            sittings = list(_sittings(random, people, day, days_ago))
            starts = _starts(random, day, len(sittings), now)
            for sitting, started in zip(sittings, starts, strict=False):
                count += 1
                _record(db, random, sitting, started, count, device)
        invent_talk(db)
        invent_writing(db)
        members = {each.resident.id: each.form for each in people[:SMALLEST_UNIT] if not each.away}
        count += invent_course(db, members, days, now) if len(members) > 1 else 0
    return count


def _person(random: Random, number: int, first_day: date, unit_size: int) -> _Person:
    surnames, given_names = SURNAMES.split(), GIVEN_NAMES.split()
    surname, surname_kana = surnames[number % len(surnames)].split(":")
    given, given_kana = given_names[number % len(given_names)].split(":")
    building, unit = divmod(number // unit_size, len(UNITS))
    form = Form(random.uniform(0.72, 0.88), random.uniform(4, 9), random.uniform(1.6, 2.6))
    if number % 12 == 10:  # speaks softly
        form = form._replace(unheard=0.6)
    form = form._replace(slips=SLIPS[number % len(SLIPS)])
    asked, visiting = number % 12 != 7, number % 12 == 9
    resident = Resident(
        roster_id=f"DEMO-{number + 1:03}",
        name=f"{surname} {given}",
        kana=f"{surname_kana} {given_kana}",
        born=date(1930, 1, 1) + timedelta(random.randrange(14 * 365)),
        unit=UNITS[unit] + (str(building + 1) if building else ""),
        consent="given" if asked else "unknown",
        consent_date=first_day if asked else None,
        consent_by="family" if asked else None,
        level=form.level,
        gathering_theme=GATHERED if number % 2 == 0 else None,
        days=("wed", "fri") if visiting else (),
        demo=True,
    )
    slowed, away = number % 12 == 2, number % 12 == 4
    keenness = 0.5 if slowed else 0 if visiting else random.uniform(0.25, 0.45)
    return _Person(resident, form, random.sample(THEMES, 3), keenness, slowed, away, visiting)


def _sittings(
    random: Random, people: list[_Person], day: date, days_ago: int
) -> Iterator[_Sitting]:
    present = [person for person in people if not (person.away and days_ago < 10)]
    for person in random.sample(present, len(present)):
        # Every other day exactly, so that the slower sessions are the last dozen.
        lately = person.slowed and days_ago < 24
        if days_ago % 2 == 0 if lately else random.random() < person.keenness:
            unaided, seconds, level, *_ = person.form
            if lately:
                unaided, seconds, level = unaided - 0.15, seconds * 1.7, level - 0.5
            level = round(min(3, max(1, random.gauss(level, 0.15))), 2)
            theme_id = random.choice([*person.themes, person.themes[0], seasonal_theme(day)])
            form = person.form._replace(unaided=unaided, seconds=seconds, level=level)
            yield _Sitting("solo", [person.resident], theme_id, {0: form})
    for unit in dict.fromkeys(person.resident.unit for person in present):
        yield from _groups(random, [each for each in present if each.resident.unit == unit], day)


def _groups(random: Random, unit: list[_Person], day: date) -> Iterator[_Sitting]:
    theme_id = seasonal_theme(day)
    if day.weekday() == TOGETHER_DAY:
        group = [person for person in unit if person.visiting or random.random() < 0.85]
        if len(group) > 1:
            yield _Sitting(
                "together", [one.resident for one in group], theme_id, {None: GROUP_FORM}
            )
    elif day.weekday() == TURNS_DAY and len(unit) > 1:
        # The same few each week, so that their turns add up to a trend.
        group = sorted(unit, key=lambda person: not person.visiting)[:IN_TURNS]
        forms: dict[int | None, Form] = {seat: one.form for seat, one in enumerate(group)}
        yield _Sitting("turns", [one.resident for one in group], theme_id, forms)


def _starts(random: Random, day: date, count: int, now: datetime) -> list[datetime]:
    """None ends in the future, which would look like a wrong clock."""
    midnight = datetime.combine(day, time(), now.tzinfo)
    latest = int((now - LONGEST - midnight).total_seconds() // 60)
    last = min(latest, OPEN_MINUTES.stop)
    minutes = range(max(0, last - len(OPEN_MINUTES)), last)
    chosen = random.choices(minutes, k=count) if minutes else []
    return [midnight + timedelta(minutes=minute) for minute in sorted(chosen)]


def _with_exercise(
    random: Random, activity: str, sitting: _Sitting, chain: list[Turn]
) -> list[Turn]:
    """In place of the chain or, in おまかせ, before it."""
    if activity == "shiritori":
        return chain
    # Those who search for words have some to practise.
    warm_ups = (*EXERCISES, *["naming"] * 3 * ("search" in sitting.forms[0].slips))
    exercise = random.choice(warm_ups) if activity == "programme" else activity
    theme_id = GATHERED if exercise == "gathering" else sitting.theme_id
    turns = invent_exercise(random, exercise, theme_id, sitting.forms[0])
    last = turns[-1]
    return turns + [
        replace(turn, seq=last.seq + turn.seq, game=2, elapsed=last.elapsed + turn.elapsed)
        for turn in (chain if activity == "programme" else ())
    ]


def _record(
    db: Database, random: Random, sitting: _Sitting, started: datetime, seq: int, device: str
) -> None:
    """In plain SQL, which is many times quicker than the table's way of a turn at a time."""
    session_id, seconds = new_id(), random.choice((240, 300, 360, 420, 600))
    seconds = 600 if sitting.kind == "turns" else seconds
    turns = invent_turns(random, sitting.theme_id, sitting.forms, seconds)
    activity = CHOSEN[seq % len(CHOSEN)] if sitting.kind == "solo" else "shiritori"
    turns = _with_exercise(Random(seq), activity, sitting, turns)
    theme_id = {"gathering": GATHERED, "proverbs": None}.get(activity, sitting.theme_id)
    session = {
        "id": session_id,
        "seq": seq,
        "device_id": device,
        "origin": "table",
        "kind": sitting.kind,
        "activity": activity,
        "theme_id": theme_id,
        "theme_name": builtin_themes()[theme_id].name if theme_id else "",
        "mode": "gentle",
        "rules": "{}",
        "started_at": timestamp(started),
        "day": started.date().isoformat(),
        "seconds": turns[-1].elapsed if turns else 0,
        "ending": "time" if turns and turns[-1].elapsed >= 600 else "finished",
        "mood": random.choice(MOODS),
        "demo": True,
    }
    db.execute(
        f"insert into sessions ({', '.join(session)}) values (:{', :'.join(session)})", session
    )
    seats = [(session_id, seat, resident.id) for seat, resident in enumerate(sitting.residents)]
    db.conn.executemany("insert into participants values (?, ?, ?)", seats)
    rows = reviewed((f"{session_id}{turn.seq:03}", turn) for turn in turns)
    db.conn.executemany(
        f"insert into turns (id, session_id, {', '.join(_TURN_FIELDS)})"
        f" values (?, ?{', ?' * len(_TURN_FIELDS)})",
        ((turn.id, session_id, *_turn_values(turn.recorded)) for turn in rows),
    )
    keep_tallies(db, (((session_id, seat), tally(rows, seat)) for _, seat, _ in seats))
