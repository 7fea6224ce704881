"""Refusals and erasures, and a table that was off at the time."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.copies import copy_path
from shiritori_core.records.residents import get_resident, save_resident
from shiritori_device.sync import outbox
from shiritori_device.sync.client import HubClient
from support.appliance import column, files_holding, record_session
from support.hub import until
from support.played import add_resident


def tell(db, resident, session_id, said, **details):
    whose = {"session_id": session_id, "resident_id": resident.id, "said": said}
    alert = Alert(id=said.encode().hex()[:60], reason="pain", raised_at=datetime.now(UTC), **whose)
    save_alert(db, alert.model_copy(update=details))


def consent(db, resident, answer):
    save_resident(db, resident.model_copy(update={"consent": answer}))


def test_a_table_that_was_off_obeys_a_refusal_and_an_erasure(site, tmp_path):
    erased = add_resident(site.db, "勅使河原 ウメ", kana="てしがわら うめ", consent="given")
    refuser = add_resident(site.db, "森 茂", consent="given")
    other = add_resident(site.db, "谷 一郎", consent="given")
    table, bystander = site.table(), site.table("もみじ")
    record_session(table.db, erased, words=["ひみつのことば"])
    record_session(table.db, other, words=["勅使河原ウメ"])
    table.sync(), bystander.sync()
    with closing(sqlite3.connect(copy_path(table.settings.database, "upgrade"))) as copy:
        table.db.conn.backup(copy)
    assert files_holding(bystander.settings.home, "勅使河原")

    consent(site.db, refuser, "refused")
    assert erase_resident(site.settings, site.db, erased)
    tell(table.db, erased, record_session(table.db, erased, words=["ないしょのことば"]), "腰が痛い")
    alone = record_session(table.db, refuser, words=["ことわったあと"])
    tell(table.db, refuser, alone, "膝が痛い")
    tell(table.db, refuser, alone, "さびしい", urgency="note")
    words = ["ないしょのことば", "ことわったあと", "りんご"]
    group = record_session(table.db, erased, refuser, other, words=words)
    tell(table.db, other, group, "勅使河原さんが倒れた")
    table.sync(), bystander.sync()

    gone = ("勅使河原", "てしがわら", "ひみつのことば", "ないしょのことば", "腰が痛い")
    for trace in (*gone, "ことわったあと", "膝が痛い", "さびしい"):
        assert files_holding(tmp_path, trace) == [], trace
    assert (site.settings.home / "broker/passwords").exists()
    for db in (site.db, table.db):
        assert sorted(column(db, "select reading from turns")) == ["りんご", "（削除）"]
        assert set(column(db, "select resident_id from participants")) == {other.id, None}
        assert dict(db.execute("select resident_id, said from alerts")) == {
            refuser.id: "",
            other.id: "（削除）さんが倒れた",
        }
        assert get_resident(db, refuser.id).consent == "refused"


def test_a_batch_that_was_on_its_way_during_an_erasure_is_not_kept(site, monkeypatch):
    hana = add_resident(site.db)
    table = site.table()
    record_session(table.db, hana, words=["ひみつのことば"])
    send, erased = HubClient.send, []

    def overtaken(self, kind, message):
        if message.batch and not erased:
            erased.append(erase_resident(site.settings, site.db, hana, keep_entry=True))
        send(self, kind, message)

    monkeypatch.setattr(HubClient, "send", overtaken)
    table.sync()
    assert erased and site.db.table("turns").count == table.db.table("turns").count == 0
    record_session(table.db, hana)
    table.sync()
    assert column(site.db, "select reading from turns") == ["りんご"]
    assert get_resident(site.table("もみじ").db, hana.id).name == hana.name


def test_consent_that_was_refused_and_given_again_holds_from_then_on(site):
    hana = add_resident(site.db, consent="given")
    table = site.table()
    consent(site.db, hana, "refused")
    record_session(table.db, hana)
    consent(site.db, hana, "given")
    table.sync()
    assert site.db.table("turns").count == 0 and get_resident(table.db, hana.id).consent == "given"


def test_a_refusal_on_the_hub_applies_to_the_records_that_a_table_brings(site):
    add_resident(site.db, roster_id="1", consent="refused")
    table = site.lone_table()
    record_session(table.db, add_resident(table.db, roster_id="1", consent="given"))
    table.join(site.invite())
    for db in (site.db, table.db):
        assert db.table("turns").count == 0
        assert column(db, "select consent from residents") == ["refused"]


def test_a_game_under_way_goes_on_after_a_refusal_without_recording_them(site):
    hana = add_resident(site.db)
    table = site.table()
    running = table.run()
    running.call(running.table.start, StartRequest(players=[hana.id, None], kind="turns"))
    until(lambda: site.db.table("participants").count == 2)
    consent(site.db, hana, "refused")
    until(lambda: not running.status().session.recorded)
    running.call(running.table.act, Action(kind="stop"))
    until(lambda: column(site.db, "select ending from sessions") == ["staff"])
    until(lambda: not outbox.count_waiting(table.db))
    assert column(table.db, "select resident_id from participants") == [None]


def test_a_game_that_waits_to_be_resumed_leaves_the_screen_with_its_player(site, monkeypatch):
    hana = add_resident(site.db)
    table = site.table()
    running = table.run()
    running.call(running.table.start, StartRequest(players=[hana.id]))
    until(lambda: site.db.table("sessions").count)
    running.stop()
    site.stop()
    erase_resident(site.settings, site.db, hana)
    monkeypatch.setattr("shiritori_device.table.table.RESUME_WITHIN", -1)
    running.start()
    assert running.status().session.resident_ids == [hana.id]
    site.start()
    until(lambda: running.status().session is None)
