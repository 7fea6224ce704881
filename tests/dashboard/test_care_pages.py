"""What the residents', sessions' and letters' pages refuse, and that text stays text."""

import io

import pytest

from shiritori_core.records.residents import get_resident, list_residents
from shiritori_core.records.sessions import correct_turn, turn_id
from shiritori_dashboard.residents.letters.edits import LetterEdits, save_letter_edits
from shiritori_dashboard.residents.reports.goals import set_goal
from shiritori_dashboard.sessions.measures.answers import add_answer
from shiritori_dashboard.sessions.measures.visits import session_visits
from support.played import (
    A_MORNING,
    add_resident,
    add_session,
    annotate_session,
    device,
    get_session,
    said,
)

AWKWARD = '𠮷田</textarea>"><script>=1+1%s'
ESCAPED = "𠮷田&lt;/textarea&gt;&#34;&gt;&lt;script&gt;=1+1%s"
FORM = {"name": "森 花", "consent": "unknown", "consent_by": "", "wait_seconds": 20}
FORM |= {"fixed_level": 0, "speed": 0.9, "pitch": -2, "volume": 0.7}


@pytest.mark.parametrize("language", ["ja", "en"])
def test_text_stays_text_on_every_page(client, db, language):
    texts = dict.fromkeys(("roster_id", "kana", "unit", "call_name"), AWKWARD)
    resident = add_resident(db, AWKWARD, avoid=(AWKWARD,), **texts)
    turns = [said(heard=AWKWARD), said(heard=AWKWARD), said()]
    solo = add_session(db, [resident], turns, theme_name=AWKWARD)
    group = add_session(db, [resident, None], [said(position=1)], kind="turns")
    annotate_session(db, solo, "calm", AWKWARD)
    correct_turn(db, turn_id(db, solo, 1), "reading", reading="ごみ", staff=AWKWARD)
    save_letter_edits(db, resident.id, A_MORNING.date(), LetterEdits(AWKWARD))
    client.get(f"/language/{language}")
    paths = ["/residents", f"/residents/{resident.id}", f"/residents/{resident.id}/edit"]
    paths += ["/sessions", f"/sessions/{solo}", f"/sessions/{group}", "/roster/consent"]
    query = {"month": "2025-05", "unit": AWKWARD}
    paths += ["/letters", "/letters/unit", f"/letters/{resident.id}"]
    set_goal(db, resident.id, AWKWARD, A_MORNING.date())
    add_answer(db, resident.id, [], day=A_MORNING.date(), staff=AWKWARD, checked=[], note=AWKWARD)
    paths += ["/reports/unit", f"/reports/{resident.id}"]
    query |= {"from": "2025-05-01", "to": "2025-05-31"}
    pages = [client.get(path, query_string=query) for path in paths]
    pages.append(client.post("/residents/new", data=FORM | {"roster_id": AWKWARD}))
    for roster in (f"氏名\n{AWKWARD}", f"氏名,かな\n森,{AWKWARD}"):
        pages.append(client.post("/roster", data={"file": (io.BytesIO(roster.encode()), "a.csv")}))
    for page in pages:
        assert ESCAPED in page.text, page.request.path
        assert "<script>" not in page.text, page.request.path


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": " \u3000"},
        {"name": "森" * 61},
        {"kana": "森"},
        {"roster_id": "０００７"},
        {"born": "3月4日"},
        {"born": "2999/1/1"},
        {"wait_seconds": 4},
        {"speed": "nan"},
        {"fixed_level": 9},
        {"consent": "given"},
        {"consent": "refused", "consent_date": "2999-01-01"},
        {"avoid": "猫" * 61},
    ],
    ids=str,
)
def test_a_form_with_a_slip_is_shown_again_and_saves_nothing(client, db, wrong):
    hana = add_resident(db, roster_id="0007")
    page = client.post("/residents/new", data=FORM | wrong)
    assert f'id="{list(wrong)[-1]}-error"' in page.text
    assert list_residents(db) == [hana]


def test_editing_keeps_what_the_table_has_learnt(client, db):
    hana = add_resident(db, roster_id="1", level=2.4, speed=0.63)
    client.post(f"/residents/{hana.id}/edit", data=FORM | {"roster_id": "1", "speed": 0.63})
    assert get_resident(db, hana.id) == hana.model_copy(update={"name": "森 花"})


def test_a_seat_cannot_go_to_who_refused_or_already_has_one(client, db):
    hana, refuser = add_resident(db), add_resident(db, "森", consent="refused")
    session = add_session(db, [hana, None], [device()], kind="turns")
    for resident, cause in ((hana, "すでに"), (refuser, "同意されていない")):
        url, data = f"/sessions/{session}/players/1", {"resident": resident.id}
        assert cause in client.post(url, data=data, follow_redirects=True).text
    assert [player.resident_id for player in session_visits(db, session)] == [hana.id, None]


def test_bad_changes_to_a_session_change_nothing(client, db):
    session, other = (add_session(db, [None], [device(), said()]) for _ in range(2))
    before = get_session(db, session)
    for path, data, status in (
        (f"turns/{turn_id(db, session, 1)}", {"reading": "いす"}, 404),
        (f"turns/{turn_id(db, other, 2)}", {"reading": "いす"}, 404),
        (f"turns/{turn_id(db, session, 2)}", {"reading": "chair"}, 302),
        (f"turns/{turn_id(db, session, 2)}", {"position": 1}, 400),
        ("players/3", {"resident": "guest"}, 404),
        ("mood", {"mood": "odd"}, 400),
        ("note", {"note": "あ" * 1001}, 200),
    ):
        assert client.post(f"/sessions/{session}/{path}", data=data).status_code == status
    assert (get_session(db, session), db["corrections"].count) == (before, 0)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/residents/nobody", 404),
        ("/sessions/nothing", 404),
        ("/sessions?from=yesterday", 400),
        (f"/sessions?page={10**30}", 200),
        ("/letters?month=2025-13", 404),
    ],
)
def test_odd_addresses(client, path, status):
    assert client.get(path).status_code == status


def test_the_list_of_sessions_has_pages_and_finds_guests(client, db):
    guest = add_session(db, [None], [device()])
    hana = add_resident(db)
    for _ in range(30):
        add_session(db, [hana], [])
    assert guest not in client.get("/sessions").text
    assert guest in client.get("/sessions?page=2").text
    assert client.get("/sessions?resident=guest").text.count('href="/sessions/') == 1


def test_the_access_log_and_the_offer_to_delete_tell_namesakes_apart(client, db):
    add_resident(db, unit="松")
    add_session(db, [add_resident(db, unit="竹", consent="refused")], [said()])
    assert "髙橋 ハナ（竹）" in client.get("/settings/privacy").text
    assert all(f"髙橋 ハナ（{unit}）" in client.get("/settings/log").text for unit in "松竹")


def test_the_check_up_does_not_call_having_no_backup_fine(client):
    rows = client.get("/settings/checkup").text.split("<li>")
    [backup] = [row for row in rows if "まだ作っていません" in row]
    assert "問題なし" not in backup and "問題なし" in "".join(rows)
