"""Calls, despair, sadness and needs, from the real table to pages, paragraphs and exports."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.residents import get_resident, save_resident
from shiritori_core.records.upkeep import update_upkeep
from shiritori_dashboard.residents.privacy.export import export_resident
from shiritori_dashboard.upkeep.retention import apply_retention
from support.played import add_resident, add_session, said

WORDS = "早く<b>お迎え</b>が来ないかねえ"
SHOWN = "早く&lt;b&gt;お迎え&lt;/b&gt;が来ないかねえ"
DESPAIR = "生きるのがつらいという趣旨の発言"


@pytest.fixture
def hana(db):
    return add_resident(db, consent="given")


@pytest.fixture
def tell(device):
    """Raises an alert at the table, and gives its ID."""

    def tell(reason, session, resident, urgency):
        async def raise_and_save():
            device.table._alerts.raise_(reason, session, resident and resident.id, urgency, WORDS)
            await device.table._alerts.saved()

        device.call(raise_and_save)
        return device.status().recent_alerts[-1].id

    return tell


def stored(db, resident, session=None, reason="despair", urgency="note", words=WORDS, days_ago=0):
    raised = datetime.now(UTC) - timedelta(days_ago)
    who = {"session_id": session, "resident_id": resident and resident.id}
    alert = Alert(id=reason, reason=reason, raised_at=raised, urgency=urgency, said=words, **who)
    save_alert(db, alert)


def paragraph(client, session, player=0):
    page = client.get(f"/sessions/{session}").text
    return re.search(f'id="care-note(?:-{player})?".*?>(.*?)</textarea>', page, re.S)[1]


def on_disk(settings):
    files = settings.home.glob("shiritori.db*")
    return any("お迎え".encode() in file.read_bytes() for file in files)


def test_despair_is_read_at_once_and_written_only_once_confirmed(client, db, hana):
    session = add_session(db, [hana], [said()])
    stored(db, hana, session)
    for page in (client.get("/").text, client.get(f"/sessions/{session}").text):
        assert SHOWN in page and "機械の聞き取り" in page and WORDS not in page
    for review, written in (("", False), ("confirmed", True), ("mistaken", False)):
        client.post("/alerts/despair/review", data={"review": review})
        assert (DESPAIR in paragraph(client, session)) == written
        assert ("生きるつらさ" in client.get("/sessions/export.csv").text) == written
        assert (WORDS in str(export_resident(db, hana))) == written
        assert "つら" not in client.get(f"/letters/{hana.id}?month=2025-05").text
    assert SHOWN not in client.get("/").text


def test_a_review_from_an_outdated_page_undoes_nothing(client, carer_client, db, hana):
    stored(db, hana)
    seen = '{"review": ""}'
    client.post("/alerts/despair/review", data={"review": "confirmed", "seen": seen})
    late = {"review": "mistaken", "seen": seen}
    page = carer_client.post("/alerts/despair/review", data=late, follow_redirects=True).text
    assert "先に変更された" in page
    assert db["alerts"].get("despair")["review"] == "confirmed"


@pytest.mark.parametrize("consent", ["given", "unknown", "refused"])
def test_a_banner_is_silent_and_its_words_need_consent_to_be_stored(
    app, client, db, settings, tell, consent
):
    alert = tell("need_drink", None, add_resident(db, consent=consent), "banner")
    live = client.get("/live").json
    assert live["calls"] == 0 and SHOWN in live["parts"]["alerts"]
    locked = app.test_client().get("/live?told").json
    assert not "".join(locked["parts"].values()).strip()
    client.post(f"/alerts/{alert}/answer")
    parts = client.get("/live?told").json["parts"]
    assert not parts["alerts"].strip()
    assert SHOWN in parts["told"] and "が対応" in parts["told"]
    assert on_disk(settings) == (consent == "given")
    assert db["alerts"].count == (consent != "refused")


def test_a_banner_outlasts_the_table_and_a_note_is_never_one(client, db, hana):
    stored(db, hana, reason="need_medicine", urgency="banner")
    stored(db, hana, reason="need_meal")
    banner = client.get("/live").json["parts"]["alerts"]
    assert "薬" in banner and "食事" not in banner


def test_a_call_that_was_misheard_stops_ringing(client, hana, tell, device):
    alert = tell("pain", None, hana, "call")
    client.post(f"/alerts/{alert}/review", data={"review": "mistaken"})
    assert device.status().alerts == []


def test_only_what_is_unconfirmed_stays_on_today_after_its_day(client, db, hana):
    stored(db, hana, reason="sadness", days_ago=2)
    stored(db, hana, reason="need_meal", days_ago=2)
    page = client.get("/").text
    assert "さみしさ・気落ち" in page and "食事" not in page


def test_in_a_group_it_is_nobodys_until_assigned(client, db, settings, hana, tell):
    shige, outsider = add_resident(db, "山﨑 茂"), add_resident(db, "森 一", consent="given")
    session = add_session(db, [hana, shige, None], [said(position=None)], kind="together")
    alert = tell("need_meal", session, None, "note")
    client.post(f"/alerts/{alert}/review", data={"review": "confirmed"})

    def whose(resident):
        client.post(f"/alerts/{alert}/speaker", data={"resident": resident.id if resident else ""})
        assert SHOWN in client.get(f"/sessions/{session}").text
        return [seat for seat in range(2) if "食事について" in paragraph(client, session, seat)]

    assert (whose(None), whose(outsider), whose(shige)) == ([], [], [1])
    assert not on_disk(settings)
    assert whose(hana) == [0]
    assert db["alerts"].get(alert)["said"] == WORDS
    erase_resident(settings, db, hana)
    assert not on_disk(settings)
    assert SHOWN not in client.get("/").text + client.get(f"/sessions/{session}").text


@pytest.mark.parametrize(("consent", "words"), [("given", WORDS), ("unknown", "")])
def test_the_words_move_only_to_someone_who_consented(client, db, hana, consent, words):
    session, shige = add_session(db, [hana], [said()]), add_resident(db, "山﨑 茂", consent=consent)
    stored(db, hana, session)
    client.post(f"/sessions/{session}/players/0", data={"resident": shige.id})
    moved = db["alerts"].get("despair")
    assert (moved["resident_id"], moved["said"]) == (shige.id, words)


def test_a_refusal_hides_earlier_notes_and_deleting_her_play_removes_them(
    client, db, settings, hana
):
    stored(db, hana)
    refuser = save_resident(db, hana.model_copy(update={"consent": "refused"}))
    assert "つらい" not in client.get("/").text
    erase_resident(settings, db, refuser, keep_entry=True)
    assert db["alerts"].count == 0


def test_erasure_strikes_her_name_from_anothers_words(db, settings, hana):
    stored(db, add_resident(db, "山﨑 茂", consent="given"), words="髙橋さんに叩かれた")
    erase_resident(settings, db, hana)
    assert db["alerts"].get("despair")["said"].startswith("（削除）")


def test_retention_deletes_old_notes_though_nobody_answered_them(db, settings, hana):
    stored(db, hana, days_ago=400)
    stored(db, hana, reason="sadness")
    update_upkeep(db, retention_months=12)
    apply_retention(settings, db, datetime.now(UTC))
    assert [row["id"] for row in db["alerts"].rows] == ["sadness"]


def test_staff_turn_off_what_upsets_a_resident_and_set_a_weekly_theme(client, db):
    hana = add_resident(db, asked_about_past=False)
    chosen = {"name": hana.name, "wait_seconds": 20, "told_date": "off", "gathering_theme": "fish"}
    client.post(f"/residents/{hana.id}/edit", data=chosen)
    changes = {"told_date": False, "gathering_theme": "fish"}
    assert get_resident(db, hana.id) == hana.model_copy(update=changes)


def test_a_guess_waits_on_today_and_has_a_reason_only_once_staff_confirm_one(client, db, hana):
    session, long_ago = add_session(db, [hana], [said()]), datetime.now(UTC) - timedelta(400)
    about = {"session_id": session, "resident_id": hana.id, "answered_at": long_ago}
    save_alert(db, Alert(id="a", reason="home", source="inferred", raised_at=long_ago, **about))
    for review, reason, written in (
        ("", "", []),
        ("confirmed", "toilet", ["トイレ"]),
        ("", "", []),
        ("confirmed", "help", []),
        ("confirmed", "home", ["帰りたい"]),
    ):
        client.post("/alerts/a/review", data={"review": review, "reason": reason})
        note = paragraph(client, session)
        assert [each for each in ("トイレ", "帰りたい") if each in note] == written
        assert ("機械の推測：帰りたい" in client.get("/").text) == (not review)
    odd = {"review": "confirmed", "reason": "table_silent"}
    assert client.post("/alerts/a/review", data=odd).status_code == 400
