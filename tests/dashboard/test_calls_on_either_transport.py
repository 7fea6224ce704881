"""The same calls at a lone table on loopback and at a joined one through Mosquitto."""

from contextlib import ExitStack
from typing import NamedTuple

import pytest

from shiritori_core.calls import ledger
from shiritori_core.calls.outcomes import save_destination
from shiritori_core.health import standing_warnings
from shiritori_core.protocol.live import Action
from shiritori_core.records.alerts import open_calls
from shiritori_dashboard.live import watch
from shiritori_dashboard.live.client import TableClient
from shiritori_device.voice import SilentVoice
from support.appliance import column, locked
from support.backups import backed_up, restore
from support.call_ways import inbox, pins
from support.dashboard import ADMIN
from support.hub import Site, until
from support.screen import Device, silent_table

__all__ = ["inbox", "pins"]
pytestmark = pytest.mark.slow

START = {"minutes": 10, "mode": "gentle", "length": 0, "theme": "food", "group": "together"}


class Home(NamedTuple):
    device: Device
    key: str | None
    where: str  # as a notice calls the table
    stop_dashboard: object


@pytest.fixture(params=["loopback", "mqtt"])
def a_home(request, settings, app, inbox, monkeypatch):
    monkeypatch.setattr(watch, "ASK_EVERY", 0.2)
    save_destination(settings, inbox.ntfy)
    with ExitStack() as held:
        if request.param == "loopback":
            device = held.enter_context(Device(settings, silent_table(settings)))
            dashboard = held.enter_context(ExitStack())
            dashboard.enter_context(app.extensions["watch"].running())
            yield Home(device, None, "しりとりのテーブル", dashboard.close)
        else:
            site = held.enter_context(Site(settings))
            app.extensions["watch"], table = site.hub, site.table("さくら", "2階")
            yield Home(table.run(), table.id, "テーブル「さくら（2階）」", site.stop)


def call_at(device):
    TableClient(device.settings).act(Action(kind="call"))
    return until(lambda: device.status().alerts)[-1].id


def ringing(client):
    return client.get("/live").json["calls"]


def first(where):
    return f"{where}で呼び出しがあります。様子を見に行ってください。"


def repeat(where):
    return f"{where}の呼び出しに、まだだれも対応していません。"


def test_a_call_rings_is_notified_once_despite_a_503_and_is_answered(a_home, client, inbox, db):
    inbox.replies = [(503, {}, "")]
    call = call_at(a_home.device)
    until(lambda: ringing(client) and a_home.device.status().alerts[0].notices)
    assert "呼び出しボタンが押されました" in client.get("/live").json["parts"]["alerts"]
    client.post(f"/alerts/{call}/answer")
    assert not ringing(client) and column(db, "select answered_by from alerts") == [ADMIN]
    until(lambda: not a_home.device.status().alerts)
    assert inbox.messages == [first(a_home.where)] * 2  # the one refused, and the one taken


def test_the_table_notifies_with_the_dashboard_down(a_home, inbox):
    a_home.stop_dashboard()
    call_at(a_home.device)
    until(lambda: a_home.device.status().alerts[0].notices)
    assert inbox.messages == [first(a_home.where)] and a_home.device.status().calls_go_out


def test_the_dashboard_repeats_the_call_of_a_table_that_has_stopped(a_home, inbox, db, monkeypatch):
    monkeypatch.setattr(ledger, "REPEAT_AFTER", 6)
    monkeypatch.setattr(ledger, "OFFLINE_AFTER", 5)
    call_at(a_home.device)
    until(lambda: column(db, "select notices from alerts") == [1])
    a_home.device.stop()
    until(lambda: inbox.messages[:2] == [first(a_home.where), repeat(a_home.where)])
    assert column(db, "select reason from alerts") == ["help"]  # Idle silence is no call.


