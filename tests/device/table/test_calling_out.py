"""A lone table with no dashboard, and its real relay and sender, on mock pins and loopback."""

import asyncio
import subprocess
import sys
from types import SimpleNamespace

import pytest

from shiritori_core.calls import ledger
from shiritori_core.calls.channels import relay
from shiritori_core.calls.outcomes import save_destination
from shiritori_core.health import check_ways, standing_warnings
from shiritori_core.protocol.live import Action, ContactRequest, StartRequest
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.settings import load_settings
from shiritori_core.settings_file import save_settings
from shiritori_device.table import Table
from shiritori_device.voice import SilentVoice
from support.appliance import small_disk
from support.call_ways import inbox, pins
from support.dashboard import eventually

__all__ = ["inbox", "pins"]
pytestmark = pytest.mark.slow


async def until(condition):
    await asyncio.to_thread(eventually, condition, 60)


async def test_a_call_closes_the_contact_and_notifies_once_and_then_repeats(
    settings, db, inbox, pins, monkeypatch
):
    hana = save_resident(db, Resident(name="髙橋 ハナ", kana="たかはし はな", consent="given"))
    async with Table(settings, SilentVoice()) as table:
        assert not table.status().calls_go_out
        save_settings(settings, ("notify_url", inbox.address), ("contact_pin", "17"))
        await until(
            lambda: [check.finding for check in check_ways(settings, "contact")] == ["ready"]
        )
        assert table.status().calls_go_out and pins.changes == []
        await table.start(StartRequest(players=[hana.id], theme="food"))
        await table.type_line("はい")
        await table.type_line("トイレに行きたい")
        await until(
            lambda: [(each.notices, each.closings) for each in table.status().alerts] == [(1, 1)]
        )
    (pin, _, closed), (_, _, opened) = pins.changes
    assert pin == "GPIO17" and opened - closed >= 1

    async with Table(settings, SilentVoice()) as table:
        (call,) = table.status().alerts
        await table.set_contact(ContactRequest(kind="set", pin=17))
        assert pins.levels == [1, 0]
        assert (call.notices, call.closings) == (1, 1)

    monkeypatch.setattr(ledger, "REPEAT_AFTER", 0)
    monkeypatch.setattr(ledger, "MOST_A_MINUTE", 1)
    async with Table(settings, SilentVoice()) as table:
        await until(lambda: len(inbox.notices) > 1 and pins.levels == [1, 0, 1, 0])
    assert call.reason == "toilet"
    assert inbox.messages == [
        "しりとりのテーブルで呼び出しがあります。様子を見に行ってください。",
        "しりとりのテーブルの呼び出しに、まだだれも対応していません。",
    ]


async def test_a_notifier_that_hangs_holds_nothing_up_and_staff_see_it(
    settings, db, inbox, pins, caplog
):
    address = f"json://staff:himitsu@{inbox.host}/calls?rto=60"
    save_settings(settings, ("notify_url", address), ("contact_pin", "17"))
    inbox.answering.clear()
    async with Table(settings, SilentVoice()) as table:
        table.act(Action(kind="call"))
        await until(lambda: inbox.notices)
        table.act(Action(kind="call"))
        await until(lambda: len(table.status().alerts) == 2 and pins.levels[:2] == [1, 0])
        assert standing_warnings(settings, db) == []
        inbox.status = 503
        inbox.answering.set()
        await until(lambda: [c.finding for c in standing_warnings(settings, db)] == ["busy"])
    assert "not delivered" in caplog.text and "himitsu" not in caplog.text


