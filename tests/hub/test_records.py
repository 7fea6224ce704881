"""Records going up and state coming down."""

import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from shiritori_core.protocol import messages
from shiritori_core.records import sessions, themes
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.preferences import PlayDefaults, play_defaults, set_play_defaults
from shiritori_core.records.residents import get_resident, list_residents, remember_level
from shiritori_core.records.tables import get_table, remove_table
from shiritori_core.settings import Settings
from shiritori_core.words.themes import Word
from shiritori_dashboard.demo.home import fill_home
from shiritori_dashboard.hub import arrivals
from shiritori_dashboard.residents.letters.edits import LetterEdits, letter_edits, save_letter_edits
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.sessions.measures import answers
from shiritori_dashboard.sessions.measures.trends import Flag
from shiritori_device.sync import client, outbox
from shiritori_device.table import recall
from support.appliance import column
from support.backups import backed_up, restore
from support.hub import Site, until
from support.played import JAPAN, add_resident, add_session, annotate_session, device, said

DAY = timedelta(days=1)


def now():
    return datetime.now(JAPAN)


def turns(db):
    return db.execute("select * from turns order by id").fetchall()


def own_themes(db):
    return {key: (theme.name, theme.words) for key, theme in themes.own_themes(db).items()}


def test_a_resident_s_level_and_history_follow_them(site):
    hana = add_resident(site.db, roster_id="7", born=date(1936, 3, 4), consent_by="family")
    first, second = site.table(), site.table("もみじ")
    held = get_resident(first.db, hana.id)
    assert (held.name, held.roster_id, held.born, held.consent_by) == (hana.name, "7", None, None)
    add_session(first.db, [hana], [device("りんご"), said("ごま"), said("まり")], now())
    remember_level(first.db, hana.id, 2.5)
    remembered = recall.history(first.db, [hana.id])
    first.sync(), second.sync()
    assert get_resident(second.db, hana.id).level == 2.5
    for db in (first.db, second.db, site.db):
        assert recall.history(db, [hana.id]) == remembered
        assert recall.vocabulary(db, hana.id) == {"ごま", "まり"}
    assert turns(second.db) == []
    # With the hub away, what it plays itself counts too.
    add_session(second.db, [hana], [device("すいか"), said("かめ")], now())
    history = recall.history(second.db, [hana.id])
    assert history.openers == ("りんご", "すいか") and history.longest_chain == 3
    assert [word.reading for word in history.last_words] == ["かめ"]


def test_themes_home_words_defaults_and_changes_come_down(site):
    hana, gone = add_resident(site.db, roster_id="1"), add_resident(site.db, "森 茂", roster_id="2")
    theme = themes.create_theme(site.db, "祭り", [Word("みこし", "みこし", 4, "かつぐもの")])
    table = site.table()
    assert own_themes(table.db) == own_themes(site.db)
    themes.delete_theme(site.db, theme)
    themes.create_theme(site.db, "祭り", [Word("たいこ", "たいこ", 3)])
    themes.add_home_word(site.db, "ずんだ", "ずんだ")
    set_play_defaults(site.db, PlayDefaults(minutes=25))
    site.db.table("residents").update(gone.id, {"archived": True, "roster_id": None})
    site.db.table("residents").update(hana.id, {"roster_id": "2", "wait_seconds": 45})
    table.sync()
    assert own_themes(table.db) == own_themes(site.db)
    assert play_defaults(table.db).minutes == 25
    assert list_residents(table.db) == list_residents(site.db)
    assert outbox.count_waiting(table.db) == 0


def test_corrections_at_the_table_arrive_and_staff_s_own_additions_stay(site):
    hana = add_resident(site.db)
    table = site.table()
    session = add_session(table.db, [hana], [said("ごま"), said("まり")], now(), ending=None)
    table.sync()
    first = sessions.turn_id(site.db, session, 1)
    annotate_session(site.db, session, "calm", "よく笑った")
    sessions.correct_turn(site.db, first, "reading", reading="こま", staff="森")
    sessions.correct_turn(table.db, first, "retracted")
    sessions.delete_turn(table.db, session, 2)
    sessions.update_session(
        table.db, session, theme_id="food", theme_name="食べ物", seconds=700, ending="time"
    )
    table.sync()
    assert column(site.db, "select kind from corrections order by seq") == ["reading", "retracted"]
    assert turns(site.db) == turns(table.db) and len(turns(site.db)) == 1
    stored = site.db.table("sessions").get(session)
    assert (stored["note"], stored["ending"], stored["seconds"]) == ("よく笑った", "time", 700)
    assert column(table.db, "select note from sessions") == [""]


