"""What holds for every form: stale copies, double taps and drafts."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest

from shiritori_core.records.preferences import play_defaults
from shiritori_core.records.residents import get_resident, list_residents
from shiritori_dashboard.accounts.staff import get_staff
from shiritori_dashboard.app import create_app
from shiritori_dashboard.residents.letters.edits import home_name, letter_edits
from shiritori_dashboard.sessions.measures.visits import session_visits
from shiritori_dashboard.sessions.turns import reviewed_turns
from shiritori_dashboard.web.drafts import forget_drafts
from support.dashboard import add_staff
from support.open_page import OpenPage
from support.played import A_MORNING, add_resident, add_session, annotate_session, get_session, said

REFUSED = {"consent": "refused", "consent_date": "2025-05-01", "consent_by": "self"}
GIVEN = {"consent": "given", "consent_date": "2025-04-01", "consent_by": "family"}


@pytest.fixture
def hana(db):
    return add_resident(db, **GIVEN)


@pytest.fixture
def session_id(db, hana):
    return add_session(db, [hana], [said("ごま"), said("いす"), said("くり")])


@pytest.fixture
def two_copies(client, carer_client):
    return lambda path: (OpenPage(client, path), OpenPage(carer_client, path))


def test_saving_the_volume_on_an_old_page_keeps_a_refusal(db, hana, two_copies):
    phone, desk = two_copies(f"/residents/{hana.id}/edit")
    desk.send(**REFUSED, wait_seconds="30", avoid="戦争")
    assert "保存しました" in phone.send(volume="1").text
    now = get_resident(db, hana.id)
    assert (now.consent, now.consent_by, now.consent_date.month) == ("refused", "self", 5)
    assert (now.volume, now.wait_seconds, now.avoid) == (1, 30, ("戦争",))


def test_a_field_that_both_changed_is_asked_about_and_nothing_typed_is_lost(db, hana, two_copies):
    phone, desk = two_copies(f"/residents/{hana.id}/edit")
    desk.send(volume="1")
    asked = phone.send(volume="0.5", call_name="はなさん")
    assert "先に「最大」に変更" in asked.text
    assert get_resident(db, hana.id).volume == 1
    asked.send(name=hana.name)
    now = get_resident(db, hana.id)
    assert (now.volume, now.call_name) == (0.5, "はなさん")


def test_two_notes_are_both_kept(db, session_id, two_copies):
    annotate_session(db, session_id, None, "一行目\n二行目")
    first, second = two_copies(f"/sessions/{session_id}")
    first.send(note="一行目\r\n二行目\r\n笑顔あり")
    asked = second.send(note="一行目\r\n二行目\r\n咳が出ていた")
    assert get_session(db, session_id).note == "一行目\n二行目\n笑顔あり"
    asked.send(note=asked.text.split('name="note"')[1].split(">")[1].split("<")[0])
    assert get_session(db, session_id).note == "一行目\n二行目\n笑顔あり\n咳が出ていた"


def test_an_old_session_page_undoes_no_mood_correction_or_move(db, hana, session_id, two_copies):
    taro = add_resident(db, "山田 太郎")
    old, new = two_copies(f"/sessions/{session_id}")
    new.send(mood="calm").send(reading="ごはん").send(resident=taro.id)
    for typed in ({"mood": "tired"}, {"reading": "ごみ"}, {"resident": hana.id}):
        assert "先に変更された" in old.send(**typed).text
    assert get_session(db, session_id).mood == "calm"
    assert reviewed_turns(db, session_id)[0].reading == "ごはん"
    assert session_visits(db, session_id)[0].resident_id == taro.id


def test_consent_in_bulk_passes_over_a_newer_refusal(client, db):
    ume, taro = add_resident(db, "秋田 ウメ"), add_resident(db, "山田 太郎")
    old = OpenPage(client, "/roster/consent")
    OpenPage(client, f"/residents/{ume.id}/edit").send(**REFUSED)
    asked = old.send(resident=[ume.id, taro.id], **GIVEN)
    assert "秋田 ウメ さんの同意は" in asked.text
    asked.send(**GIVEN)
    assert [get_resident(db, one.id).consent for one in (ume, taro)] == ["refused", "given"]


def test_old_settings_pages_undo_nothing(client, db, hana, session_id):
    def crossed(path, newer, older):
        old = OpenPage(client, path)
        OpenPage(client, path).send(**newer)
        old.send(**older)

    leaver = add_staff(db, "退職 次郎")
    crossed(f"/settings/staff/{leaver.id}", {"active": []}, {"name": "退職 二郎"})
    assert (get_staff(db, leaver.id).name, get_staff(db, leaver.id).active) == ("退職 二郎", False)
    crossed("/settings/play", {"mode": "classic", "long_vowel": "y"}, {"minutes": "7"})
    defaults = play_defaults(db)
    assert (defaults.mode, defaults.rules.long_vowel, defaults.minutes) == ("classic", True, 7)
    crossed("/letters", {"home": "さくら荘"}, {"home": ""})
    assert home_name(db) == "さくら荘"
    letter = f"/letters/{hana.id}?month=2025-05"
    crossed(letter, {"left_out": "ごま", "line": "お元気です"}, {"left_out": "いす"})
    assert letter_edits(db, hana.id, A_MORNING) == ("お元気です", ("いす", "ごま"))


def test_a_double_tap_adds_one_resident_and_a_fresh_form_adds_another(client, db):
    form = OpenPage(client, "/residents/new")
    with ThreadPoolExecutor() as taps:
        replies = list(taps.map(lambda _: form.post(copy(client), name="山田 花子"), range(2)))
    assert replies[0].location == replies[1].location
    assert "保存しました" in form.send(name="山田 花子").text
    assert len(list_residents(db)) == 1
    OpenPage(client, "/residents/new").send(name="山田 花子")
    assert len(list_residents(db)) == 2


def test_an_old_form_is_saved_after_consent_was_recorded_in_bulk(client, db):
    ume = add_resident(db, "秋田 ウメ")
    old = OpenPage(client, f"/residents/{ume.id}/edit")
    OpenPage(client, "/roster/consent").send(resident=[ume.id], **GIVEN)
    assert "保存しました" in old.send(volume="1").text
    now = get_resident(db, ume.id)
    assert (now.volume, now.consent, now.consent_date.month) == (1, "given", 4)


def test_an_administrator_who_steps_down_lands_on_today(client, db, admin):
    add_staff(db, "後任 三郎", admin=True)
    after = OpenPage(client, f"/settings/staff/{admin.id}").send(admin=[])
    assert (after.path, get_staff(db, admin.id).admin) == ("/", False)
    assert "保存しました" in after.text


def test_the_key_to_drafts_is_one_persons_and_outlives_a_restart_but_no_deletion(
    app, settings, client, carer_client
):
    def key(client):
        return client.get("/").text.split('name="drafts" content="')[1].split('"')[0]

    mine = key(client)
    assert mine != key(carer_client)
    assert 'name="drafts"' not in app.test_client().get("/login").text
    assert create_app(settings).config["DRAFTS_SECRET"] == app.config["DRAFTS_SECRET"]
    forget_drafts(app)
    assert key(client) != mine
