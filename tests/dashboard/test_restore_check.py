"""復元後の確認, with a double tap, a stale copy and a second administrator."""

import html
import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from shiritori_core.records.resident_checks import ask_for_check
from shiritori_core.records.residents import get_resident
from shiritori_core.records.tables import get_table
from shiritori_core.records.upkeep import update_upkeep, upkeep
from support.appliance import NOW, column
from support.dashboard import PHONE, add_staff, assert_accessible, signed_in_client
from support.played import add_resident

CHECK = "/settings/backups/check"


@pytest.fixture
def ume(db):
    """A resident of a hub that has just been restored on a new machine."""
    table = {"id": "t", "name": "もみじ", "unit": "2階", "state": "joined", "approved": 0}
    db.table("hub_tables").insert(table | {"invited_at": NOW.isoformat()})
    update_upkeep(db, unchecked_since=NOW)
    return add_resident(db, "勅使河原 ウメ", unit="2階 さくら", consent="given")


def drawn_form(client):
    fields = re.findall(r'name="(seen|form_id)" value="([^"]*)"', client.get(CHECK).text)
    return {name: html.unescape(value) for name, value in fields} | {"understood": "y"}


@pytest.mark.parametrize(("first", "second"), [("in_use", "removed"), ("removed", "in_use")])
def test_a_second_administrator_is_told_of_the_answer_that_stands_and_their_refusal_counts(
    app, client, db, ume, first, second
):
    other = signed_in_client(app, add_staff(db, "施設 長", admin=True).name)
    late = drawn_form(other) | {"table-t": second, "refused": ume.id}
    client.post(CHECK, data=drawn_form(client) | {"table-t": first})
    decided = get_table(db, "t")
    page = other.post(CHECK, data=late, follow_redirects=True).text
    assert "もみじ は、ほかの画面で先に決められた" in page and "保存しました" not in page
    assert get_table(db, "t") == decided
    assert get_resident(db, ume.id).consent == "refused"


def test_a_page_from_an_earlier_restore_does_not_end_the_check_of_a_later_one(client, db, ume):
    stale = drawn_form(client) | {"table-t": "in_use"}
    update_upkeep(db, unchecked_since=NOW - timedelta(days=30))
    assert "先に変更された" in client.post(CHECK, data=stale).text
    assert upkeep(db).unchecked_since and not get_table(db, "t").approved
    client.post(CHECK, data=drawn_form(client))
    assert not upkeep(db).unchecked_since


@pytest.mark.slow
def test_on_a_phone_a_double_tap_saves_once(page, db, ume):
    ask_for_check(db, add_resident(db, "森 茂").id, "incomplete")
    page.set_viewport_size(PHONE)
    page.goto(CHECK)
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.get_by_label("勅使河原 ウメ 断られた").check()
    page.get_by_text("使っている", exact=True).click()
    page.check("#understood")
    page.get_by_role("button", name="この内容で決める").dblclick()
    expect(page.get_by_text("保存しました。")).to_be_visible()
    assert column(db, "select kind from withdrawals") == ["refusal"]
    assert get_table(db, "t").approved