def test_silence_in_mid_session_rings_though_the_records_are_locked(
    a_home, client, settings, inbox, db, monkeypatch
):
    client.post("/start", data=START | {"table": a_home.key or "own"})
    until(lambda: "しりとり中です" in client.get("/").text)
    a_home.device.stop()
    assert not ringing(client)  # It may only be restarting.
    with locked(settings.database):
        monkeypatch.setattr(ledger, "SILENT_AFTER", 0)
        monkeypatch.setattr(ledger, "OFFLINE_AFTER", 0)
        until(lambda: "応答がなくなりました" in client.get("/live").json["parts"]["alerts"])
        until(lambda: inbox.messages == [first(a_home.where)])
    (call,) = until(lambda: open_calls(db))
    client.post(f"/alerts/{call.id}/answer")
    assert not ringing(client) and not open_calls(db)


def test_a_restore_neither_wakes_an_answered_call_nor_drops_an_open_one(
    a_home, client, settings, db
):
    answered = call_at(a_home.device)
    until(lambda: open_calls(db))
    backup = backed_up(settings, db)
    client.post(f"/alerts/{answered}/answer")
    until(lambda: not a_home.device.status().alerts)
    waiting = call_at(a_home.device)
    until(lambda: open_calls(db))
    a_home.stop_dashboard(), a_home.device.stop()
    restore(settings, backup)
    assert [each.id for each in open_calls(db)] == [waiting]
    assert db["alerts"].get(answered)["answered_by"] == ADMIN


def test_a_failure_shows_on_today_and_at_the_table(a_home, client, inbox):
    def warnings():
        return [each.finding for each in standing_warnings(a_home.device.settings, None)]

    inbox.replies = [(301, {"Location": "/moved"}, "")]
    call_at(a_home.device)
    until(lambda: "別のページに転送されました" in client.get("/").text)
    until(lambda: warnings() == ["redirected"])
    client.post("/settings/calls/notifier/test")
    until(lambda: warnings() == [])


def test_the_contact_is_set_on_the_dashboard_and_closes_without_it(a_home, client, pins):
    address = f"/settings/calls/contact?table={a_home.key or 'own'}"
    assert (
        "接点をテストする" in client.post(address, data={"pin": "17"}, follow_redirects=True).text
    )
    a_home.stop_dashboard()
    call_at(a_home.device)
    until(lambda: pins.levels == [1, 0])


def test_a_hub_and_its_tables_take_turns_and_send_nothing_twice(
    settings, inbox, device, monkeypatch
):
    chimed = set()

    async def chime(voice, _volume):
        chimed.add(voice)

    monkeypatch.setattr(SilentVoice, "chime", chime)
    save_destination(settings, inbox.ntfy)
    with Site(settings) as site:
        calling, idle = site.table("さくら").run(), site.table("うめ").run()
        site.stop()
        call_at(calling)
        until(lambda: calling.status().alerts[0].notices)
        site.start()
        until(lambda: site.hub.open_calls() and not calling.status().sends_notices)
        assert idle.table._voice not in chimed and not device.status().call_elsewhere
        call_at(device)
        until(lambda: [each.notices for each in site.hub.open_calls()] == [1, 1])
        assert inbox.messages == [first("テーブル「さくら」"), first("テーブル「親機」")]
        monkeypatch.setattr(ledger, "REPEAT_AFTER", 0)
        until(lambda: idle.table._voice in chimed and device.status().call_elsewhere)


def test_after_a_restore_into_an_empty_home_today_says_that_notices_are_off(
    settings, db, client, inbox
):
    save_destination(settings, inbox.ntfy)
    backup = backed_up(settings, db)
    restore(settings, backup)
    assert "通知が止まっています" not in client.get("/").text
    (settings.home / "notices.json").unlink()
    restore(settings, backup)
    assert "通知が止まっています" in client.get("/").text
    client.post("/settings/calls/notifier/off")
    restore(settings, backed_up(settings, db))
    assert "通知が止まっています" not in client.get("/").text
