"""Answering a flag, and the one sentence on a resident's page."""

import re
from datetime import datetime, timedelta
from random import Random

import pytest

from shiritori_core.records.residents import save_resident
from shiritori_core.records.sessions import correct_turn, turn_id
from shiritori_dashboard.sessions.history import Impression, annotate_player
from shiritori_dashboard.sessions.measures.answers import answers
from shiritori_dashboard.sessions.measures.comparison import way_of
from shiritori_dashboard.sessions.measures.figures import Play
from shiritori_dashboard.sessions.measures.tally import Tally
from shiritori_dashboard.sessions.measures.visits import Visit
from support.open_page import OpenPage
from support.played import JAPAN, add_resident, add_session, device, said, unheard


def play(db, resident, *times, days_ago=0, **details):
    started = datetime.now(JAPAN) - timedelta(days_ago)
    for seconds in times:
        add_session(db, [resident], [said(answer_seconds=seconds, **details)] * 3, started)


@pytest.fixture
def hana(db):
    resident = add_resident(db)
    play(db, resident, *[6, 4] * 10, *[9] * 9)
    return resident


def open_page(client, resident):
    return OpenPage(client, f"/residents/{resident.id}")


def on_today(client):
    return "確認を記録" in client.get("/").text


def sentence(client, resident):
    return re.search('id="verdict">.*?<h2>(.*?)</h2>', open_page(client, resident).text, re.S)[
        1
    ].strip()


def test_an_answered_flag_leaves_today_and_the_list_until_it_is_taken_back(client, db, hana):
    assert on_today(client)
    page = open_page(client, hana).send(checked="hearing_aid", note="電池を交換")
    assert "確認しました" in page.text and "電池を交換" in page.text
    assert not on_today(client) and "様子を見ておきたい" not in client.get("/residents").text
    assert "補聴器を確認、電池を交換" in client.get(f"/reports/{hana.id}").text
    client.post(f"/residents/{hana.id}/answers/{answers(db, hana.id)[0].id}/delete")
    assert on_today(client)


def test_it_stays_away_while_things_are_the_same_and_returns_when_they_worsen(client, db, hana):
    open_page(client, hana).send(checked="health")
    play(db, hana, 9, 14, 10)
    assert not on_today(client)
    play(db, hana, 13, 13, 13)
    assert on_today(client)
    open_page(client, hana).send(checked="consulted")
    play(db, hana, 13, 13, 13)
    assert not on_today(client)


def test_a_new_run_after_a_recovery_is_a_new_flag(client, db, hana):
    open_page(client, hana).send(checked="health")
    play(db, hana, *[6, 4] * 10, *[9] * 9)
    assert on_today(client)


def test_the_sentence_says_when_a_run_is_over(client, db, hana):
    assert "時間がかかっています" in sentence(client, hana)
    play(db, hana, 9, 9, 9, 4, 4, 4)
    assert sentence(client, hana) == "少し前に、いつもと違う時期がありました。"
    assert "12回続きました" in open_page(client, hana).text


def test_an_old_page_answers_only_what_it_showed(client, db):
    hana = add_resident(db)
    for seconds, level in [(6, 3), (4, 2)] * 10 + [(9, 3)] + [(9, 1)] * 8:
        play(db, hana, seconds, level=level)
    old = open_page(client, hana)
    play(db, hana, 9, level=1)
    assert "そのあとの変化もあります" in old.send(checked="noise").text
    today = client.get("/").text
    assert "手助けがふだんより多い" in today and "時間がふだんより長い" not in today


def test_a_double_tap_is_one_answer_and_a_colleagues_is_another(client, carer_client, db, hana):
    mine, theirs = open_page(client, hana), open_page(carer_client, hana)
    for page in (mine, mine, theirs):
        assert page.post(checked="noise").status_code == 302
    assert len({answer.staff for answer in answers(db, hana.id)}) == db["flag_answers"].count == 2


