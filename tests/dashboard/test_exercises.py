"""なぞなぞ, ことわざ and 言葉集め in the records."""

import csv
import re
from datetime import timedelta
from io import StringIO

import pytest

from shiritori_core.erasing.erasure import erase_resident
from shiritori_dashboard.sessions.care_note import care_note
from shiritori_dashboard.sessions.measures.comparison import compare
from shiritori_dashboard.sessions.measures.reading import words_said
from shiritori_dashboard.sessions.measures.visits import session_visits
from support.played import (
    A_MORNING,
    IN_MAY,
    JAPAN,
    MAY,
    add_resident,
    add_session,
    device,
    minute,
    posed,
    said,
)

RIDDLES = [
    posed("riddles", "赤くて丸い果物", "りんご"),
    said("りんご", activity="riddles"),
    posed("riddles", "黄色くて長い果物", "ばなな"),
    said("れもん", activity="riddles", hint_level=2),
]
SAYING = [
    posed("proverbs", "花より", "だんご"),
    said("さくら", activity="proverbs", accepted=False, verdict="another_ending"),
    said("だんご", heard="団子", activity="proverbs"),
]


def gathering(*words, theme=("動物", "animals")):
    """None is the end of the minute."""
    return [posed("gathering", *theme)] + [
        said(word, activity="gathering", accepted=word not in words[:index]) if word else minute()
        for index, word in enumerate(words)
    ]


def exported(client):
    text = client.get("/sessions/export.csv").data.decode("utf-8-sig")
    return list(csv.DictReader(StringIO(text)))


@pytest.mark.parametrize(
    ("activity", "turns", "text"),
    [
        (
            "riddles",
            RIDDLES,
            "なぞなぞ（お題「食べ物」）に参加された。"
            "2問のうち、「りんご」の1問に答えられた（ヒント等の手助けは1回）。",
        ),
        (
            "programme",
            [*SAYING, device(), said("ごま")],
            "ことわざ遊びとしりとり（お題「食べ物」）に参加された。"
            "ことわざ遊びでは、「花より団子」の1句の続きを、ヒントなしで答えられた。"
            "しりとりでは、「ごま」の1語を、ヒントなしで答えられた。",
        ),
        (
            "gathering",
            gathering("いぬ", "ねこ", "いぬ", None, "うし"),
            "言葉集め（お題「動物」）に参加された。"
            "「いぬ」「ねこ」「うし」の3語を、ヒントなしで挙げられた（はじめの1分間に2語）。",
        ),
        (
            "programme",
            gathering("いぬ"),
            "言葉集め（お題「動物」）に参加された。「いぬ」の1語を、ヒントなしで挙げられた。",
        ),
    ],
)
def test_the_paragraph_tells_each_activity(db, activity, turns, text):
    (visit,) = session_visits(db, add_session(db, [None], turns, activity=activity))
    assert care_note(db, visit, JAPAN) == f"5月14日（水）10:05から約10分間、{text}"


def test_the_page_and_the_letter_show_them_and_habits_do_not(client, db):
    hana = add_resident(db)
    riddles = add_session(db, [hana], RIDDLES, activity="riddles")
    saying = add_session(db, [hana], SAYING, activity="proverbs")
    page = client.get(f"/sessions/{riddles}").text
    assert "黄色くて長い果物" in page
    assert re.findall("答えは「(.*?)」", page) == ["ばなな"]
    assert "別の続き" in client.get(f"/sessions/{saying}").text
    letter = client.get(f"/letters/{hana.id}?month=2025-05").text
    assert "ことわざ遊び・なぞなぞに" in letter and "団子" not in letter
    visits = session_visits(db, riddles)
    assert not words_said(db, visits) and not compare(db, hana, MAY, MAY.last).now.themes
    assert [row["答えた言葉の数"] for row in exported(client)] == ["", ""]


def test_only_whole_solo_minutes_of_one_theme_are_compared(db):
    hana = add_resident(db)
    sessions = [
        ("solo", gathering("いぬ", "ねこ", None, "うし")),
        ("solo", gathering("もも", None, theme=("果物", "fruit"))),
        ("solo", gathering("いぬ")),
        ("turns", gathering("いぬ", "さる")),
        ("together", gathering("いぬ", None)),
        ("solo", gathering("いぬ", "ねこ", "うま", None) + gathering("とら", None)),
    ]
    for day, (kind, turns) in enumerate(sessions):
        add_session(db, [hana], turns, A_MORNING + timedelta(day), kind, activity="gathering")
    gatherings = compare(db, hana, MAY, MAY.last).now.gatherings
    counts = {theme: [count for _, count in each.counts] for theme, each in gatherings.items()}
    assert counts == {"animals": [2, 3], "fruit": [1]}


def test_staff_correct_the_count_and_can_go_back_to_the_tables(client, db):
    hana = add_resident(db)
    session = add_session(db, [hana], gathering("いぬ", None, "うし"), activity="gathering")

    def correct(count, **more):
        client.post(f"/sessions/{session}/gathered", data={"count": count, **more})
        (row,) = exported(client)
        return row["はじめの1分間の数"], row["言葉集めで挙げた数"]

    assert correct("１２") == ("12", "13")
    assert "1分間に12語" in client.get(f"/residents/{hana.id}?{IN_MAY}").text
    assert correct("-1") == correct("100") == correct("十") == ("12", "13")
    assert correct("5", seen='{"gathered": ""}') == ("12", "13")
    assert correct("0") == ("0", "1")
    assert correct("") == ("1", "2")


def test_erasure_strikes_her_name_from_a_theme_that_another_gathered(client, db, settings):
    hana, theme = add_resident(db), ("髙橋さんの畑", "ours")
    add_session(db, [None], gathering("なす", None, theme=theme), activity="programme")
    assert exported(client)[0]["言葉集めのお題"] == "髙橋さんの畑"
    erase_resident(settings, db, hana)
    assert exported(client)[0]["言葉集めのお題"].startswith("（削除）")
