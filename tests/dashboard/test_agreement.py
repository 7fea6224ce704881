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

from shiritori_core.records.residents import get_resident, save_resident
from shiritori_core.records.sessions import turn_id
from shiritori_core.words.themes import builtin_themes
from shiritori_dashboard.residents.letters.letter import write_letters
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.residents.privacy.erasure import erase_resident
from support.played import A_MORNING, add_resident, add_session, device, said, unheard

NAMES = ("青木 一", "井上 二", "上田 三", "江口 四")


@dataclass
class Try:
    seq: int
    seat: int | None
    reading: str | None
    hinted: bool
    is_word: bool
    retracted: bool = False


@dataclass
class Sitting:
    id: str
    kind: str
    mode: str
    day: int
    seats: dict[int, str]
    tries: list[Try] = field(default_factory=list)

    def words(self, seat):
        return [one for one in self.tries if one.seat == seat and one.is_word and not one.retracted]


class Home:
    def __init__(self, seed, client, db, settings):
        self.dice, self.client, self.db, self.settings = random.Random(seed), client, db, settings
        self.names = {add_resident(db, name).id: name for name in NAMES}
        self.refused, self.sittings, self.headers = set(), [], {"X-CSRFToken": client.token()}
        playable = {word.reading for word in builtin_themes()["food"].words if word.playable}
        self.fresh = iter(self.dice.sample(sorted(each for each in playable if len(each) == 3), 90))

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
        turns, tries = [], []
        for number in range(4):
            seat = None if kind == "together" else number % len(players)
            turns.append(device())
            for fate in [*self.dice.choice([[], [], ["unheard"], ["turned down"]]), "taken"]:
                word = None if fate == "unheard" else next(self.fresh)
                details = {"position": seat, "hint_level": self.dice.choice([0, 0, 0, 2])}
                taken = fate == "taken"
                turns.append(said(word, accepted=taken, **details) if word else unheard(**details))
                tries.append(Try(len(turns), seat, word, bool(details["hint_level"]), taken))
        mode, day = self.dice.choice(["gentle", "gentle", "classic"]), len(self.sittings)
        residents = [get_resident(self.db, who) for who in players]
        key = add_session(self.db, residents, turns, A_MORNING + timedelta(day), kind, mode)
        self.sittings.append(Sitting(key, kind, mode, 14 + day, dict(enumerate(players)), tries))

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
            one.reading, one.is_word = next(self.fresh), True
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

    def delete_a_refusers_play(self):
        for who in [who for who in self.names if who in self.refused][:1]:
            erase_resident(self.settings, self.db, get_resident(self.db, who), keep_entry=True)
            for sitting in self.sittings:
                for seat in [seat for seat, sat in sitting.seats.items() if sat == who]:
                    del sitting.seats[seat]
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


def check_page_and_paragraph(home, sitting, export):
    shown = home.shown(sitting)
    if not shown:
        assert home.client.get(f"/sessions/{sitting.id}").status_code == 404
    for seat, who in shown.items():
        page = html.unescape(home.client.get(f"/sessions/{sitting.id}?player={seat}").text)
        lines = re.findall(r'<li class="own">.*?</li>', page, re.S)
        theirs = [line for line in lines if home.names[who] in line.split("</span>")[0]]
        listed = [
            (word[1], "ヒントを聞いて" in line)
            for line in theirs
            if (word := re.search('<b lang="ja">(.*?)</b>', line))
        ]
        words = sitting.words(seat)
        assert listed == [(one.reading, one.hinted) for one in words]
        if shown != sitting.seats:
            hidden = [one.reading for one in sitting.tries if one.seat not in shown and one.reading]
            assert not [word for word in hidden if f">{word}<" in page and word != "りんご"]

        paragraph = re.search('id="care-note".*?>(.*?)</textarea>', page, re.S)[1]
        row = export[sitting.id, home.names[who]]
        assert re.findall(r"(\d+)語を", paragraph) == ([str(len(words))] if words else [])
        assert row["答えた言葉の数"] == ("" if sitting.kind == "together" else str(len(words)))
        unaided = [one.reading for one in words if not one.hinted]
        assert re.findall("「(.*?)」", paragraph)[1:] == unaided[:3]
        assert int(row["ヒントなしの数"] or 0) == len(unaided)
        assert ("ヒントなしで" in paragraph) == (0 < len(words) == len(unaided))
        helped = re.search(r"手助けは(\d+)回", paragraph)
        assert int(helped[1] if helped else 0) == int(row["手助けの回数"] or 0)


def check_letter_and_charts(home, who, export, app):
    seats = [
        (sitting, seat)
        for sitting in home.sittings
        for seat, sat in home.shown(sitting).items()
        if sat == who
    ]
    unaided = {one.reading for s, seat in seats for one in s.words(seat) if not one.hinted}
    letters = write_letters(home.db, [get_resident(home.db, who)], A_MORNING.date().replace(day=1))
    assert [letter.days for letter in letters] == ([{s.day for s, _ in seats}] if seats else [])
    quoted = {word.reading for letter in letters for word in letter.words}
    assert quoted <= unaided and len(quoted) == min(len(unaided), 16)

    for mode in ("gentle", "classic"):
        rows = [
            export[s.id, home.names[who]] for s, _ in seats if (s.kind, s.mode) == ("solo", mode)
        ]
        if rows := [row for row in rows if int(row["集計した番の数"]) >= 3]:
            drawn = {}

            def note(_app, template, context, drawn=drawn):
                drawn.update(context)

            with template_rendered.connected_to(note, app):
                home.client.get(f"/residents/{who}?mode={mode}")
            points = [point.value for point in drawn["support"].chart.points]
            assert points == [float(row["手助けの量"]) for row in rows]


@pytest.mark.parametrize("seed", range(6))
def test_page_paragraph_letter_charts_and_export_agree(seed, app, client, db, settings):
    home = Home(seed, client, db, settings)
    deeds = [home.play, home.correct, home.credit] * 2
    deeds += [home.retract, home.move, home.change_consent, home.merge, home.delete_a_refusers_play]
    home.play()
    home.play()
    for deed in [*home.dice.sample(deeds, len(deeds)), *home.dice.choices(deeds, k=3)]:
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
