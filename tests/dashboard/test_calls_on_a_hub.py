"""The notifier and the contact, with a real broker between a hub and its tables."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

from shiritori_core.calls import rounds
from shiritori_core.calls.outcomes import outcome
from shiritori_core.protocol.live import Action
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.database import new_id
from shiritori_core.settings_file import save_settings
from shiritori_dashboard.calls.for_hub import notifying
from shiritori_dashboard.hub import watch
from shiritori_dashboard.live.client import TableClient
from shiritori_device.voice import SilentVoice
from support.call_ways import inbox, pins
from support.dashboard import eventually
from support.hub import Site

__all__ = ["inbox", "pins"]
pytestmark = pytest.mark.slow


def call_at(settings):
    TableClient(settings).act(Action(kind="call"))


def first(place):
    return f"テーブル「{place}」で呼び出しがあります。様子を見に行ってください。"


def repeat(place):
    return f"テーブル「{place}」の呼び出しに、まだだれも対応していません。"


def test_each_call_and_repeat_gives_one_notice_that_names_its_table(
    settings, inbox, device, monkeypatch
):
    chimed = set()

    async def chime(voice, _volume):
        chimed.add(voice)

    monkeypatch.setattr(SilentVoice, "chime", chime)
    save_settings(settings, ("notify_url", inbox.address))
    with Site(settings) as site, ExitStack() as notices:
        notices.enter_context(notifying(settings, site.hub))
        calling, idle = site.table("さくら", "2階"), site.table("うめ")
        save_settings(calling.settings, ("notify_url", inbox.address))  # from its days alone
        long_ago = datetime.now(UTC) - timedelta(hours=3)
        answered = Alert(id=new_id(), reason="help", raised_at=long_ago, answered_at=long_ago)
        save_alert(calling.db, answered)
        calling.sync()
        calling.run()
        idle_voice = idle.run().table._voice
        eventually(lambda: site.hub.status(idle.id).dashboard_listening, 60)

        call_at(calling.settings)
        call_at(settings)
        eventually(lambda: len(inbox.notices) >= 2, 60)
        assert idle_voice not in chimed and not device.status().call_elsewhere

        notices.close()
        notices.enter_context(notifying(settings, site.hub))
        monkeypatch.setattr(rounds, "MOST_REPEATS", 1)
        monkeypatch.setattr(rounds, "REPEAT_AFTER", 0)
        monkeypatch.setattr(watch, "OVERDUE_AFTER", watch.OVERDUE_AFTER * 0)
        eventually(lambda: len(inbox.notices) >= 4 and idle_voice in chimed, 60)
        eventually(lambda: device.status().call_elsewhere, 60)
    places = ("さくら（2階）", "親機")
    assert sorted(inbox.messages) == sorted([*map(first, places), *map(repeat, places)])
    assert outcome(calling.settings, "notifier") is None


def test_a_contact_is_set_on_the_hub_and_closes_without_it(settings, app, client, pins, inbox):
    save_settings(settings, ("notify_url", inbox.address))
    with Site(settings) as site:
        app.extensions["hub"] = site.hub
        table = site.table("さくら")
        table.run()
        address = f"/settings/calls/contact?table={table.id}"
        page = client.post(address, data={"pin": "17"}, follow_redirects=True).text
        assert "<h3>さくら</h3>" in page and "接点をテストする" in page
        site.stop()
        call_at(table.settings)
        eventually(lambda: pins.levels == [1, 0], 60)

        site.start()
        with notifying(settings, site.hub):
            eventually(lambda: inbox.notices, 60)
    assert (inbox.messages, pins.levels) == ([first("さくら")], [1, 0])
