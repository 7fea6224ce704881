"""What came of each turn, as the paragraph, the report and the export tell it."""

import csv
import re
from dataclasses import replace
from io import StringIO

import pytest

from shiritori_core.records.sessions import correct_turn, turn_id
from shiritori_core.records.themes import create_theme, playable_themes, remove_words
from shiritori_core.words.themes import Word
from support.open_page import OpenPage
from support.played import (
    IN_MAY,
    add_resident,
    add_session,
    covered,
    device,
    minute,
    posed,
    said,
    unheard,
    wordless,
)
from support.reports import read_sheets


@pytest.fixture
def hana(db):
    return add_resident(db)


def told(client, session, resident, seat=0):
    """The paragraph after its opening, the report's cells, and the export's row."""
    page = client.get(f"/sessions/{session}").text
    paragraph = re.search(f'id="care-note(?:-{seat})?".*?>.*?。(.*?)</textarea>', page, re.S)[1]
    [sheet] = read_sheets(client.get(f"/reports/{resident.id}?{IN_MAY}").text)
    text = client.get(f"/sessions/export.csv?resident={resident.id}").data.decode("utf-8-sig")
    [row] = csv.DictReader(StringIO(text))
    return paragraph, {label: now for label, (now, _) in sheet.rows.items()}, row


def riddles(*pairs):
    return [
        turn
        for answer, word in pairs
        for turn in (posed("riddles", "問", answer), said(word, activity="riddles"))
    ]


def gathered(*words, **details):
    return [said(word, activity="gathering", **details) for word in words]


ANIMALS = posed("gathering", "動物", "animals")


def test_the_second_releases_wrong_nouns_are_not_riddles_answered(client, db, hana):
    turns = riddles(
        ("たこ", "たこ"), ("なす", "なすび"), ("さざえ", "つくえ"), ("おしどり", "でんしゃ")
    )
    session = add_session(db, [hana], turns, activity="riddles")
    kept = """insert into tallies (session_id, position, played, words, tapped, turns, unaided,
        exercises, spoken) values (?, 0, 1, 0, 0, 0, 0, '[["riddles", 4, 0, 4, 0]]', 4)"""
    with db.conn:
        db.execute(kept, [session])
    paragraph, report, row = told(client, session, hana)
    assert paragraph == "4問のうち、「たこ」「なすび」の2問に、ヒントなしで答えられた。"
    assert report["なぞなぞ・ことわざ"] == "4回のうち2回、ヒントなしで回答 答えなし2回"
    assert (row["なぞなぞで答えた数"], row["別の言葉"]) == ("2", "2")
    letter = client.get(f"/letters/{hana.id}?month=2025-05").text
    assert "電車" not in letter and "机" not in letter and db["turns"].count == 8


@pytest.mark.parametrize(("given", "answered"), [("たこ", "1"), ("いか", "0")])
@pytest.mark.parametrize("heard", [said("たこ"), said("はこ"), unheard()])
def test_a_word_that_staff_give_answers_a_riddle_only_if_it_is_right(
    client, db, hana, heard, given, answered
):
    turns = [posed("riddles", "問", "たこ"), replace(heard, activity="riddles")]
    session = add_session(db, [hana], turns, activity="riddles")
    correct_turn(db, turn_id(db, session, 2), "reading", reading=given)
    assert told(client, session, hana)[2]["なぞなぞで答えた数"] == answered


def test_an_answer_given_again_is_filed_under_its_own_saying_in_the_usual_spelling(
    client, db, hana
):
    ending = said("じかたまる", heard="じ固まる", activity="proverbs")
    turns = [
        posed("proverbs", "雨降って", "じかたまる"),
        ending,
        posed("proverbs", "同じ釜の", "めしをくう"),
        ending,
    ]
    session = add_session(db, [hana], turns, activity="proverbs")
    for seq in (2, 3):
        correct_turn(db, turn_id(db, session, seq), "retracted")
    assert (
        told(client, session, hana)[0]
        == "「雨降って地固まる」の1句の続きを、ヒントなしで答えられた。"
    )
    assert "じ固まる" not in client.get(f"/sessions/{session}").text


