"""Status, commands and calls, between a hub and running tables."""

from datetime import UTC, datetime, timedelta

import pytest

from shiritori_core.calls import ledger
from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.protocol.membership import save_membership
from shiritori_core.protocol.messages import Receipt
from shiritori_core.records.alerts import Alert, open_calls, save_alert
from shiritori_core.settings import Settings
from shiritori_dashboard.live.client import TableDown
from support.appliance import column, locked, record_session, small_disk, stand_in
from support.hub import Site, until
from support.played import add_resident
from support.screen import Device, silent_table


def test_staff_start_a_session_and_answer_its_call_from_the_hub(site, monkeypatch):
    table, idle = site.table(), site.table("もみじ")
    running, waiting, client = table.run(), idle.run(), site.hub.client(table.id)
    hana = add_resident(site.db)
    until(lambda: table.db.table("residents").count)
    client.start(StartRequest(players=[hana.id]))
    assert client.status(listening=True).session.resident_ids == [hana.id]
    with pytest.raises(Refusal, match="already under way"):
        client.start(StartRequest())
    assert client.request("GET", "/api/checks")[0]["id"] == "disk"
    client.act(Action(kind="call"))
    (call,) = until(site.hub.open_calls)
    assert (call.device_id, call.resident_id) == (table.id, hana.id)
    monkeypatch.setattr(ledger, "REPEAT_AFTER", 0)
    until(lambda: waiting.status().hub.call_elsewhere and running.status().dashboard_listening)
    assert not running.status().hub.call_elsewhere
    site.hub.answer(call, "森")
    assert site.hub.open_calls() == []
    until(lambda: not running.status().alerts and not waiting.status().hub.call_elsewhere)
    query = "select answered_by from alerts where session_id is not null"
    until(lambda: column(site.db, query) == column(table.db, query) == ["森"])


def test_a_call_rings_while_the_records_of_both_are_locked(site):
    table = site.table()
    running = table.run()
    with locked(site.settings.database), locked(table.settings.database):
        running.call(running.table.act, Action(kind="call"))
        (call,) = until(site.hub.open_calls)
    until(lambda: column(site.db, "select id from alerts") == [call.id])
    running.call(running.table.answer_alert, call.id, None)
    until(lambda: not site.hub.open_calls() and not open_calls(site.db))


def test_a_late_call_keeps_its_time_and_rings_only_if_unanswered(site):
    table = site.table()
    then = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=3)
    save_alert(table.db, Alert(id="answered", reason="pain", raised_at=then, answered_at=then))
    save_alert(table.db, Alert(id="open", reason="toilet", raised_at=then))
    table.sync()
    (call,) = until(site.hub.open_calls)
    assert (call.id, call.raised_at, site.db.table("alerts").count) == ("open", then, 2)
    with pytest.raises(TableDown):
        site.hub.client(table.id).act(Action(kind="pause"))
    site.hub.answer(call, "森")
    until(lambda: not open_calls(site.db))
    site.stop(), site.start()
    running = table.run()
    assert site.hub.open_calls() == []
    until(lambda: not running.status().alerts)
    assert table.db.table("alerts").get("open")["answered_by"] == "森"


def test_a_table_plays_on_without_its_hub_and_says_so(site):
    table = site.table()
    running = table.run()
    until(lambda: running.status().hub.state == "connected")
    site.stop()
    until(lambda: running.status().hub.state == "unreachable")
    running.call(running.table.start, StartRequest())
    running.call(running.table.act, Action(kind="call"))
    until(lambda: table.db.table("alerts").count)
    site.start()
    until(lambda: site.hub.open_calls() and site.db.table("sessions").count)
    until(lambda: running.status().hub.state == "connected")


def test_a_table_that_falls_silent_in_mid_session_is_a_call(site, monkeypatch):
    playing, idle = site.table(), site.table("もみじ")
    devices = [playing.run(), idle.run()]
    site.hub.client(playing.id).start(StartRequest())
    until(lambda: sum(column(site.db, "select playing from hub_tables")))
    site.stop()  # It must remember, too.
    for device in devices:
        device.stop()
    monkeypatch.setattr(ledger, "SILENT_AFTER", 0)
    site.start()
    (call,) = until(lambda: open_calls(site.db))
    assert (call.reason, call.device_id) == ("table_silent", playing.id)
    until(lambda: column(site.db, "select playing from hub_tables") == [0, 0])


def test_the_hub_s_own_table_leaves_the_others_sessions_and_calls_alone(site):
    table = site.table()
    record_session(table.db)
    save_alert(table.db, Alert(id="theirs", reason="pain", raised_at=datetime.now(UTC)))
    table.sync()
    own = site.settings.model_copy(update={"table_port": table.settings.table_port})
    with Device(own, silent_table(own)) as device:
        status = device.status()
    assert (status.alerts, status.session, status.hub) == ([], None, None)
    assert column(site.db, "select ending from sessions") == [None]


def test_a_table_takes_the_hub_s_time(site, tmp_path, monkeypatch):
    asked = stand_in(tmp_path, monkeypatch, "timedatectl", "")
    stand_in(tmp_path, monkeypatch, "systemctl", "")
    send, later = site.hub._send, datetime(2040, 5, 6, 7, 8, tzinfo=UTC)

    def ahead(topic, message):
        is_receipt = isinstance(message, Receipt)
        send(topic, message.model_copy(update={"sent_at": later}) if is_receipt else message)

    table = site.table()
    monkeypatch.setattr(site.hub, "_send", ahead)
    table.run()
    until(lambda: "set-time 2040-05-06 07:0" in asked.read_text())


def test_a_table_finds_its_hub_under_another_of_its_addresses(site):
    table = site.table()
    # The hub listens on 127.0.0.1 alone, so nothing answers at the first.
    moved = table.member.model_copy(update={"hosts": ["127.0.0.2", "localhost"]})
    save_membership(table.settings, moved)
    table.sync()
    assert table.member.hosts == ["localhost", "127.0.0.1"]


def test_a_hub_with_a_full_disk_still_starts_and_rings(tmp_path):
    with small_disk(tmp_path / "disk") as fill, Site(Settings(home=tmp_path / "disk")) as site:
        table = site.table()
        site.stop()
        site.db.execute("pragma wal_checkpoint(truncate)")
        filler = fill()
        site.start()
        running = table.run()
        record_session(table.db)
        running.call(running.table.act, Action(kind="call"))
        (call,) = until(site.hub.open_calls)
        assert site.db.table("turns").count == site.db.table("alerts").count == 0
        filler.unlink()
        until(lambda: site.db.table("turns").count)
        assert column(site.db, "select id from alerts") == [call.id]