def test_a_lost_receipt_doubles_nothing(site, monkeypatch):
    table = site.table()
    add_session(table.db, [None], [said()] * 250, now())
    save_alert(table.db, Alert(id="call", reason="pain", raised_at=now()))
    send, lost = site.hub._send, set()

    def lossy(topic, message):
        if getattr(message, "accepted", False) and message.received not in lost:
            lost.add(message.received)
        else:
            send(topic, message)

    monkeypatch.setattr(site.hub, "_send", lossy)
    monkeypatch.setattr(client, "ASK_AGAIN_SECONDS", 0.2)
    table.sync()
    assert len(lost) == 2 and turns(site.db) == turns(table.db)
    assert column(site.db, "select id from alerts") == ["call"]
    assert get_table(site.db, table.id).dropped == 0


def test_order_comes_from_each_table_s_sequence_and_a_wrong_clock_is_mended(site, monkeypatch):
    right, wrong, away = site.table(), site.table("もみじ"), site.table("すみれ")
    early = add_session(away.db, [None], [said()], now() - timedelta(seconds=90))
    first = add_session(right.db, [None], [said()], now())
    right.sync(), wrong.sync()
    second = add_session(wrong.db, [None], [said()], now() - 400 * DAY)
    third = add_session(wrong.db, [None], [said()], now() - 900 * DAY)  # wrong by another amount
    send = client.HubClient.send

    def slow(self, kind, message):
        send(self, kind, message.model_copy(update={"sent_at": now() - 400 * DAY}))

    with monkeypatch.context() as patch:
        patch.setattr(client.HubClient, "send", slow)
        wrong.sync()
    away.sync()
    assert column(site.db, "select id from sessions order by seq") == [early, first, second, third]
    mended = datetime.fromisoformat(site.db.table("sessions").get(second)["started_at"])
    assert abs(mended - now()) < messages.CLOCK_TOLERANCE


def test_a_restored_hub_is_sent_what_it_lacks(site):
    table = site.table()
    add_session(table.db, [None], [said()], now())
    table.sync()
    backup = backed_up(site.settings, site.db)
    later, gone = site.table("もみじ"), site.table("すみれ")
    remove_table(site.db, gone.id)
    hana = add_resident(site.db, roster_id="1")
    for each in (table, later):
        each.sync()
        add_session(each.db, [hana], [said("いす")], now())
        each.sync()
    everything = turns(site.db)
    restore(site.settings, backup)
    assert len(turns(site.db)) == 1
    table.sync(), later.sync()
    assert turns(site.db) == everything
    assert column(site.db, "select name from residents") == [hana.name]
    assert site.db.table("participants").count_where("resident_id = ?", [hana.id]) == 2
    assert get_table(site.db, gone.id).state == "removed"


def test_a_new_machine_takes_the_hub_s_place_from_a_backup(site, tmp_path):
    table = site.table()
    backup = backed_up(site.settings, site.db)
    add_session(table.db, [None], [said()], now())
    table.sync()
    site.stop()
    (tmp_path / "new").mkdir()
    new = Site(Settings(home=tmp_path / "new"))
    new.port = site.port
    with new:
        restore(new.settings, backup)
        certificate = new.settings.home / "broker/certificate.pem"
        until(lambda: certificate.read_text() == table.member.certificate)
        table.sync()
        assert turns(new.db) == turns(table.db) != []


def test_a_table_that_lost_its_records_goes_on(site):
    hana = add_resident(site.db)
    table = site.table()
    add_session(table.db, [hana], [said()] * 5, now())
    table.sync()
    table.db.close()
    table.settings.database.write_bytes(b"rubbish" * 999)
    table.open()
    add_session(table.db, [None], [said()], now())
    table.sync()
    assert len(turns(site.db)) == 6 and recall.vocabulary(table.db, hana.id) == {"ごま"}


def test_a_table_lets_go_only_of_what_the_hub_has_long_had(site):
    hana = add_resident(site.db)
    table = site.table()
    add_session(table.db, [hana], [said("ごま")], now())
    table.sync()
    waiting = add_session(table.db, [hana], [said("いす")], now())
    outbox.let_go(table.db, datetime.now(UTC).date() + 80 * DAY)
    assert len(turns(table.db)) == 2
    outbox.let_go(table.db, datetime.now(UTC).date() + 91 * DAY)
    assert column(table.db, "select id from sessions") == [waiting]
    table.sync()
    assert len(turns(site.db)) == 2 and recall.vocabulary(table.db, hana.id) == {"ごま", "いす"}


