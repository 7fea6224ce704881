"""The home's own table stops, and the dashboard goes on."""

import pytest

from shiritori_core.calls import rounds
from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records.alerts import open_alerts
from shiritori_core.settings_file import save_settings
from shiritori_dashboard.calls import own_table
from shiritori_dashboard.hub import watch
from support.appliance import column, locked
from support.call_ways import inbox
from support.dashboard import eventually
from support.hub import Site

__all__ = ["inbox"]
pytestmark = pytest.mark.slow

SILENT = "テーブルの応答がなくなりました"


@pytest.fixture
def look(app, monkeypatch):
    monkeypatch.setattr(own_table, "ASK_EVERY", 0)
    return own_table.StandIn(app).look


def test_the_hub_s_own_table_falling_silent_is_a_call(
    settings, app, client, device, inbox, look, monkeypatch
):
    save_settings(settings, ("notify_url", inbox.address))
    with Site(settings) as site:
        app.extensions["hub"] = site.hub
        site.invite()
        device.call(device.table.start, StartRequest())
        look()
        device.stop()
        look()
        assert client.get("/live").json["calls"] == 0  # It may only be restarting.
        monkeypatch.setattr(watch, "SILENT_AFTER", 0)
        look(), look()
        banner = client.get("/live").json["parts"]["alerts"]
        assert SILENT in banner and "親機のテーブル" in banner
        eventually(lambda: inbox.notices, 60)
        (call,) = open_alerts(site.db)
        client.post(f"/alerts/{call.id}/answer")
        look()
        assert client.get("/live").json["calls"] == 0 and not open_alerts(site.db)
    assert inbox.messages == ["テーブル「親機」で呼び出しがあります。様子を見に行ってください。"]


def test_it_rings_while_the_records_are_locked(settings, db, client, device, look, monkeypatch):
    monkeypatch.setattr(watch, "SILENT_AFTER", 0)
    device.call(device.table.start, StartRequest())
    look()
    device.stop()
    with locked(settings.database):
        look()
        assert SILENT in client.get("/live").json["parts"]["alerts"]
    look()
    assert column(db, "select reason from alerts") == ["table_silent"]
    assert client.get("/live").json["calls"] == 1


def test_an_idle_table_is_no_call_but_its_open_call_is_still_repeated(
    settings, db, device, inbox, look, monkeypatch
):
    monkeypatch.setattr(watch, "SILENT_AFTER", 0)
    save_settings(settings, ("notify_url", inbox.address))
    device.call(device.table.act, Action(kind="call"))
    eventually(lambda: inbox.notices, 60)
    look()
    device.stop()
    monkeypatch.setattr(rounds, "REPEAT_AFTER", 0)
    look()
    eventually(lambda: len(inbox.notices) == 2, 60)
    assert "まだだれも対応していません" in inbox.messages[1]
    assert column(db, "select reason from alerts") == ["help"]
