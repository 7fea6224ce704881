"""Fills an empty home. The same sizes on the same day give the same play."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import chain, count, cycle, groupby
from math import ceil
from random import Random
from typing import Any, NamedTuple

from sqlite_utils import Database

from shiritori_core.course.lessons import Lesson, lessons
from shiritori_core.errors import Refusal
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.database import new_id, timestamp, writing
from shiritori_core.records.groups import Group, save_group
from shiritori_core.records.practice import PracticeWord, save_word
from shiritori_core.records.preferences import device_id
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.records.sessions import Turn
from shiritori_core.words.themes import builtin_themes, seasonal_theme
from shiritori_dashboard.demo.play import PRACTISED, Ability, Play
from shiritori_dashboard.residents.reports.goals import set_goal
from shiritori_dashboard.sessions.history import Impression, annotate_player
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
# So that the pages have something to show, one resident in every twelve is each of these.
SLOWED, AWAY, NOT_ASKED, DAY_SERVICE, SOFT_SPOKEN = 2, 4, 7, 9, 10
SLIPS = ("search", "repeated", "wrong_start")
THEMES = ("food", "animals", "plants", "household", "showa", "places", "nature")
GATHERED = "animals"
EXERCISES = ("riddles", "proverbs", "gathering")
CHOSEN = (*["programme", "shiritori", "programme", "programme"] * 3, *EXERCISES, "shiritori")
TOGETHER_DAY, TURNS_DAY = 2, 4  # Wednesday and Friday
LESSONS = dict(zip((8, 5, 1), lessons(), strict=False))  # by how many days ago
OPEN_MINUTES = range(9 * 60 + 30, 16 * 60 + 30)
LONGEST = timedelta(minutes=15)

MOODS = ("cheerful", "cheerful", "calm", "focused", "tired", None, None, None)
GOALS = (
    "週に2回、言葉遊びを楽しみ、日中に起きて過ごす時間を増やす。",
    "ほかの利用者と一緒に活動し、会話のきっかけを持つ。",
    "",
)
NOTES = (
    "答えた言葉から、畑仕事の思い出を話してくださった。",
    "終わったあとも、「次は何だい」と楽しみにされていた。",
    "言葉が出ないときも、あせらずに考えておられた。",
    *[""] * 22,
)
# One each in the latest solo sessions. All but the first, which awaits review, also came before.
TOLD = (
    {"reason": "sadness", "urgency": "note", "said": "このごろ誰も来なくて、さみしいねえ"},
    {"reason": "toilet", "urgency": "call", "said": "ちょっとお手洗いに行きたいんだけど"},
    {"reason": "need_meal", "urgency": "note", "said": "お昼ごはんはまだかね"},
    {"reason": "need_drink", "urgency": "banner", "said": "のどが渇いたねえ"},
)
TOLD_EVERY = 19


class _Person(NamedTuple):
    resident: Resident
    trait: int
    ability: Ability
    themes: list[str]
    keenness: float  # the chance of playing alone on any day


class _Session(NamedTuple):
    people: list[_Person]
    turns: list[Turn]
    columns: dict[str, Any]


def fill_home(db: Database, residents: int, days: int, now: datetime) -> int:
    """`now` is in the home's time zone. Returns the number of sessions."""
    random, numbers = Random(0), count(1)
    first_day = now.date() - timedelta(days - 1)
    unit_size = min(max(SMALLEST_UNIT, ceil(residents / USUAL_UNITS)), LARGEST_UNIT)
    db.execute("pragma cache_size = -64000")
    with writing(db):
        if db.table("residents").count or db.table("sessions").count:
            raise Refusal(
                "This home already has records, and invented ones must not mix with them."
                " Set SHIRITORI_HOME to an empty folder."
            )
        people = [_admit(db, random, number, first_day, unit_size) for number in range(residents)]
        members = [one for one in people[:SMALLEST_UNIT] if one.trait != AWAY]
        member_ids = dict.fromkeys(one.resident.id for one in members)
        group = members[1:] and save_group(db, Group(name="ひだまり会", members=member_ids))
        common = {"device_id": device_id(db), "origin": "table", "mode": "gentle", "rules": "{}"}
        for days_ago in reversed(range(days)):
            day = now.date() - timedelta(days_ago)
            sessions = list(_sessions(random, people, day, days_ago))
            if group and days_ago in LESSONS:
                sessions.append(_lesson(random, members, LESSONS[days_ago], group.id))
            starts = _starts(random, day, len(sessions), now)
            for session, started in zip(sessions, starts, strict=False):
                when = {"seq": next(numbers), "started_at": timestamp(started), "day": str(day)}
                _record(db, random, session, common | when)
        _invent_calls(db)
        return db.table("sessions").count


