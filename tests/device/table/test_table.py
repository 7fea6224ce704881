"""The host loop with real records and real timers. Only the voice is a stand-in."""

import asyncio
import logging
import re
import sqlite3
import threading
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records.contexts import StaleWriter
from shiritori_core.records.residents import Resident, get_resident, save_resident
from shiritori_core.records.themes import create_theme
from shiritori_device.language.speech import caption
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.screen.api import shown_on_screen
from shiritori_device.table import Table, host
from shiritori_device.table import table as table_module
from shiritori_device.table.alerts import chime_volume
from shiritori_device.table.setup import call_name, load_world
from shiritori_device.voice import SilentVoice
from support.ports import free_ports


class WatchedVoice(SilentVoice):
    def __init__(self):
        self.ear, self.said, self.chimes, self.broken = None, [], 0, False

    async def open(self, ear, audio):
        self.ear = ear
        return "browser" if audio == "browser" else "card"

    async def say(self, speech, style):
        if self.broken:
            raise OSError("the speaker is gone")
        self.said.append(caption(speech))

    async def chime(self, volume):
        self.chimes += 1

    async def close(self):
        self.ear = None


@pytest.fixture
def voice():
    return WatchedVoice()


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(table_module, "UPKEEP_EVERY", 0.02)


@pytest.fixture
def hana(db):
    return save_resident(db, Resident(name="髙橋 ハナ", kana="たかはし はな"))


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


async def begin(table, *players, **request):
    await table.start(StartRequest(players=players or [None], theme="food", **request), seed=1)
    await table.reply()
    return await table.type_line("はい")


async def answer(table):
    return await table.type_line(table.status().session.choices[0].reading)


def count(db, name):
    return db.table(name).count


async def test_a_turn_is_committed_before_the_reply(settings, db, voice, hana):
    seen = []
    async with Table(settings, voice) as table:
        table.on_reply.append(lambda _: seen.append(count(db, "turns")))
        await begin(table, hana.id)
        await answer(table)
    assert seen[:2] == [0, 1] and seen[2] == count(db, "turns") >= 2
    assert get_resident(db, hana.id).level > hana.level


async def test_a_prompt_restart_resumes_the_same_turn(settings, voice):
    async with Table(settings, voice) as table:
        await begin(table, audio="browser")
        before = await answer(table)
    async with Table(settings, voice) as table:
        await until(lambda: "お待たせ" in voice.said[-1])
        session = table.status().session
        assert (session.wanted, session.audio) == (before.next, "browser")


@pytest.mark.parametrize("gap", ["uptime = uptime - 121", "boot_id = 'earlier'"])
async def test_after_a_long_gap_it_waits_in_silence_for_staff(settings, db, voice, gap):
    async with Table(settings, voice) as table:
        before = await begin(table)
    with db.atomic():
        db.execute(f"update contexts set {gap}")
    voice.said.clear()
    async with Table(settings, voice) as table:
        await asyncio.sleep(0.05)
        assert (table.status().session.wants, voice.ear, voice.said) == ("staff", None, [])
        table.act(Action(kind="resume"))
        await until(lambda: voice.said)
        assert f"『{before.next}』" in voice.said[0]


async def test_a_stale_writer_is_refused(settings, db, voice):
    async with (
        Table(settings, voice, "command") as first,
        Table(settings, SilentVoice(), "command") as second,
    ):
        await begin(first)
        await second.resume_last()
        await second.reply()
        with pytest.raises(StaleWriter):
            await answer(first)
        assert count(db, "turns") == 1
        assert (await answer(second)).verdict == "ok"


async def test_a_second_start_is_refused(settings, voice):
    async with Table(settings, voice) as table:
        await begin(table)
        with pytest.raises(Refusal, match="already"):
            await begin(table)


async def test_a_theme_without_words_is_neither_started_nor_chosen_aloud(settings, db, voice):
    empty = create_theme(db, "楽器")
    assert empty not in load_world(db).themes
    async with Table(settings, voice) as table:
        with pytest.raises(Refusal, match="楽器 has no words"):
            await table.start(StartRequest(players=[None], theme=empty))
    assert count(db, "sessions") == 0