async def test_line_s_quota_is_shown_and_its_last_quarter_is_kept_for_new_calls(
    settings, db, inbox, monkeypatch
):
    monkeypatch.setattr(ledger, "REPEAT_AFTER", 0)
    save_destination(settings, {"service": "line", "server": inbox.origin, "token": "t"})
    used = {"totalUsage": 100}
    inbox.pages = {
        "/v2/bot/message/quota": {"value": 200},
        "/v2/bot/message/quota/consumption": used,
    }
    async with Table(settings, SilentVoice()) as table:
        for counts in ([3], [3, 1], [3, 1, 1]):
            table.act(Action(kind="call"))
            await until(lambda n=counts: [each.notices for each in table.status().alerts] == n)
            used["totalUsage"] = 180
    assert len(inbox.notices) == 5
    assert "200通のうち残り20通" in standing_warnings(settings, db)[0].message()


def test_the_header_s_chip_is_found_by_its_label(tmp_path, monkeypatch):
    labels = {0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d517c20", 15: "pinctrl-rp1"}
    lgpio = SimpleNamespace(
        error=RuntimeError,
        gpiochip_open=int,
        gpiochip_close=int,
        gpio_get_chip_info=lambda chip: [0, 54, f"gpiochip{chip}", labels[chip]],
    )
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    assert relay.header_chip(tmp_path) == 15


async def test_a_contact_that_cant_be_driven_is_a_trouble_and_its_call_waits(
    settings, pins, monkeypatch
):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "missing")
    async with Table(settings, SilentVoice()) as table:
        assert await table.set_contact(ContactRequest(kind="set", pin=22)) == "failed"
        table.act(Action(kind="call"))
        assert table.status().troubles == ["contact"] and not table.status().calls_go_out
        assert [check.status for check in check_ways(settings, "contact")] == ["fail"]
        monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
        assert await table.set_contact(ContactRequest(kind="set", pin=22)) == "done"
        await until(lambda: pins.levels == [1, 0])
        assert table.status().troubles == []


async def test_on_a_full_disk_a_call_goes_out_and_a_failure_shows(home, inbox, pins):
    inbox.status = 401
    with small_disk(home) as fill:
        settings = load_settings()
        save_settings(settings, ("notify_url", inbox.address), ("contact_pin", "17"))
        async with Table(settings, SilentVoice()) as table:
            fill()
            table.act(Action(kind="call"))
            await until(
                lambda: pins.levels == [1, 0] and len(standing_warnings(settings, None)) > 1
            )
            assert [c.finding for c in standing_warnings(settings, None)] == ["denied", "full"]
    assert len(inbox.notices) == 1


@pytest.mark.long
async def test_a_server_that_never_answers_is_cut_off(settings, inbox):
    save_settings(settings, ("notify_url", f"{inbox.address}?rto=600"))
    inbox.answering.clear()
    async with Table(settings, SilentVoice()) as table:
        table.act(Action(kind="call"))
        await until(
            lambda: [c.finding for c in check_ways(settings, "notifier")] == ["unreachable"]
        )
        inbox.answering.set()
        await until(lambda: table.status().alerts[0].notices)


KILLED = """
import asyncio, sys
from shiritori_core.protocol.live import Action
from shiritori_core.settings import load_settings
from shiritori_device.table import Table
from shiritori_device.voice import SilentVoice

async def main():
    async with Table(load_settings(), SilentVoice()) as table:
        table.act(Action(kind="call"))
        while not table.status().calls_go_out:
            await asyncio.sleep(0.01)
        print(sorted({"apprise", "gpiozero"} & set(sys.modules)), flush=True)
        await asyncio.sleep(60)

asyncio.run(main())
"""


def test_a_table_killed_in_mid_second_leaves_the_relay_open_and_loaded_no_library(
    settings, inbox, pins
):
    save_settings(settings, ("notify_url", inbox.address), ("contact_pin", "17"))
    with subprocess.Popen([sys.executable, "-c", KILLED], stdout=subprocess.PIPE) as table:
        try:
            assert table.stdout.readline() == b"[]\n"
            eventually(lambda: pins.levels, 60)
        finally:
            table.kill()
    eventually(lambda: pins.levels == [1, 0], 60)