def _admit(db: Database, random: Random, number: int, first_day: date, unit_size: int) -> _Person:
    surnames, given_names = SURNAMES.split(), GIVEN_NAMES.split()
    surname, surname_kana = surnames[number % len(surnames)].split(":")
    given, given_kana = given_names[number % len(given_names)].split(":")
    building, unit = divmod(number // unit_size, len(UNITS))
    trait, slip = number % 12, SLIPS[number % len(SLIPS)]
    ability = Ability(random.uniform(0.72, 0.88), random.uniform(4, 9), random.uniform(1.6, 2.6))
    ability = ability._replace(slip=slip, unheard=0.6 if trait == SOFT_SPOKEN else 0.04)
    consent: dict[str, Any] = {
        "consent": "given",
        "consent_date": first_day,
        "consent_by": "family",
    }
    resident = Resident(
        roster_id=f"DEMO-{number + 1:03}",
        name=f"{surname} {given}",
        kana=f"{surname_kana} {given_kana}",
        born=date(1930, 1, 1) + timedelta(random.randrange(14 * 365)),
        unit=UNITS[unit] + (str(building + 1) if building else ""),
        level=ability.level,
        gathering_theme=GATHERED if number % 2 == 0 else None,
        days=("wed", "fri") if trait == DAY_SERVICE else (),
        demo=True,
        **({} if trait == NOT_ASKED else consent),
    )
    save_resident(db, resident)
    set_goal(db, resident.id, GOALS[number % len(GOALS)], first_day)
    for word in PRACTISED if slip == "search" else ():
        practised = PracticeWord(new_id(), word.written, word.reading, word.clue)
        save_word(db, resident.id, practised, None)
    keenness = {SLOWED: 0.6, DAY_SERVICE: 0}.get(trait, random.uniform(0.25, 0.45))
    return _Person(resident, trait, ability, random.sample(THEMES, 3), keenness)


def _sessions(
    random: Random, people: list[_Person], day: date, days_ago: int
) -> Iterator[_Session]:
    present = [one for one in people if one.trait != AWAY or days_ago >= 10]
    for one in random.sample(present, len(present)):
        theme_id = random.choice([*one.themes, seasonal_theme(day)])
        if one.trait == SLOWED and days_ago < 24:
            # Every other day exactly, so that the slower sessions are the last dozen.
            if days_ago % 2 == 0:
                slower = one.ability._replace(unaided=0.6, seconds=one.ability.seconds * 1.7)
                yield _solo(random, one._replace(ability=slower), "programme", theme_id)
        elif random.random() < one.keenness:
            yield _solo(random, one, random.choice(CHOSEN), theme_id)
    if day.weekday() in (TOGETHER_DAY, TURNS_DAY):
        for _, members in groupby(present, lambda one: one.resident.unit):
            if len(unit := list(members)) > 1:
                yield _group(random, unit, day)


def _solo(random: Random, one: _Person, activity: str, theme_id: str) -> _Session:
    play = Play(random, {0: one.ability})
    # Those who search for words have some to practise.
    warm_ups = (*EXERCISES, *["naming"] * 3 * (one.ability.slip == "search"))
    first = random.choice(warm_ups) if activity == "programme" else activity
    if first != "shiritori":
        play.exercise(first, GATHERED if first == "gathering" else theme_id)
    if activity not in EXERCISES:
        play.shiritori(theme_id, random.choice((180, 240, 300, 360, 480)))
    theme = {"gathering": GATHERED, "proverbs": None}.get(activity, theme_id)
    columns = {"kind": "solo", "activity": activity, "theme_id": theme}
    return _Session([one], play.turns, columns | {"note": random.choice(NOTES)})


def _group(random: Random, unit: list[_Person], day: date) -> _Session:
    if day.weekday() == TOGETHER_DAY:
        kind, play = "together", Play(random, {None: Ability(0.9, 4, 1.5)})
    else:  # The same few each week, so that their turns add up to a trend.
        unit = sorted(unit, key=lambda one: one.trait != DAY_SERVICE)[:3]
        kind, play = "turns", Play(random, {seat: one.ability for seat, one in enumerate(unit)})
    play.shiritori(seasonal_theme(day), 600)
    return _Session(unit, play.turns, {"kind": kind, "theme_id": seasonal_theme(day)})


def _lesson(random: Random, members: list[_Person], lesson: Lesson, group_id: str) -> _Session:
    play = Play(random, {seat: one.ability for seat, one in enumerate(members)})
    play.exercise(lesson.warm_up, lesson.theme_id)
    play.talk(lesson.first_talk)
    play.shiritori(lesson.theme_id, 420, with_the_table=False)
    play.talk(lesson.second_talk)
    columns = {"kind": "turns", "activity": "course", "theme_id": lesson.theme_id}
    return _Session(members, play.turns, columns | {"lesson": lesson.number, "group_id": group_id})


def _starts(random: Random, day: date, count: int, now: datetime) -> list[datetime]:
    """None ends in the future, which would look like a wrong clock."""
    midnight = datetime.combine(day, time(), now.tzinfo)
    last = min(int((now - LONGEST - midnight).total_seconds() // 60), OPEN_MINUTES.stop)
    minutes = range(max(0, last - len(OPEN_MINUTES)), last)
    chosen = random.choices(minutes, k=count) if minutes else []
    return [midnight + timedelta(minutes=minute) for minute in sorted(chosen)]


def _record(db: Database, random: Random, session: _Session, more: dict[str, Any]) -> None:
    people, turns, columns = session
    key, theme = new_id(), builtin_themes().get(columns["theme_id"])
    more |= {"id": key, "demo": True, "theme_name": theme.name if theme else ""}
    ending = "time" if "lesson" in columns else "finished"  # The first moves the group on.
    more |= {"seconds": turns[-1].elapsed, "ending": ending, "mood": random.choice(MOODS)}
    _insert(db, "sessions", [columns | more])
    for seat, one in enumerate(people):
        db.execute("insert into participants values (?, ?, ?)", [key, seat, one.resident.id])
        if people[1:]:
            ratings = random.choices((3, 3, 3, 2, 2, 1), k=3) if "lesson" in columns else ()
            written: list[Any] = [random.choice(MOODS), random.choice(NOTES), *ratings]
            annotate_player(db, key, seat, Impression(*written))
    rows = reviewed((f"{key}{turn.seq:03}", turn) for turn in turns)
    _insert(db, "turns", [{"id": row.id, "session_id": key, **vars(row.recorded)} for row in rows])
    keep_tallies(db, {(key, seat): tally(rows, seat) for seat in range(len(people))})


def _insert(db: Database, table: str, rows: list[dict[str, Any]]) -> None:
    """For years of turns, where sqlite-utils' `insert_all` would be most of the time taken."""
    query = f"insert into {table} ({', '.join(rows[0])}) values (:{', :'.join(rows[0])})"
    db.conn.executemany(query, rows)


def _invent_calls(db: Database) -> None:
    """Answered, unless they are quiet notes, so that nothing invented rings."""
    query = """select session_id, resident_id, started_at from sessions
        join participants on session_id = id where kind = 'solo' order by seq desc"""
    solo = list(db.query(query))
    sessions = solo[: len(TOLD)] + solo[len(TOLD) + TOLD_EVERY :: TOLD_EVERY]
    for session, told in zip(sessions, chain(TOLD, cycle(TOLD[1:])), strict=False):
        raised = datetime.fromisoformat(session.pop("started_at")) + timedelta(minutes=1)
        alert = {"id": new_id(), "raised_at": raised, "source": "spoken", **session, **told}
        if told["urgency"] != "note":
            alert |= {"answered_at": raised + timedelta(minutes=1), "answered_by": "見本 職員"}
        save_alert(db, Alert.model_validate(alert))