@pytest.mark.parametrize("typed", [{"note": " "}, {"note": "あ" * 201}, {"checked": "odd"}])
def test_an_empty_or_odd_answer_is_shown_again(client, db, hana, typed):
    page = open_page(client, hana).send(**typed)
    assert 'id="note-error"' in page.text or "checked" in typed
    assert answers(db, hana.id) == [] and "確認を記録" in page.text


def test_nothing_is_recorded_of_someone_who_has_since_refused(client, db, hana):
    page = open_page(client, hana)
    save_resident(db, hana.model_copy(update={"consent": "refused"}))
    assert "保存していません" in page.send(checked="noise").text
    assert answers(db, hana.id) == []


NOW, BEFORE, WEEKLY = (1, 6, 12, 20), (35, 40, 45, 50), (7, 14, 21, 27)


@pytest.mark.parametrize(
    ("now", "seconds", "before", "expected"),
    [
        ((), 5, (), "まだ参加の記録がありません。"),
        ((), 5, BEFORE, "この期間は、参加がありません。"),
        (NOW, 5, (), "参加を始められたところです。"),
        (NOW, 5, (200,), "しばらくぶりに参加されています。"),
        (NOW, 5.5, BEFORE, "しりとりのヒントと時間は、前の期間とほぼ同じです。"),
        (WEEKLY, 5, BEFORE, "しりとりのヒントと時間は、前の期間とほぼ同じです。"),
        (NOW, 9, BEFORE, "前の期間より、しりとりで答えるまでに時間がかかっています。"),
        (NOW, 3, BEFORE, "前の期間より、しりとりで早く答えられています。"),
        (range(12, 24), 5, BEFORE, "12日間、参加がありません。"),
        ((2,), 5, BEFORE, "参加される日が減っています。"),
        (NOW[:3], 5, BEFORE, "この期間は、3日参加されました。"),
    ],
)
def test_one_sentence_says_how_they_are_doing(client, db, now, seconds, before, expected):
    hana = add_resident(db)
    for days_ago in sorted([*now, *before], reverse=True):
        play(db, hana, seconds if days_ago in now else 5, days_ago=days_ago)
    assert sentence(client, hana) == expected


def test_someone_who_began_months_ago_has_not_just_begun(client, db):
    hana = add_resident(db)
    for days_ago in (100, 60, 30, 1):
        play(db, hana, 5, days_ago=days_ago)
    assert "この期間は、4日参加" in client.get(f"/residents/{hana.id}?months=6").text


def test_someone_who_plays_only_together_is_told_of_by_their_days_and_mood(client, db):
    hana = add_resident(db)
    sessions = [
        add_session(db, [hana, None], [device()], datetime.now(JAPAN) - timedelta(ago), "together")
        for ago in sorted(NOW + BEFORE, reverse=True)
    ]
    assert sentence(client, hana) == "この期間は、4日参加されました。"
    for session in sessions[-3:]:
        annotate_player(db, session, 0, Impression("tired"))
    assert "気の乗らないご様子が多く見られます" in sentence(client, hana)


@pytest.mark.parametrize(("slower", "fewest", "most"), [(0, 0, 20), (2, 850, 1000)])
def test_chance_is_seldom_called_a_change_and_a_real_one_mostly_is(slower, fewest, most):
    random = Random(0)

    def twelve_sessions(mean):
        times = [random.gauss(mean, 1.5) for _ in range(12)]
        return Play(
            [Visit(None, 0, None, Tally(True, answer_seconds=t, times=(t,))) for t in times]
        )

    ways = [
        way_of(twelve_sessions(8 + 1.5 * slower), twelve_sessions(8), "answer_seconds")
        for _ in range(1000)
    ]
    assert fewest <= ways.count("more") + ways.count("less") <= most


def test_the_page_says_when_the_table_often_mishears(client, db):
    hana, now = add_resident(db), datetime.now(JAPAN)
    session = add_session(
        db, [hana], [unheard()] * 3 + [said()] * 17 + [said(via="touch")] * 9, now
    )
    assert "聞き違えています" not in open_page(client, hana).text
    correct_turn(db, turn_id(db, session, 4), "reading", reading="ごみ")
    page = open_page(client, hana).text
    assert "20回のうち4回" in page and "選んで答える" in page