async def test_without_consent_nothing_is_kept_but_an_alert(settings, db, voice, hana):
    refused = save_resident(db, hana.model_copy(update={"consent": "refused"}))
    async with Table(settings, voice) as table:
        await begin(table, hana.id)
        await answer(table)
        assert not table.status().session.recorded
        await table.type_line("助けて")
    kept = {name: count(db, name) for name in ("sessions", "turns", "contexts", "alerts")}
    assert kept == {"sessions": 0, "turns": 0, "contexts": 0, "alerts": 1}
    assert get_resident(db, hana.id) == refused


async def test_in_a_group_only_the_refusers_turns_are_left_out(settings, db, voice, hana):
    other = save_resident(db, Resident(name="山﨑 茂", consent="refused"))
    async with Table(settings, voice) as table:
        await begin(table, hana.id, other.id, kind="turns")
        for _ in range(4):
            await answer(table)
    assert {row["position"] for row in db["turns"].rows} == {None, 0}
    dump = "".join(db.iterdump())
    assert (dump.count("山﨑"), dump.count(other.id)) == (1, 2)  # her entry, and her refusal


@pytest.mark.parametrize("kind", ["turns", "together"])
async def test_a_refuser_has_no_seat_and_no_word_that_may_be_theirs_is_kept(
    settings, db, voice, hana, kind
):
    other = save_resident(db, Resident(name="山﨑 茂", consent="refused"))
    async with Table(settings, voice) as table:
        await begin(table, other.id, hana.id, kind=kind)
        for _ in range(2):
            await answer(table)
    assert [(row["position"], row["resident_id"]) for row in db["participants"].rows] == [
        (1, hana.id)
    ]
    kept = [row["position"] for row in db["turns"].rows_where("speaker = 'resident'")]
    assert kept == ([1] if kind == "turns" else [])


async def test_a_credited_word_is_kept_by_the_consent_of_who_said_it(settings, db, voice, hana):
    other = save_resident(db, Resident(name="山﨑 茂", consent="refused"))
    for first, second, kept in ((hana, other, 0), (other, hana, 1)):
        async with Table(settings, voice, "command") as table:
            await begin(table, first.id, second.id, kind="turns")
            await answer(table)
            table.act(Action(kind="credit", position=1))
            await table.reply()
        assert db["turns"].count_where("speaker = 'resident'") == kept


@pytest.mark.parametrize("between_turns", [True, False])
async def test_a_refusal_stops_a_game_under_way_being_recorded(
    settings, db, voice, hana, monkeypatch, between_turns
):
    monkeypatch.setattr(table_module, "UPKEEP_EVERY", 0.02 if between_turns else 600)
    async with Table(settings, voice) as table:
        await begin(table, hana.id)
        await answer(table)
        before = count(db, "turns")
        save_resident(db, hana.model_copy(update={"consent": "refused"}))
        if between_turns:
            await until(lambda: not table.status().session.recorded)
        assert (await answer(table)).verdict == "ok"
        assert not table.status().session.recorded
    assert count(db, "turns") == before
    assert [row["state"] for row in db["contexts"].rows] == [None]
    assert [row["ending"] for row in db["sessions"].rows] == ["interrupted"]


async def test_a_restart_says_why_a_game_with_a_refuser_has_ended(settings, db, voice, hana):
    other = save_resident(db, Resident(name="山﨑 茂", consent="refused"))
    async with Table(settings, voice) as table:
        await begin(table, hana.id, other.id, kind="turns")
        await answer(table)
    async with Table(settings, voice) as table:
        assert (table.status().session, table.status().troubles) == (None, ["not_resumed"])
        assert [row["ending"] for row in db["sessions"].rows] == ["not_resumed"]
        await begin(table, hana.id)
        assert table.status().troubles == []
    async with Table(settings, voice) as table:
        assert (bool(table.status().session), table.status().troubles) == (True, [])


