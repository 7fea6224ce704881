"""What a deletion finds of a name in other people's records."""

import pytest

from shiritori_core.erasing.mentions import mentions_to_review, strike_mentions
from shiritori_core.records.database import writing
from shiritori_dashboard.sessions.history import Impression, annotate_player
from support.appliance import column
from support.played import add_resident, add_session, annotate_session, said


def struck(db, resident):
    with writing(db):
        strike_mentions(db, resident, {})


@pytest.mark.parametrize(
    ("name", "kana", "written"),
    [
        ("眞鍋 壽子", "", "真鍋寿子"),
        ("真鍋 寿子", "", "眞鍋　壽子"),
        ("渡部 榮", "", "渡部栄"),
        ("德田 花子", "", "徳田花子"),
        ("山田 ハナ", "やまだ はな", "ﾔﾏﾀﾞ ﾊﾅ"),
        ("山田 花子", "やまだ はなこ", "山田ハナコ"),
        ("佐々木 すゞ", "", "佐佐木スズ"),
        ("葛城 \ufa19子", "", "葛\U000e0100城神子"),
        ("Mary Smith", "", "ＭＡＲＹ smith"),
    ],
)
def test_a_name_goes_whole_in_any_spelling(db, name, kana, written):
    session_id = add_session(db, [add_resident(db, "森 一")], [said()])
    annotate_session(db, session_id, None, f"ｶﾞﾗｽ越しに{written}と話す")
    struck(db, add_resident(db, name, kana=kana))
    assert column(db, "select note from sessions") == ["ｶﾞﾗｽ越しに（削除）と話す"]


def test_a_husbands_deletion_leaves_his_wifes_name_and_says_whose_each_note_is(client, db):
    him, wife, mori = (add_resident(db, name) for name in ("佐藤 清", "佐藤 良子", "森 一"))
    for other in (wife, mori):
        session_id = add_session(db, [him, other], [said()], kind="turns")
        annotate_player(db, session_id, 1, Impression(None, "佐藤さんは笑顔で"))
    db.execute(
        "insert into goals values (?, '夫の清と散歩し、清潔を保つ', '2025-05-01')", [wife.id]
    )
    assert {(each.table, each.whose, each.likely) for each in mentions_to_review(db, him)} == {
        ("impressions", ("佐藤 良子",), False),
        ("impressions", ("森 一",), True),
        ("goals", ("佐藤 良子",), False),
    }
    assert "目標（佐藤 良子）" in client.get(f"/settings/privacy/{him.id}").text
    struck(db, him)
    assert set(column(db, "select note from impressions")) == {
        "佐藤さんは笑顔で",
        "（削除）さんは笑顔で",
    }