def test_a_merge_reaches_what_a_table_recorded_meanwhile(site):
    kept, duplicate = add_resident(site.db), add_resident(site.db, "高橋 はな", roster_id="9")
    table = site.table()
    add_session(table.db, [duplicate], [said()], now())
    merge_residents(site.db, kept.id, duplicate.id)
    table.sync()
    for db in (site.db, table.db):
        assert column(db, "select resident_id from participants") == [kept.id]
        assert [(each.id, each.roster_id) for each in list_residents(db)] == [(kept.id, "9")]


@pytest.mark.parametrize("previewed", [False, True])
def test_a_table_brings_its_residents_along(site, previewed):
    hana = add_resident(site.db, roster_id="001", consent="given")
    mori = add_resident(site.db, "森 茂", roster_id="002")
    themes.create_theme(site.db, "祭り", [Word("みこし", "みこし", 3)])
    table = site.lone_table()
    same = add_resident(table.db, "高橋　はな", roster_id="1", born=date(1936, 3, 4))
    clashing = add_resident(table.db, "林 トメ", roster_id="002")
    newcomer = add_resident(table.db, "谷 一郎", roster_id="003")
    played = {add_session(table.db, [each], [said()]): each for each in (same, clashing, newcomer)}
    save_letter_edits(table.db, same.id, date(2025, 5, 1), LetterEdits("お元気です"))
    themes.create_theme(table.db, "祭り", [Word("たいこ", "たいこ", 3)])
    themes.add_home_word(table.db, "ずんだ", "ずんだ")
    table.join(site.invite(previewed=previewed))
    assert turns(site.db) == turns(table.db) and len(turns(site.db)) == 3
    pending = {each.resident.id: each for each in arrivals.pending(site.db)}
    assert pending.keys() == ({clashing.id, same.id} if previewed else {clashing.id})
    assert (pending[clashing.id].match, pending[clashing.id].candidates) == (None, [mori])
    if previewed:
        assert pending[same.id].match == hana
    arrivals.settle(site.db, {same.id: hana.id, clashing.id: None})
    table.sync()
    assert arrivals.pending(site.db) == []
    for db in (site.db, table.db):
        seats = dict(db.execute("select session_id, resident_id from participants"))
        assert [seats[each] for each in played] == [hana.id, clashing.id, newcomer.id]
        assert dict(db.execute("select name, roster_id from residents")) == {
            "髙橋 ハナ": "001", "森 茂": "002", "林 トメ": None, "谷 一郎": "003",
        }  # fmt: skip
        words = [[word.reading for word in each.words] for each in themes.own_themes(db).values()]
        assert sorted(words) == [["ずんだ"], ["たいこ", "みこし"]]
    assert get_resident(site.db, hana.id).born == same.born
    assert letter_edits(site.db, hana.id, date(2025, 5, 1)).line == "お元気です"


def test_every_kind_of_earlier_record_comes_along_whole(site):
    table = site.lone_table()
    fill_home(table.db, 12, 10, now())
    flag = Flag("support", "solo", 20, {"a session": 60}, "2025-05-14")
    first = list_residents(table.db)[0].id
    answers.add_answer(table.db, first, [flag], day=now().date(), staff="森", checked=[])
    kept = (
        "id, kind, theme_id, theme_name, mode, started_at, day, seconds, ending, mood, note, demo"
    )
    queries = (
        f"select {kept}, excluded, activity, gathered, json(rules) from sessions order by seq",
        "select * from participants order by 1, 2",
        "select * from impressions order by 1, 2",
        "select * from turns order by id",
        "select * from corrections order by id",
        """select id, session_id, resident_id, reason, raised_at, answered_at, answered_by, urgency,
            said, review from alerts order by id""",
        "select * from residents order by id",
        *(f"select * from {name} order by 1, 2" for name in ("letters", "goals", "flag_answers")),
    )
    before = [table.db.execute(query).fetchall() for query in queries]
    table.join(site.invite())
    assert [site.db.execute(query).fetchall() for query in queries] == before
    assert get_table(site.db, table.id).dropped == 0


def test_the_first_release_s_records_come_along(site):
    table = site.lone_table()
    table.db.close()
    table.settings.database.unlink()
    with closing(sqlite3.connect(table.settings.database)) as released:
        released.executescript((Path(__file__).parents[1] / "fixtures/0.1.0.sql").read_text())
    table.open()
    names = ("residents", "sessions", "participants", "turns", "corrections", "alerts", "letters")
    before = [table.db.table(name).count for name in (*names, "theme_words")]
    table.join(site.invite())
    assert [site.db.table(name).count for name in (*names, "theme_words")] == before
    assert get_table(site.db, table.id).dropped == 0
