"""Whatever staff do, a session's page, paragraph, letter, charts and export tell one story.

The expected story is kept beside the records, in plain lists that share no code with them.
"""

import csv
import html
import random
import re
from dataclasses import dataclass, field
from datetime import timedelta
from io import StringIO

import pytest
from flask import template_rendered

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.residents import get_resident, save_resident
from shiritori_core.records.sessions import turn_id
from shiritori_core.words.themes import builtin_themes
from shiritori_dashboard.residents.letters.letter import write_letters
from shiritori_dashboard.residents.merging import merge_residents
from support.played import (
    A_MORNING,
    IN_MAY,
    add_resident,
    add_session,
    device,
    minute,
    posed,
    said,
    unheard,
)

NAMES = ("青木 一", "井上 二", "上田 三", "江口 四")
# Each exercise's name, and its column in the export.
EXERCISES = {
    "riddles": ("なぞなぞ", "なぞなぞで答えた数"),
    "proverbs": ("ことわざ遊び", "ことわざで答えた数"),
    "gathering": ("言葉集め", "言葉集めで挙げた数"),
}
ACTIVITIES = {"shiritori": ("しりとり", "答えた言葉の数"), **EXERCISES}
# How the paragraph and the export name each reason.
REASONS = {
    "despair": ("生きるのがつらい", "生きるつらさ"),
    "need_meal": ("食事について", "食事のこと"),
    "pain": ("痛みの訴え", "痛み"),
}


@dataclass
class Try:
    seq: int
    seat: int | None
    reading: str | None
    hinted: bool
    is_word: bool
    activity: str = "shiritori"
    puzzle: int | None = None  # a riddle or a saying counts once
    in_minute: bool = False
    retracted: bool = False
    answer: str | None = None  # the puzzle's


@dataclass
class Told:
    id: str
    reason: str
    seat: int | None
    has_words: bool
    review: str = ""

    @property
    def stands(self):
        return self.review == "confirmed" or not (self.review or self.reason == "despair")


@dataclass
class Sitting:
    id: str
    kind: str
    mode: str
    day: int
    seats: dict[int, str]
    activities: list[str]
    tries: list[Try]
    whole_minute: bool
    gathered: int | None = None
    told: list[Told] = field(default_factory=list)

    def listed(self, seat):
        words = [
            one for one in self.tries if one.seat == seat and one.is_word and not one.retracted
        ]
        return [one for one in words if one.answer in (None, one.reading)]

    def words(self, seat, activity="shiritori"):
        once = {}
        for one in self.listed(seat):
            if one.activity == activity:
                once.setdefault(one.puzzle or one.seq, one)
        return list(once.values())

    def first_minute(self):
        counted = sum(one.in_minute and not one.hinted for one in self.listed(0))
        return counted if self.gathered is None else self.gathered

    def count(self, seat, activity):
        words = self.words(seat, activity)
        if (activity, self.kind) != ("gathering", "solo"):
            return len(words)
        return self.first_minute() + sum(one.hinted or not one.in_minute for one in words)


