import json
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.erasing.mentions import (
    PROSE,
    UNSEEN,
    WORDS,
    mentions_to_review,
    strike_mentions,
)
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.contexts import save_context
from shiritori_core.records.copies import copy_path, kept_copies
from shiritori_core.records.database import open_database, writing
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.records.sessions import correct_turn, turn_id
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_dashboard.accounts.access_log import Access, log_accesses
from shiritori_dashboard.residents.privacy.export import export_resident
from shiritori_dashboard.sessions.history import Impression, annotate_player
from shiritori_dashboard.sessions.measures.periods import months_before
from shiritori_dashboard.upkeep.housekeeping import keep_house
from support.appliance import NOW, column, files_holding, record_session

HANA = Resident(
    name="髙橋 花枝", kana="たかはし はなえ", call_name="はなちゃん", roster_id="A-0077"
)
TARO = Resident(name="山本 太郎", kana="やまもと たろう")
TRACES = ("髙橋", "高橋", "花枝", "たかはし", "はなちゃん", "A-0077", "ぬかづけ")


@pytest.fixture
def lived_in(db):
    """Her name, in every place that it can get to."""
    for resident in (HANA, TARO):
        save_resident(db, resident)
    solo = record_session(db, HANA, words=["ぬかづけ"], note="髙橋さんは上機嫌")
    group = record_session(db, HANA, TARO, words=["ぬかづけ", "けむり", "りす", "すいか"])
    annotate_player(db, group, 0, Impression("calm", "ぬかづけの話"))
    annotate_player(db, group, 1, Impression("tired", "花枝さんに教わる"))
    correct_turn(db, turn_id(db, group, 3), "speaker", position=1)
    correct_turn(db, turn_id(db, group, 4), "speaker", position=0)
    his = record_session(
        db, TARO, words=["たかはしはなえ"], note="高橋　花枝さんの隣で。山本さん笑顔"
    )
    correct_turn(db, turn_id(db, his, 1), "reading", reading="たかはしはなえ")
    for session in (solo, group):
        save_context(db, session, '{"name": "はなちゃん"}', version=0)
    save_alert(db, Alert(id="a", reason="pain", raised_at=NOW, resident_id=HANA.id))
    log_accesses(db, [Access(at=NOW, staff="", action="viewed", subject="", resident_id=HANA.id)])
    db.execute("insert into letters values (?, '2027-04', '元気です', '[]')", [HANA.id])
    db.execute("insert into letters values (?, '2027-04', '花枝さんと仲良し', '[]')", [TARO.id])
    db.execute("insert into themes values ('t', '髙橋さんの好物', 'たかはしさんのこうぶつ')")
    db.execute("insert into theme_judgements values ('髙橋さんの好物', 'すし', 1)")
    db.execute("pragma wal_checkpoint")
    save_resident(db, HANA.model_copy(update={"unit": "2F"}))  # leaves her in the journal too


def traces_in(folder):
    return {trace: found for trace in TRACES if (found := files_holding(folder, trace))}


def test_after_erasure_the_name_is_in_no_byte_of_the_home(settings, db, lived_in):
    for why in ("replaced", "upgrade", "damaged"):
        with closing(sqlite3.connect(copy_path(settings.database, why))) as copy:
            db.conn.backup(copy)
    unrelated = copy_path(settings.database, "damaged")
    unrelated.write_bytes(b"from before she came")
    (settings.home / ".scratch-left").mkdir()
    (settings.home / ".scratch-left" / "shiritori.db").write_text(HANA.name)
    assert len(traces_in(settings.home)) == len(TRACES)

    assert erase_resident(settings, db, HANA)

    assert traces_in(settings.home) == {}
    assert [line.split('"')[1] for line in db.iterdump() if HANA.id in line] == ["withdrawals"]
    copies = {copy.why: copy.path for copy in kept_copies(settings.database)}
    assert copies["damaged"] == unrelated
    with closing(open_database(copies["replaced"])) as replaced:
        assert column(replaced, "select name from residents") == [TARO.name]


def test_erasure_leaves_the_others_their_records(settings, db, lived_in):
    erase_resident(settings, db, HANA)
    assert column(db, "select note from sessions order by seq") == [
        "", "（削除）さんの隣で。山本さん笑顔",
    ]  # fmt: skip
    assert column(db, "select reading from turns order by rowid") == ["けむり", "りす", "（削除）"]
    assert column(db, "select line from letters") == ["（削除）さんと仲良し"]
    assert column(db, "select note from impressions") == ["（削除）さんに教わる"]
    assert db.table("alerts").count == 0
    assert not column(db, "pragma foreign_key_check")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        db.execute("update turns set heard = ''")


def test_a_reader_only_delays_the_clearing(settings, db, lived_in):
    db.execute("pragma busy_timeout = 20")
    with closing(sqlite3.connect(settings.database)) as export:
        export.execute("begin")
        export.execute("select count(*) from turns")
        assert not erase_resident(settings, db, HANA)
    assert upkeep(db).needs_scrub
    keep_house(settings, NOW)
    assert traces_in(settings.home) == {}
    assert not upkeep(db).needs_scrub


