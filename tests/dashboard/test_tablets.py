import re
from datetime import UTC, datetime, timedelta

import pytest

from shiritori_core.records import tablets
from shiritori_core.settings import load_settings
from shiritori_dashboard.tables import tablet_views
from support.dashboard import assert_accessible


@pytest.fixture
def settings(home, monkeypatch):
    monkeypatch.setenv("SHIRITORI_TABLE_URL", "https://shiritori.local:8443")
    return load_settings()


def test_a_code_from_the_page_pairs_one_tablet_until_it_is_unpaired(page, db):
    page.goto("/settings")
    page.click("a.tile[href$=tablets]")
    page.fill("#name", "<b>食堂</b>")
    page.click("main button.primary")
    assert_accessible(page)
    code = page.inner_text("#pairing-code")
    token = tablets.pair(db, code)
    assert tablets.is_paired(db, token)
    assert tablets.pair(db, code) is None

    page.click("a.back")
    assert "<b>食堂</b>" in page.inner_text(".rows")
    assert_accessible(page)
    page.on("dialog", lambda question: question.accept())
    page.click("button.danger")
    page.wait_for_selector(".empty")
    assert not tablets.is_paired(db, token)


@pytest.mark.parametrize(
    ("host", "address"),
    [("192.0.2.7", "https://192.0.2.7:8443"), ("127.0.0.1", "https://shiritori.local:8443")],
)
def test_staff_who_came_by_number_send_the_tablet_there_too(client, monkeypatch, host, address):
    monkeypatch.setattr(tablet_views, "host_name", lambda: host)
    assert address in client.post("/settings/tablets", data={"name": "食堂"}).text


def test_only_an_administrator_pairs(carer_client, db):
    assert carer_client.post("/settings/tablets", data={"name": "食堂"}).status_code == 403
    assert db["tablets"].count == 0


def test_without_https_there_is_no_code(app, client, settings, db):
    app.config["SETTINGS"] = settings.model_copy(update={"table_url": None})
    assert "設置した方にご相談" in client.post("/settings/tablets", data={"name": "食堂"}).text
    assert db["tablets"].count == 0


@pytest.mark.parametrize(("minutes_old", "works"), [(9, True), (11, False), (-60, False)])
def test_a_code_lasts_ten_minutes_even_if_the_clock_goes_back(db, minutes_old, works):
    code = tablets.offer_code(db, "食堂", datetime.now(UTC) - timedelta(minutes=minutes_old))
    assert bool(tablets.pair(db, code)) is works


def test_a_new_code_replaces_the_old_and_may_be_typed_in_full_width(db):
    old, new = tablets.offer_code(db, "一階"), tablets.offer_code(db, "二階")
    assert tablets.pair(db, old) is None
    wide = re.sub(r"\d", lambda digit: chr(ord("０") + int(digit[0])), f"{new[:4]}　{new[4:]}")
    assert tablets.pair(db, wide)
    assert [tablet.name for tablet in tablets.list_tablets(db)] == ["二階"]


def test_neither_code_nor_token_is_stored(db):
    code = tablets.offer_code(db, "食堂")
    assert code not in str(list(db["tablets"].rows))
    assert tablets.pair(db, code) not in str(list(db["tablets"].rows))


def test_only_a_tab_from_the_table_goes_back_to_it_when_left_alone(page, settings):
    table = f"http://127.0.0.1:{settings.table_port}/"
    page.route(table, lambda route: route.fulfill(body="the table"))
    page.clock.install()
    page.goto("/settings")
    assert page.is_hidden("#back-to-table")
    page.goto("/#table=")
    page.wait_for_selector("#back-to-table")
    page.clock.fast_forward("05:01")
    page.wait_for_url(table)
    page.goto("/settings")
    assert "/login" in page.url