class Home:
    def __init__(self, seed, client, db, settings):
        self.dice, self.client, self.db, self.settings = random.Random(seed), client, db, settings
        self.names = {add_resident(db, name, consent="given").id: name for name in NAMES}
        self.refused, self.sittings, self.headers = set(), [], {"X-CSRFToken": client.token()}
        playable = {word.reading for word in builtin_themes()["food"].words if word.playable}
        self.fresh = iter(
            self.dice.sample(sorted(each for each in playable if len(each) == 3), 110)
        )

    def post(self, path, **data):
        assert self.client.post(path, data=data, headers=self.headers).status_code == 302

    def consenting(self):
        return [who for who in self.names if who not in self.refused]

    def shown(self, sitting):
        return {seat: who for seat, who in sitting.seats.items() if who not in self.refused}

    def play(self):
        kind = self.dice.choice(["solo", "solo", "turns", "turns", "together"])
        if len(self.consenting()) < 2 or len(self.sittings) == 5:
            return
        players = self.dice.sample(self.consenting(), 1 if kind == "solo" else 2)
        exercise = self.dice.choice([*EXERCISES, "gathering"])
        activities = self.dice.choice([["shiritori"], [exercise], *[[exercise, "shiritori"]] * 2])
        whole_minute = len(activities) > 1 or self.dice.random() < 0.6
        turns, tries = [], []
        for activity in activities:
            for number in range(4 if activity == "shiritori" else 3):
                seat = None if kind == "together" else number % len(players)
                answer = next(self.fresh) if activity in ("riddles", "proverbs") else None
                if activity == "shiritori":
                    turns.append(device())
                elif activity != "gathering" or number == 0:
                    turns.append(posed(activity, "問い", answer or "animals"))
                elif number == 2 and whole_minute and kind != "turns":
                    turns.append(minute())
                puzzle = len(turns) if activity in ("riddles", "proverbs") else None
                in_minute = activity == "gathering" and (number < 2 or not whole_minute)
                hint = 0
                for fate in [*self.dice.choice([[], [], ["unheard"], ["turned down"]]), "taken"]:
                    word = None if fate == "unheard" else next(self.fresh)
                    hint, taken = self.dice.choice([hint, hint, hint, 2]), fate == "taken"
                    # The second release took any noun for a riddle's answer.
                    if answer and taken and (activity == "proverbs" or self.dice.random() < 0.7):
                        word = answer
                    details = {"position": seat, "hint_level": hint, "activity": activity}
                    turns.append(
                        said(word, accepted=taken, **details) if word else unheard(**details)
                    )
                    tries.append(
                        Try(len(turns), seat, word, bool(hint), taken, activity, puzzle, in_minute)
                    )
                    tries[-1].answer = answer
        mode, day = self.dice.choice(["gentle", "gentle", "classic"]), len(self.sittings)
        residents = [get_resident(self.db, who) for who in players]
        chosen = "programme" if len(activities) > 1 else activities[0]
        key = add_session(self.db, residents, turns, A_MORNING + timedelta(day), kind, mode, chosen)
        seats = dict(enumerate(players))
        sitting = Sitting(key, kind, mode, 14 + day, seats, activities, tries, whole_minute)
        self.sittings.append(sitting)
        speaker = players[0] if kind == "solo" else None
        for reason in self.dice.sample(list(REASONS), 2):
            about = {
                "session_id": key,
                "resident_id": speaker,
                "urgency": "note",
                "said": "あのね",
                "source": "spoken",
            }
            save_alert(self.db, Alert(id=key + reason, reason=reason, raised_at=A_MORNING, **about))
            sitting.told.append(Told(key + reason, reason, 0 if speaker else None, bool(speaker)))

    def _told(self):
        return [
            (sitting, item)
            for sitting in self.sittings
            for item in sitting.told
            if self.shown(sitting) and item.seat in (None, *self.shown(sitting))
        ]

    def review(self):
        for _, item in self.dice.sample(self._told(), len(self._told()) // 2):
            item.review = self.dice.choice(["confirmed", "confirmed", "mistaken", ""])
            self.post(f"/alerts/{item.id}/review", review=item.review)

    def assign(self):
        for sitting, item in self._told():
            if sitting.kind != "solo":
                item.seat = self.dice.choice([None, *self.shown(sitting)])
                self.post(f"/alerts/{item.id}/speaker", resident=sitting.seats.get(item.seat, ""))

    def recount(self):
        for sitting in self.sittings:
            if sitting.kind == "solo" and "gathering" in sitting.activities and self.shown(sitting):
                sitting.gathered = self.dice.choice([None, 0, 7])
                count = "" if sitting.gathered is None else sitting.gathered
                self.post(f"/sessions/{sitting.id}/gathered", count=count)

    def _forget_refusers_words(self):
        for sitting in self.sittings:
            for item in sitting.told:
                item.has_words &= item.seat in self.shown(sitting)

    def _amend(self, sittings, change):
        open_to_staff = [
            (sitting, one)
            for sitting in sittings
            for one in sitting.tries
            if one.seat in self.shown(sitting) and not one.retracted
        ]
        if open_to_staff:
            sitting, one = self.dice.choice(open_to_staff)
            turn = turn_id(self.db, sitting.id, one.seq)
            self.post(f"/sessions/{sitting.id}/turns/{turn}", **change(sitting, one))

    def correct(self):
        def change(_, one):
            other = next(self.fresh)
            one.reading, one.is_word = self.dice.choice([one.answer or other, other]), True
            return {"reading": one.reading}

        self._amend(self.sittings, change)

    def retract(self):
        def change(_, one):
            one.retracted = True
            return {"retract": 1}

        self._amend(self.sittings, change)

    def credit(self):
        def change(sitting, one):
            one.seat = self.dice.choice(list(self.shown(sitting)))
            return {"position": one.seat}

        self._amend([sitting for sitting in self.sittings if sitting.kind == "turns"], change)

    def move(self):
        sitting = self.dice.choice(self.sittings)
        others = [who for who in self.consenting() if who not in sitting.seats.values()]
        if others and self.shown(sitting):
            seat = self.dice.choice(list(self.shown(sitting)))
            sitting.seats[seat] = self.dice.choice(others)
            self.post(f"/sessions/{sitting.id}/players/{seat}", resident=sitting.seats[seat])

    def change_consent(self):
        who = self.dice.choice(list(self.names))
        self.refused ^= {who}
        consent = "refused" if who in self.refused else "given"
        save_resident(self.db, get_resident(self.db, who).model_copy(update={"consent": consent}))
        self._forget_refusers_words()

    def delete_a_refusers_play(self):
        for who in [who for who in self.names if who in self.refused][:1]:
            erase_resident(self.settings, self.db, get_resident(self.db, who), keep_entry=True)
            for sitting in self.sittings:
                for seat in [seat for seat, sat in sitting.seats.items() if sat == who]:
                    del sitting.seats[seat]
                    sitting.told = [item for item in sitting.told if item.seat != seat]
                    sitting.tries = [one for one in sitting.tries if one.seat not in (seat, None)]

    def merge(self):
        kept, twin = self.dice.sample(list(self.names), 2)
        apart = not any({kept, twin} <= {*sitting.seats.values()} for sitting in self.sittings)
        if apart and len(self.names) > 2:
            merge_residents(self.db, kept, twin)
            del self.names[twin]
            self.refused |= {kept} if twin in self.refused else set()
            for sitting in self.sittings:
                sitting.seats = {s: kept if w == twin else w for s, w in sitting.seats.items()}
            self._forget_refusers_words()


def check_page_and_paragraph(home, sitting, export):
    shown = home.shown(sitting)
    if not shown:
        assert home.client.get(f"/sessions/{sitting.id}").status_code == 404
    for seat, who in shown.items():
        page = html.unescape(home.client.get(f"/sessions/{sitting.id}").text)
        lines = re.findall(r'<li class="own">.*?</li>', page, re.S)
        theirs = [line for line in lines if home.names[who] in line.split("</span>")[0]]
        listed = [
            (word[1], "ヒントを聞いて" in line)
            for line in theirs
            if (word := re.search('<b lang="ja">(.*?)</b>', line))
        ]
        assert listed == [(one.reading, one.hinted) for one in sitting.listed(seat)]
        if shown != sitting.seats:
            hidden = [one.reading for one in sitting.tries if one.seat not in shown and one.reading]
            assert not [word for word in hidden if f">{word}<" in page and word != "りんご"]

        paragraph = re.search(f'id="care-note(?:-{seat})?".*?>(.*?)</textarea>', page, re.S)[1]
        row = export[sitting.id, home.names[who]]
        check_told(sitting, seat, page, paragraph, row)
        names = [ACTIVITIES[activity][0] for activity in sitting.activities]
        assert row["遊んだ内容"] == "、".join(names)
        opening, *sentences = paragraph.split("。")
        assert all(name in opening for name in names)
        for activity, (name, column) in ACTIVITIES.items():
            if activity not in sitting.activities or sitting.kind == "together":
                assert row[column] == ""
                continue
            count = sitting.count(seat, activity)
            sentence = "".join(
                each for each in sentences if len(names) == 1 or f"{name}では" in each
            )
            assert row[column] == str(count)
            assert re.findall(r"(\d+)(?:語を|問に|句の)", sentence) == [str(count)] * bool(count)
            words = sitting.words(seat, activity)
            unaided = [one.reading for one in words if not one.hinted]
            assert re.findall("「(?:問い)?(.*?)」", sentence) == unaided[: min(3, count)]
            if activity == "shiritori":
                assert int(row["ヒントなしの数"]) == len(unaided)
                assert ("ヒントなしで" in sentence) == (
                    0 < len(words) == len(unaided) and row["手助けの回数"] == "0"
                )
                helped = re.search(r"手助けは(\d+)回", sentence)
                assert int(helped[1] if helped else 0) == int(row["手助けの回数"])
            elif (activity, sitting.kind) == ("gathering", "solo"):
                first = sitting.first_minute()
                assert row["はじめの1分間の数"] == str(first) and f"<strong>{first}語" in page
                assert bool(row["1分たたずに終了"]) != sitting.whole_minute
                assert (f"1分間に{first}語" in sentence) == bool(sitting.whole_minute and count)


def check_told(sitting, seat, page, paragraph, row):
    theirs = {item.reason for item in sitting.told if item.seat == seat and item.stands}
    assert {reason for reason, (phrase, _) in REASONS.items() if phrase in paragraph} == theirs
    assert set(row["呼び出しとお話"].split("、")) - {"", "（内容は確認待ち）"} == {
        REASONS[each][1] for each in theirs
    }
    quoted = [item for item in sitting.told if item.has_words and item.review != "mistaken"]
    assert page.count("あのね") == len(quoted)


def check_letter_and_charts(home, who, export, app):
    seats = [
        (sitting, seat)
        for sitting in home.sittings
        for seat, sat in home.shown(sitting).items()
        if sat == who
    ]
    unaided = {
        one.reading
        for sitting, seat in seats
        for activity in ("shiritori", "riddles", "gathering")
        for one in sitting.words(seat, activity)
        if not one.hinted
    }
    letters = write_letters(home.db, [get_resident(home.db, who)], A_MORNING.date().replace(day=1))
    assert [letter.days for letter in letters] == ([{s.day for s, _ in seats}] if seats else [])
    quoted = {word.reading for letter in letters for word in letter.words}
    assert quoted <= unaided and len(quoted) == min(len(unaided), 16)
    played = {ACTIVITIES[activity][0] for s, _ in seats for activity in s.activities}
    assert {name for letter in letters for name in letter.activities} == played

    alone = [s for s, _ in seats if s.kind == "solo"]
    minutes = [s.first_minute() for s in alone if "gathering" in s.activities and s.whole_minute]
    if who in home.refused:
        return
    drawn = {}
    with template_rendered.connected_to(lambda _, template, context: drawn.update(context), app):
        home.client.get(f"/residents/{who}?{IN_MAY}")
    may = drawn["comparison"].now
    assert may.days == len({s.day for s, _ in seats})
    assert [count for each in may.gatherings.values() for _, count in each.counts] == minutes
    assert sorted(may.told.elements()) == sorted(
        item.reason for s, seat in seats for item in s.told if item.seat == seat and item.stands
    )
    chained = {one.reading for s, seat in seats for one in s.words(seat)}
    assert {word for word, _ in drawn["words"]} <= chained
    rows = [export[s.id, home.names[who]] for s, _ in seats]
    for outcome, column in (
        ("unaided", "ヒントなし"),
        ("hinted", "ヒントあり"),
        ("unanswered", "答えなし"),
    ):
        assert may.answers().outcomes[outcome] == sum(int(row[column] or 0) for row in rows)
    for track in {(s.kind, s.mode) for s, _ in seats}:
        rows = [export[s.id, home.names[who]] for s, _ in seats if (s.kind, s.mode) == track]
        rows = [row for row in rows if int(row["集計した番の数"] or 0)]
        play = may.play(track)
        assert [each.tally.support for each in play.visits] == [
            float(row["手助けの量"]) for row in rows
        ]
        assert (play.answers.unaided, play.answers.turns) == tuple(
            sum(int(row[column]) for row in rows) for column in ("ヒントなしの数", "集計した番の数")
        )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.thorough
def test_page_paragraph_letter_charts_and_export_agree(seed, app, client, db, settings):
    home = Home(seed, client, db, settings)
    deeds = [home.play, home.correct, home.credit] * 2
    deeds += [home.retract, home.move, home.change_consent, home.merge, home.delete_a_refusers_play]
    deeds += [home.review, home.assign, home.recount]
    home.play()
    home.play()
    for deed in [*home.dice.sample(deeds, len(deeds)), *home.dice.choices(deeds, k=2)]:
        deed()
        text = client.get("/sessions/export.csv").data.decode("utf-8-sig")
        export = {(row["記録ID"], row["氏名"]): row for row in csv.DictReader(StringIO(text))}
        assert export.keys() == {
            (sitting.id, home.names[who])
            for sitting in home.sittings
            for who in home.shown(sitting).values()
        }
        for sitting in home.sittings:
            check_page_and_paragraph(home, sitting, export)
        for who in home.names:
            check_letter_and_charts(home, who, export, app)
