"""言葉の練習 with the records: what is remembered, and who is shown a resident's own words."""

from datetime import UTC, date, datetime
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records import sessions
from shiritori_core.records.database import new_id
from shiritori_core.records.memories import remembered
from shiritori_core.records.residents import get_resident
from shiritori_core.screen_address import DEVICE_COOKIE, screen_key
from shiritori_core.words.rules import DEFAULT_RULES
from shiritori_device.dialogue.events import WhichIntent
from shiritori_device.dialogue.state import State
from shiritori_device.table import Table
from shiritori_device.table.consulting import Consultant, residents_names
from shiritori_device.table.setup import new_state
from shiritori_device.voice import SilentVoice
from support.played import add_resident
from support.practice import add_word
from support.screen import Device, silent_table
from support.simulation import default_world

DAY = date(2026, 4, 1)


def planned(db, *residents, today=DAY, **request):
    request = StartRequest(players=[each.id for each in residents], **request)
    return new_state(db, request, default_world(), 0, today)


def record(db, resident, *answers):
    """One asking of みさお. Returns the ID of its first answer."""
    common = {"wanted": "", "elapsed": 0, "level": 2, "activity": "naming", "reading": "みさお"}
    rows = [{"speaker": "device", "kind": "posed"}, *answers]
    session_id, started = new_id(), datetime(2026, 4, 1, tzinfo=UTC)
    sessions.start_session(
        db, session_id=session_id, resident_ids=[resident.id], kind="solo", mode="gentle",
        rules=DEFAULT_RULES, started=started, activity="naming",
    )  # fmt: skip
    turns = [sessions.Turn(seq, 1, **common | row) for seq, row in enumerate(rows, 1)]
    sessions.add_turns(db, session_id, turns)
    return sessions.turn_id(db, session_id, 2)


RIGHT = {"speaker": "resident", "kind": "word", "accepted": True, "via": "voice"}
WRONG = RIGHT | {"accepted": False, "reading": "つくえ"}
UNHEARD = {"speaker": "resident", "kind": "unheard", "via": "voice", "reading": None}
TOGETHER = RIGHT | {"hint_level": 4}


@pytest.mark.parametrize(
    ("answers", "correction", "cues"),
    [
        ([RIGHT, {"speaker": "device", "kind": "posed"}, TOGETHER], None, [0]),
        ([RIGHT | {"via": "touch"}], None, [4]),
        ([WRONG, TOGETHER], None, [4]),
        ([WRONG, TOGETHER], ("reading", "みさお"), [0]),
        ([RIGHT], ("reading", "つくえ"), [4]),
        ([RIGHT], ("retracted", None), []),
        ([UNHEARD, TOGETHER], None, []),
        ([UNHEARD, RIGHT], None, [0]),
    ],
)
def test_the_first_asking_counts_as_corrected_and_never_a_mishearing(db, answers, correction, cues):
    hana = add_resident(db)
    turn_id = record(db, hana, *answers)
    if correction:
        sessions.correct_turn(db, turn_id, correction[0], reading=correction[1])
    assert [cue for _, _, cue in remembered(db, hana.id, "recalls")] == cues


def test_the_programme_begins_with_practice_whenever_a_word_of_the_list_is_due(db):
    hana = add_resident(db)
    assert planned(db, hana, activity="programme").activity != "naming"
    add_word(db, hana)
    assert planned(db, hana, activity="programme").activity == "naming"
    record(db, hana, RIGHT)
    assert planned(db, hana, activity="programme").activity != "naming"
    assert planned(db, hana, activity="programme", today=date(2026, 4, 2)).activity == "naming"


def test_no_other_resident_and_no_group_has_her_words(db):
    hana, other = add_resident(db), add_resident(db, "森 茂")
    add_word(db, hana)
    record(db, hana, RIGHT)
    assert "みさお" not in str(planned(db, other, activity="naming"))
    group = planned(db, hana, other, kind="turns", activity="programme")
    assert (group.practice.words, group.players[0].vocabulary) == ((), frozenset())
    with pytest.raises(Refusal, match="one player"):
        planned(db, hana, other, kind="turns", activity="naming")


async def test_no_adviser_is_told_of_her_words_or_of_a_name_in_another_spelling(db):
    class Advisers:
        def intent(self, *_):
            return 1

    hana = add_resident(db, "髙橋 ハナ")
    add_word(db, hana)
    consultant = Consultant(Advisers(), None, residents_names(db, [hana.id]), 1)

    async def advice(said, activity="shiritori"):
        question = WhichIntent("listening", "", said, ())
        return await consultant.answer(question, State(0, activity=activity), default_world())

    assert await advice("いい天気") == 1
    assert await advice("いい天気", "naming") is None
    assert [await advice(said) for said in ("ミサオが来る", "高橋の家")] == [None, None]


async def test_each_activity_keeps_its_own_level(settings, db):
    hana = add_resident(db)
    async with Table(settings, SilentVoice(), "command", timed=False) as table:
        await table.start(StartRequest(players=[hana.id], activity="naming"))
        reply = await table.type_line("はい")
        for _ in range(4):
            assert reply.cue == 0
            reply = await table.type_line(reply.answer)
    assert get_resident(db, hana.id).level == hana.level
    levels = [planned(db, hana, activity=each).player.level for each in ("naming", "shiritori")]
    assert levels[0] > 2 and levels[1] == hana.level


def test_the_screen_gets_a_photo_only_while_its_resident_is_asked_about_it(settings, db):
    hana = add_resident(db)
    asked, later = add_word(db, hana), add_word(db, hana, "ポロン", "ぽろん")

    def fetch(word, key=None):
        cookie = {"Cookie": f"{DEVICE_COOKIE}={key or screen_key(settings)}"}
        try:
            with urlopen(Request(f"{device.origin}/screen/photo/{word.id}", headers=cookie)) as got:
                return got.read()
        except HTTPError as error:
            with error:
                return error.code

    def press(kind):
        device.call(device.table.act, Action(kind=kind))
        device.call(device.table.reply)

    with Device(settings, silent_table(settings)) as device:
        assert fetch(asked) == 404
        device.call(device.table.start, StartRequest(players=[hana.id], activity="naming"))
        press("yes")
        assert [fetch(asked), fetch(later), fetch(asked, "another")] == [b"her photo", 404, 401]
        press("stop")
        assert fetch(asked) == 404
