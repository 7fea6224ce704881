"""The page for the notifier and the contact."""

import base64
import html
import re

import pytest

from shiritori_core.calls import notifier
from shiritori_core.calls.outcomes import note_outcome
from shiritori_core.settings import load_settings
from shiritori_core.settings_file import save_settings
from support.call_ways import inbox, pins

__all__ = ["inbox", "pins"]

PAGE = "/settings/calls"


def post(client, path="", **data):
    return client.post(PAGE + path, data=data, follow_redirects=True).text


def seen_on(client, name):
    fields = map(html.unescape, re.findall(r'name="seen" value="(.*?)"', client.get(PAGE).text))
    return next(field for field in fields if name in field)


@pytest.mark.slow
def test_saving_sends_a_test_and_the_password_is_on_no_page(client, inbox, settings, db, caplog):
    password = "hi'mi\\tsu ${HOME}"
    page = post(client, address=f" ｊｓｏｎ：//staff:{password}@{inbox.host}/calls　")
    assert "テストの通知を送りました" in page and "json://…" in page
    assert inbox.messages == [notifier.TEST[1]]
    assert base64.b64decode(inbox.logins[0].split()[1]).decode() == f"staff:{password}"
    assert settings.file.stat().st_mode & 0o777 == 0o600

    inbox.status = 401
    pages = [
        post(client, "/notifier/test"),
        *(client.get(p).text for p in ("/", "/settings/checkup")),
    ]
    assert all("送り先のパスワードが違います" in each for each in pages)
    everything = "".join([page, *pages, caplog.text, *db.conn.iterdump()])
    assert "staff:hi" not in everything and inbox.host not in everything


@pytest.mark.slow
def test_a_local_scheme_is_refused_and_not_shown_back(client):
    page = post(client, address="syslog://himitsu")
    assert "この種類の送り先は使えません" in page and "himitsu" not in page
    assert load_settings().notify_url is None


def test_a_failure_is_shown_to_every_carer_until_the_notifier_is_off(
    client, carer_client, settings
):
    save_settings(settings, ("notify_url", "json://127.0.0.1/calls"))
    note_outcome(settings, "notifier", "unreachable")
    assert "呼び出しの通知を送れませんでした" in carer_client.get("/").text
    assert carer_client.get(PAGE).status_code == 403
    assert "通知は使っていません" in post(client, "/notifier/off")
    assert "呼び出しの通知" not in carer_client.get("/").text


def test_an_old_page_does_not_erase_a_newer_address(client, settings):
    save_settings(settings, ("notify_url", "json://127.0.0.1/old"))
    seen = seen_on(client, "address")
    save_settings(settings, ("notify_url", "json://127.0.0.1/newer"))
    assert "ほかの画面で先に" in post(client, "/notifier/off", seen=seen)
    assert load_settings().notify_url


@pytest.mark.slow
def test_the_contact_is_chosen_and_tested_once_for_a_double_tap(client, pins, device):
    seen = seen_on(client, "pin")
    assert "接点をテストする" in post(client, "/contact", pin="23", seen=seen)
    assert "ほかの画面で先に" in post(client, "/contact", pin="", seen=seen)
    assert load_settings().contact_pin == 23 and pins.changes == []
    for _ in range(2):
        assert "1秒間閉じました" in post(client, "/contact/test", form_id="one")
    assert [change[:2] for change in pins.changes] == [("GPIO23", 1), ("GPIO23", 0)]
    assert device.status().alerts == []


@pytest.mark.parametrize("pin", ["4", "14", "28", "-1", "x"])
def test_a_pin_that_is_high_at_power_on_or_is_none_is_refused(client, pin):
    assert "一覧にある端子" in post(client, "/contact", pin=pin)