def test_in_named_turns_each_has_their_own_help_and_silence(client, db, hana):
    others = [add_resident(db, name) for name in ("森 一", "林 二")]
    turns = [device(), wordless("pass", hint_level=4), wordless("silent", position=1)]
    turns.append(said(position=2, hint_level=4))
    session = add_session(db, [hana, *others], turns, kind="turns")
    found = [told(client, session, who, seat) for seat, who in enumerate([hana, *others])]
    assert [re.search("（(.*)）", paragraph)[1] for paragraph, _, _ in found] == [
        "ヒント等の手助けは1回、パスが1回",
        "お返事のない番が1回",
        "ヒント等の手助けは1回、答えを示されてからの回答が別に1回",
    ]
    assert [report["しりとり（順番に）"].split()[1] for _, report, _ in found] == [
        "答えなし1回", "答えなし1回", "答えを示されて1回",
    ]  # fmt: skip
    assert [(row["答えた言葉の数"], row["手助けの回数"]) for *_, row in found] == [
        ("0", "1"), ("0", "0"), ("0", "1"),
    ]  # fmt: skip


def test_a_silence_that_the_table_covers_is_one_turn(client, db, hana):
    session = add_session(db, [hana], [device(), wordless("silent", hint_level=4), covered()])
    assert (
        told(client, session, hana)[1]["しりとり（ひとりで）"]
        == "1回のうち0回、ヒントなしで回答 答えなし1回"
    )


def test_a_corrected_word_keeps_its_hint_everywhere(client, db, hana):
    session = add_session(db, [hana], [said("ごま"), said("いす", hint_level=2)])
    correct_turn(db, turn_id(db, session, 2), "reading", reading="いか")
    paragraph, report, row = told(client, session, hana)
    assert paragraph == "「ごま」など2語を答えられた（ヒント等の手助けは1回）。"
    assert report["しりとり（ひとりで）"] == "2回のうち1回、ヒントなしで回答 ヒントあり1回"
    assert (row["集計した番の数"], row["ヒントなしの数"], row["手助けの回数"]) == ("2", "1", "1")


def test_tapped_words_are_not_gathered_and_make_no_minute(client, db, hana):
    turns = [ANIMALS, *gathered("いぬ", "ねこ", via="touch"), minute()]
    paragraph, report, row = told(
        client, add_session(db, [hana], turns, activity="gathering"), hana
    )
    assert paragraph == "ご自分からの回答は記録されなかった（画面に触れての選択が別に2回）。"
    assert (row["言葉集めで挙げた数"], row["はじめの1分間の数"]) == ("0", "")
    assert "言葉集め（動物）" not in report


@pytest.mark.parametrize(("ended", "is_a_minute"), [(65, True), (35, False)])
def test_a_minute_is_sixty_seconds_of_different_things_said_unaided(
    client, db, hana, ended, is_a_minute
):
    turns = [posed("gathering", "食べ物", "food"), *gathered("なす", "なすび", "もも")]
    turns += [*gathered("かき", via="touch"), *gathered("くり", hint_level=2), minute(ended)]
    paragraph, report, row = told(
        client, add_session(db, [hana], turns, activity="gathering"), hana
    )
    assert ("1分間に2語" in paragraph) == ("言葉集め（食べ物）" in report) == is_a_minute
    assert (row["言葉集めで挙げた数"], row["はじめの1分間の数"]) == ("3", "2")
    assert bool(row["1分たたずに終了"]) != is_a_minute


@pytest.mark.parametrize("is_the_homes", [False, True])
def test_a_tick_counts_an_unlisted_noun_and_teaches_only_that_theme(client, db, hana, is_the_homes):
    theme = create_theme(db, "庭", [Word("松", "まつ", 5)]) if is_the_homes else "animals"
    unlisted = gathered("つちのこ", "ちゃぶだい", verdict="unlisted", accepted=False)
    turns = [posed("gathering", "お題", theme), *gathered("まつ"), *unlisted, minute()]
    session = add_session(db, [hana], turns, activity="gathering")
    assert told(client, session, hana)[2]["はじめの1分間の数"] == "1"
    first, stale = (OpenPage(client, f"/sessions/{session}") for _ in range(2))
    for page in (first, first, stale):
        assert page.send(turn=turn_id(db, session, 3)).text.count('name="turn"') == 1
    assert db["corrections"].count == 1
    assert told(client, session, hana)[0].startswith("「まつ」「つちのこ」の2語を")
    knowing = [key for key, each in playable_themes(db).items() if each.member("つちのこ")]
    assert knowing == [theme]
    (kept,) = [row["id"] for row in db["themes"].rows]
    assert "つちのこ" in client.get(f"/themes/{kept}").text
    remove_words(db, kept, ["つちのこ"])
    assert not playable_themes(db)[theme].member("つちのこ")