def test_a_new_text_column_must_be_considered_for_erasure(db):
    """Add it to PROSE or WORDS if it can hold what somebody typed or said, and otherwise here."""
    fixed = {
        "origin", "kind", "mode", "rules", "day", "ending", "mood", "speaker", "wanted", "verdict",
        "via", "reason", "month", "action", "subject", "staff", "answered_by", "at",
        "last_played", "flags", "checked", "times", "activity", "urgency", "review",
        "unit", "state", "stream", "key", "digest", "delivered_on", "source", "seal", "why",
        "consent", "consent_date", "consent_by", "first_holder", "first_reason",
        "exercises",  # deleted whenever a mention is struck
        "photo",  # deleted with its word
        "away_on",
    }  # fmt: skip
    about_others = {"residents", "staff", "preferences", "_sqlite_migrations"}
    unconsidered = [
        (table.name, each.name)
        for table in db.tables
        for each in table.columns
        if each.type.lower() == "text" and table.name not in about_others
        if each.name not in fixed and not each.name.endswith(("id", "_at", "_hash"))
        if (table.name, each.name) not in PROSE + WORDS + UNSEEN
    ]
    assert unconsidered == []


@pytest.mark.parametrize(
    ("name", "others", "written", "left"),
    [
        ("山田 花子", [], "山田花子様、山田　花子さん、花子ちゃん", "＊様、＊さん、＊ちゃん"),
        ("山田 花子", ["山田 一郎"], "山田 一郎さんと山田花子さん", "山田 一郎さんと＊さん"),
        ("山田 花子", ["山田 一郎"], "山田さんは笑顔", "山田さんは笑顔"),
        ("山田 花子", ["小山田 実"], "小山田さんと山田さん", "小山田さんと＊さん"),
        ("山田 花子", ["山田 花"], "山田 花子さんと山田 花さん", "＊さんと山田 花さん"),
        ("山田 花", ["山田 花子"], "山田 花子さんと山田 花さん", "山田 花子さんと＊さん"),
        ("林 キク", [], "林さんが林檎ときくらげ。きくさん", "＊さんが林檎ときくらげ。＊さん"),
        ("𠮷田 茂", [], "吉田さん", "＊さん"),
        ("山田花子", [], "山田 花子さん", "＊さん"),
        ("高橋トメ", [], "髙橋さんとトメさん、高橋 トメ", "＊さんと＊さん、＊"),
        ("山田花子", [], "山田さんと花子様、和子さん", "＊さんと＊様、和子さん"),
        ("高橋トメ", ["高橋ヨシ"], "高橋さんと高橋ヨシさん", "高橋さんと高橋ヨシさん"),
        ("秋田 ウメ", [], "秋田県の話を秋田さんと。ウメの花", "秋田県の話を＊さんと。ウメの花"),
        ("はな", [], "はなさんとはなび", "＊さんとはなび"),
        ("a.* (b", [], "a.* (b and abc", "＊ and abc"),
    ],
)
def test_what_is_struck_unless_the_administrator_says_otherwise(db, name, others, written, left):
    for other in others:
        save_resident(db, Resident(name=other))
    record_session(db, save_resident(db, TARO), words=[], note=written)
    with writing(db):
        strike_mentions(db, Resident(name=name), {})
    assert column(db, "select note from sessions") == [left.replace("＊", "（削除）")]


def test_each_mention_is_kept_or_struck_as_the_administrator_says(settings, db):
    ume = save_resident(db, Resident(name="秋田 ウメ"))
    record_session(db, ume, words=[], note="秋田さんの回は、まるごと消える")
    note = "秋田県の話。秋田と散歩。秋田さんの娘"
    record_session(db, save_resident(db, TARO), words=[], note=note)
    db.execute("insert into themes values ('t', '秋田の思い出', 'あきたのおもいで')")
    mentions = mentions_to_review(db, ume)
    assert [(each.text, each.likely) for each in mentions] == [
        (note, False), (note, False), (note, True), ("秋田の思い出", False),
    ]  # fmt: skip
    erase_resident(settings, db, ume, {mentions[1].key: True, mentions[2].key: False})
    assert column(db, "select note from sessions") == ["秋田県の話。（削除）と散歩。秋田さんの娘"]
    assert column(db, "select name from themes") == ["秋田の思い出"]


def test_an_export_holds_all_of_hers_and_nothing_of_his(db, lived_in):
    exported = export_resident(db, HANA)
    solo, group = exported["sessions"]
    assert solo["note"] == "髙橋さんは上機嫌"
    assert [turn["reading"] for turn in group["turns"]] == ["ぬかづけ", "すいか"]
    assert group["own"] == Impression("calm", "ぬかづけの話")._asdict()
    assert [len(exported[part]) for part in ("alerts", "letters", "access_log")] == [1, 1, 1]
    text = json.dumps(exported, ensure_ascii=False)
    assert not [trace for trace in ("山本", TARO.id, "けむり") if trace in text]


@pytest.fixture
def three_years(db):
    save_resident(db, TARO)
    for days, word in ((1000, "むかしばなし"), (366, "きょねん"), (365, "ことし"), (0, "きょう")):
        then = NOW - timedelta(days=days)
        record_session(db, TARO, words=[word], started=then)
        save_alert(db, Alert(id=word, reason="help", raised_at=then, answered_at=then))


def test_retention_deletes_nothing_until_it_is_set(settings, db, three_years):
    keep_house(settings, NOW)
    assert db.table("turns").count == 4
    update_upkeep(db, retention_months=12)
    keep_house(settings, NOW)
    for query in (
        "select reading from turns order by rowid",
        "select id from alerts order by rowid",
    ):
        assert column(db, query) == ["ことし", "きょう"]
    assert not files_holding(settings.home, "むかしばなし")
    assert db.table("residents").count == 1


def test_a_wrong_clock_deletes_nothing(settings, db, three_years):
    update_upkeep(db, retention_months=36)
    keep_house(settings, NOW)
    record_session(db, started=NOW.replace(year=1970))
    keep_house(settings, NOW)
    keep_house(settings, NOW.replace(year=2090))
    assert db.table("sessions").count == 5


def test_the_first_day_kept_exists():
    assert months_before(date(2028, 2, 29), 12) == date(2027, 2, 28)
