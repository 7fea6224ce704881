"""Each person in a group has their own mood, note and paragraph."""

import csv
import html
import io
import re

import pytest

from shiritori_core.records.residents import save_resident
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.sessions.history import move_player
from shiritori_dashboard.sessions.measures.visits import session_visits
from support.open_page import OpenPage
from support.played import add_resident, add_session, annotate_session, device

OPENING = "5月14日（水）10:05から約10分間、グループでのしりとり（お題「食べ物」）に参加された。"
AWKWARD = '</textarea>"><script>%s'


@pytest.fixture
def people(db):
    return [add_resident(db, name) for name in ("髙橋 ハナ", "山﨑 茂")]


@pytest.fixture
def group(db, people):
    return add_session(db, [*people, None], [device()], kind="together")


@pytest.fixture
def opened(client, group):
    return lambda: OpenPage(client, f"/sessions/{group}")


def paragraphs(page):
    found = re.findall('class="care-note".*?>(.*?)</textarea>', page.text, re.S)
    return [html.unescape(each) for each in found]


def written(db, group):
    return [(visit.mood, visit.note) for visit in session_visits(db, group)[:2]]


def exported(client, query=""):
    with client.get(f"/sessions/export.csv{query}") as got:
        rows = csv.DictReader(io.StringIO(got.data.decode("utf-8-sig"), newline=""))
    return [(row["様子"], row["メモ"]) for row in rows]


def test_one_save_gives_each_their_own_paragraph_and_row(client, people, opened):
    typed = {"mood": "calm", "note": "全体に静か", "mood-1": "tired", "note-1": AWKWARD}
    page = opened().send(**typed)
    assert paragraphs(page) == [
        f"髙橋 ハナ様：{OPENING}穏やかな様子であった。",
        f"山﨑 茂様：{OPENING}疲れた様子が見られた。{AWKWARD}",
    ]
    assert "<script>" not in page.text
    on_all = ("穏やか", "全体に静か")
    assert exported(client) == [on_all, ("疲れた様子", f"{AWKWARD}\n全体に静か"), on_all]
    assert exported(client, f"?resident={people[0].id}") == [("穏やか", "")]
    assert exported(client, f"?resident={people[1].id}") == [("疲れた様子", AWKWARD)]


def test_what_was_written_of_a_whole_group_opens_and_outlives_a_save(db, group, opened):
    annotate_session(db, group, "cheerful", "一行目\n二行目")
    assert all(each.endswith("楽しそうな様子であった。") for each in paragraphs(opened()))
    assert "一行目\n二行目</textarea>" in opened().send(**{"note-0": "歌われた。"}).text
    assert written(db, group) == [("cheerful", "歌われた。"), ("cheerful", "")]


def test_two_carers_each_write_of_their_own_and_lose_nothing(db, group, opened):
    first, second, third = opened(), opened(), opened()
    first.send(**{"mood-0": "cheerful", "note-0": "笑顔"})
    second.send(**{"mood-1": "tired"})
    asked = third.send(**{"note-0": "咳"})
    assert written(db, group) == [("cheerful", "笑顔"), ("tired", "")]
    asked.send(note="")
    assert written(db, group) == [("cheerful", "笑顔\n咳"), ("tired", "")]


def test_a_note_does_not_go_unasked_to_whoever_has_been_given_the_seat(db, group, opened):
    old = opened()
    move_player(db, group, 0, add_resident(db, "森 一").id)
    asked = old.send(**{"note-0": "笑顔"})
    assert "参加者が変わりました" in asked.text and written(db, group)[0] == (None, "")
    assert paragraphs(asked.send(note=""))[0] == f"森 一様：{OPENING}笑顔"


@pytest.mark.parametrize("slip", [{"note-1": "あ" * 1001}, {"mood-1": "odd"}])
def test_a_slip_saves_nothing_and_keeps_what_was_typed(db, group, opened, slip):
    page = opened().send(**{"note-0": "笑顔"} | slip)
    assert f'id="{next(iter(slip))}-error"' in page.text and "笑顔</textarea>" in page.text
    assert written(db, group) == [(None, "")] * 2


def test_a_note_is_hidden_by_a_refusal_and_follows_a_merge(db, client, people, group, opened):
    opened().send(**{"note-0": "笑顔"})
    save_resident(db, people[0].model_copy(update={"consent": "refused"}))
    assert "笑顔" not in opened().send(**{"note-1": "静か"}).text + str(exported(client))
    save_resident(db, people[0])
    merge_residents(db, add_resident(db, "高橋 はな").id, people[0].id)
    assert paragraphs(opened())[0] == f"高橋 はな様：{OPENING}笑顔"


def test_the_groups_note_is_hidden_while_one_of_them_refuses_and_is_not_lost(
    db, client, people, opened
):
    before = opened().send(note="山﨑さんが司会")
    save_resident(db, people[1].model_copy(update={"consent": "refused"}))
    pages = [opened().send(mood="calm").text, before.send(mood="calm", note="別").text]
    assert "司会" not in "".join(pages) + str(exported(client))
    save_resident(db, people[1])
    assert "山﨑さんが司会</textarea>" in opened().text


def test_guests_alone_share_one_paragraph(client, db):
    session = add_session(db, [None] * 5, [device()], kind="together")
    assert paragraphs(client.get(f"/sessions/{session}")) == [OPENING]


def test_a_late_second_tap_does_not_undo_what_a_colleague_has_written_since(db, group, opened):
    page = opened()
    first = page.post(**{"note-0": "笑顔"})
    opened().send(**{"note-0": "咳"})
    assert page.post(**{"note-0": "笑顔"}).location == first.location
    assert written(db, group)[0] == (None, "咳")


def test_the_list_does_not_give_one_players_mood_to_the_whole_group(client, people, opened):
    opened().send(**{"mood": "calm", "mood-0": "tired"})
    everyones, hers = (client.get(f"/sessions?resident={who}").text for who in ("", people[0].id))
    assert "穏やか" in everyones and "疲れた様子" not in everyones
    assert "疲れた様子" in hers and "穏やか" not in hers
