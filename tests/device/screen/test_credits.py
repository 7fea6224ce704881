"""The credits, in both interfaces."""

import html
import re

import pytest
from playwright.sync_api import expect

from shiritori_core import credits
from shiritori_core.protocol.live import StartRequest
from support.dashboard import admin, client

__all__ = ["admin", "client"]

EDRDG = "Electronic Dictionary Research and Development Group"
PAGE = credits.load_credits()
EVERY_CREDIT = [credit for section in PAGE["sections"] for credit in section["credits"]]


def missing_from(text):
    return [
        part
        for credit in EVERY_CREDIT
        for part in (
            credit["work"],
            credit["by"],
            PAGE["licences"][credit["licence"]],
            *credit["addresses"],
        )
        if part not in text
    ]


@pytest.mark.parametrize(("language", "heading"), [("ja", "辞書"), ("en", "Dictionaries")])
def test_the_dashboard_credits_everyone(client, language, heading):
    settings = client.get(f"/language/{language}?next=/settings", follow_redirects=True)
    assert 'href="/settings/credits"' in settings.text
    page = html.unescape(client.get("/settings/credits").text)
    assert f"<h2>{heading}</h2>" in page
    assert missing_from(page) == []
    assert re.search(r"EDICT \(\d{4}-\d\d-\d\d\), ENAMDICT \(\d{4}-\d\d-\d\d\)", page)
    assert "GENERAL DICTIONARY LICENCE STATEMENT" in page


def test_the_screen_credits_everyone_and_gives_way_to_a_game(page, device):
    page.get_by_role("link", name="出典とライセンス").click()
    expect(page.locator("#credits")).to_contain_text(EDRDG)
    assert missing_from(page.inner_text("#credits")) == []
    # The kiosk has no back button.
    assert [link.get_attribute("href") for link in page.locator("a").all()] == ["/"]

    device.call(device.table.start, StartRequest(theme="none"))
    expect(page.locator("#play")).to_be_visible()


def test_every_shipped_licence_can_be_read_there():
    shipped = {path.name for path in credits.DATA.glob("LICENSE-*")}
    assert shipped == {credit.get("terms_file") for credit in EVERY_CREDIT} - {None}