async def test_a_locked_database_stops_neither_play_nor_a_call(settings, db, voice, quick):
    async with Table(settings, voice) as table:
        await begin(table)
        db.conn.execute("begin immediate")
        assert (await answer(table)).verdict == "ok"
        await table.type_line("苦しい")
        status = table.status()
        assert status.troubles == ["database_locked"] and len(status.alerts) == 1
        db.conn.rollback()
        await until(lambda: not table.status().troubles)
    assert count(db, "alerts") == 1
    assert [row["kind"] for row in db["turns"].rows_where("speaker = 'resident'")] == [
        "word",
        "call",
    ]


async def test_a_guest_can_play_when_the_database_cannot_be_opened(settings, voice, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr("shiritori_device.table.store.open_database", fail)
    async with Table(settings, voice) as table:
        assert (await begin(table)).word
        assert table.status().troubles == ["records"]


async def test_an_alert_chimes_until_answered_and_names_who(
    settings, db, voice, quick, monkeypatch
):
    monkeypatch.setattr("shiritori_core.calls.ledger.CHIME_EVERY", 0.05)
    async with Table(settings, voice) as table:
        await begin(table)
        table.act(Action(kind="call"))
        await until(lambda: voice.chimes >= 2)
        table.answer_alert(table.status().alerts[0].id, "佐藤")
        assert (await table.reply()).state == "paused"
        chimes = voice.chimes
        await asyncio.sleep(0.15)
        assert voice.chimes == chimes
    assert [row["answered_by"] for row in db["alerts"].rows] == ["佐藤"]


async def test_an_alert_outlives_a_restart(settings, voice):
    async with Table(settings, voice) as table:
        await begin(table)
        await table.type_line("痛い")
    async with Table(settings, voice) as table:
        assert [alert.reason for alert in table.status().alerts] == ["pain"]


@pytest.mark.parametrize(("hour_in_japan", "quiet"), [(6, True), (7, False), (20, True)])
def test_the_chime_is_softer_in_quiet_hours(settings, hour_in_japan, quiet):
    def at(hour):
        return chime_volume(settings, datetime(2026, 1, 1, (hour - 9) % 24, tzinfo=UTC))

    assert (at(hour_in_japan) < at(12)) is quiet


async def test_speech_that_has_begun_holds_the_wait(settings, voice, monkeypatch):
    monkeypatch.setattr("shiritori_device.dialogue.hints.wait_seconds", lambda _: 0.2)
    async with Table(settings, voice) as table:
        await begin(table)
        word, listening = table.status().session.choices[0].reading, voice.ear.speech_began()
        await asyncio.sleep(0.5)
        assert len(voice.said) == 2
        voice.ear.heard(listening, understand(word))
        assert (await table.reply()).heard == word


async def test_silence_ends_in_a_look_in_even_with_a_broken_speaker(settings, voice, monkeypatch):
    monkeypatch.setattr("shiritori_device.dialogue.asking.wait_seconds", lambda _: 0.01)
    voice.broken = True
    async with Table(settings, voice) as table:
        await table.start(StartRequest(theme="food"))
        await asyncio.wait_for(table.finished(), 20)
        assert [alert.reason for alert in table.status().alerts] == ["no_answer"]
        assert voice.ear is None


async def test_a_fault_costs_one_turn_and_logs_no_speech(settings, voice, monkeypatch, caplog):
    real_step = host.step

    def faulty(state, event, world):
        if event.utterance and event.utterance.text == "ひみつ":
            raise ValueError(event.utterance.text)
        return real_step(state, event, world)

    monkeypatch.setattr(host, "step", faulty)
    async with Table(settings, voice) as table:
        await begin(table)
        with caplog.at_level(logging.DEBUG):
            assert "すみません" in (await table.type_line("ひみつ")).say
        assert (await answer(table)).verdict == "ok"
    assert "ValueError" in caplog.text and "ひみつ" not in caplog.text


@pytest.mark.parametrize(
    ("details", "called"),
    [
        ({"name": "髙橋 ハナ", "kana": "たかはし はな"}, ("髙橋さん", "たかはしさん")),
        ({"name": "髙橋 ハナ"}, ("髙橋さん", "")),
        ({"name": "髙橋ハナ", "kana": "たかはし はな"}, ("髙橋ハナさん", "たかはしはなさん")),
        ({"name": "髙橋 ハナ", "call_name": "ハナさん"}, ("ハナさん", "はなさん")),
    ],
)
def test_what_the_device_calls_a_resident(details, called):
    assert call_name(Resident(**details)) == called


async def test_the_words_of_talk_are_stored_nowhere(settings, db, voice):
    async with Table(settings, voice) as table:
        await begin(table)
        await table.type_line("息子が昨日面会に来ました")
    assert count(db, "turns") == 2 and "面会" not in "".join(db.iterdump())


async def test_a_damaged_context_does_not_stop_the_table(settings, db, voice):
    async with Table(settings, voice) as table:
        await begin(table)
    with db.atomic():
        db.execute("update contexts set state = '{'")
    async with Table(settings, voice) as table:
        assert (await begin(table)).word


async def test_namesakes_at_one_table_are_called_by_their_full_names(settings, db, voice):
    pair = [Resident(name="佐藤 良子", kana=f"さとう {given}") for given in ("よしこ", "りょうこ")]
    async with Table(settings, voice) as table:
        await begin(table, *(save_resident(db, each).id for each in pair), kind="turns")
    (state,) = db.execute("select state from contexts").fetchone()
    assert "さとうよしこさん" in state and "さとうりょうこさん" in state


LOW = Utterance(Outcome.HELP, intent=Intent.DESPAIR, text="消えたい", said="消えたい")


def say(voice, utterance):
    voice.ear.heard(voice.ear.speech_began(), utterance)


@pytest.mark.parametrize("consent", ["given", "unknown", "refused"])
async def test_words_reach_staff_live_and_are_stored_only_with_consent(
    settings, db, voice, hana, consent
):
    save_resident(db, hana.model_copy(update={"consent": consent}))
    async with Table(settings, voice) as table:
        await begin(table, hana.id)
        say(voice, replace(LOW, doubtful=True))
        await table.reply()
        assert "消えたい" not in "".join(db.iterdump())
        assert (await table.type_line("はい")).alert == "help"
        status = table.status()
        assert [alert.said for alert in status.recent_alerts] == ["消えたい"]
        assert not {"消えたい", "despair"} & set(re.findall(r"\w+", str(shown_on_screen(status))))
    assert ("消えたい" in "".join(db.iterdump())) is (consent == "given")
    save_resident(db, hana.model_copy(update={"consent": "refused"}))
    assert "消えたい" not in "".join(db.iterdump())


async def test_a_call_does_not_queue_behind_a_commit(settings, voice, monkeypatch):
    monkeypatch.setattr("shiritori_device.table.store.WRITE_SECONDS", 600)
    async with Table(settings, voice) as table:
        await begin(table)
        disk = threading.Event()
        stuck = asyncio.create_task(table.store.read(lambda _: disk.wait()))
        try:
            table.act(Action(kind="pass"))
            await asyncio.sleep(0.05)
            say(voice, LOW)
            await until(lambda: table.status().alerts)
        finally:
            disk.set()
        await stuck


async def test_one_deadline_covers_every_question_that_is_queued(settings, voice, monkeypatch):
    asked = []

    async def hang(self, question, state, world):
        asked.append(question)
        await asyncio.Event().wait()

    monkeypatch.setenv("SHIRITORI_LLM_URL", f"http://127.0.0.1:{free_ports(1)[0]}/v1")
    monkeypatch.setattr("shiritori_core.advisers.Advisers.wake", lambda _: None)
    monkeypatch.setenv("SHIRITORI_LLM_MODEL", "unused")
    monkeypatch.setenv("SHIRITORI_LLM_DEADLINE", "0.3")
    monkeypatch.setattr("shiritori_device.table.consulting.Consultant.answer", hang)
    async with Table(settings, voice) as table:
        await begin(table)
        asked.clear()
        for _ in range(4):
            table._host.post(utterance=Utterance(Outcome.NONE, text="続いては天気予報です"))
        await table.reply()
    assert 1 <= len(asked) <= 2
