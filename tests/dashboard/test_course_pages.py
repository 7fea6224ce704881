"""A saved group from the dashboard, and what its lesson leaves in each member's record."""

import csv
import html
import io
import re
from datetime import datetime

import pytest

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.records.groups import get_group, list_groups, save_group
from shiritori_core.records.residents import save_resident
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.residents.privacy.export import export_resident
from shiritori_dashboard.sessions.history import Impression
from shiritori_dashboard.sessions.measures.visits import session_visits
from support.appliance import column
from support.dashboard import eventually
from support.groups import act, add_group, go_on, start_lesson, table_of
from support.open_page import OpenPage
from support.played import add_resident


@pytest.fixture
async def lesson(settings, db):
    """青木 replies and leaves early, 井上 passes, and 上田 comes late and replies."""
    group, members = add_group(db)
    async with table_of(settings) as table:
        await start_lesson(table, group, away=[2])
        await go_on(table, "first_talk")
        await act(table, "arrive", position=2)
        for _ in members:
            passes = table.status().session.whose_turn == 1
            await table.type_line("パス" if passes else "おかゆ")
        await act(table, "leave", position=0)
        await go_on(table)
    return column(db, "select id from sessions")[0], group, members


def paragraphs(page):
    return [html.unescape(each) for each in re.findall('"care-note".*?>(.*?)<', page.text, re.S)]


def test_a_group_has_a_name_of_its_own_and_two_to_eight_members(client, db):
    ids = [add_resident(db, f"山田 {name}郎").id for name in "一二三四五六七八九"]
    page = OpenPage(client, "/groups/new")
    for members in (ids[:1], ids, [ids[0], "nobody"]):
        assert "2人から8人まで" in page.send(name="さくら会", members=members).text
    for _double_tap in range(2):
        page.send(name=" さくら会 ", members=ids[:8])
    assert [(each.name, set(each.members)) for each in list_groups(db)] == [
        ("さくら会", {*ids[:8]})
    ]
    assert "同じ名前" in OpenPage(client, "/groups/new").send(name="さくら会", members=ids[:2]).text
    assert 'value="course"' not in client.get("/start").text + client.get("/settings/play").text


def test_a_phone_starts_the_lesson_and_sets_its_pace(client, db, device):
    group, members = add_group(db)
    stale = OpenPage(client, f"/groups/{group.id}")
    assert "参加する方がいません" in stale.send(away=[*group.members]).text
    save_group(db, group.model_copy(update={"lesson": 5}))
    today = stale.send(away=[members[1].id])
    session = device.status().session
    assert (session.lesson.number, session.away) == (5, [1])

    def press(page, kind):
        client.post(next(action for action, _, _ in page.forms if f"/table/{kind}" in action))

    for _double_tap in range(2):
        press(today, "next")
    press(today, "arrive")
    eventually(lambda: not device.status().session.away)
    assert device.status().session.lesson.part == "warm_up"


async def test_a_group_moves_on_only_when_its_lesson_runs_to_the_end(settings, db):
    group, _ = add_group(db, lesson=14)
    async with table_of(settings) as table:
        await start_lesson(table, group)
        await act(table, "stop")
        assert get_group(db, group.id).lesson == 14
        await start_lesson(table, group)
        await go_on(table)
    db.execute("delete from sessions")
    assert get_group(db, group.id).lesson == 1


def test_each_member_gets_their_own_part_and_ratings(client, db, lesson):
    session_id, _, members = lesson
    assert f"/sessions/{session_id}/ratings" in client.get("/live?told").json["parts"]["unrated"]
    rated = {"interest-0": 3, "enjoyment-0": 3, "communication-0": 1, "interest-1": 2}
    page = OpenPage(client, f"/sessions/{session_id}/ratings").send(**rated, **{"mood-1": "calm"})
    assert not client.get("/live?told").json["parts"]["unrated"].strip()
    assert [text.partition("」（第1回「好きな食べ物」）に、")[2] for text in paragraphs(page)] == [
        "途中まで1分弱参加された。好みや思い出の問いかけには、1回のうち1回お返事があった。"
        "職員から見て、活動への関心、楽しむ様子がよく見られた。"
        "周りの方とのやりとりはあまり見られなかった。",
        "1分弱参加された。好みや思い出の問いかけには、1回のうち、お返事は記録されなかった。"
        "職員から見て、活動への関心はときどき見られた。穏やかな様子であった。",
        "途中から1分弱参加された。好みや思い出の問いかけには、1回のうち1回お返事があった。",
    ]
    assert "おかゆ" not in "".join(db.conn.iterdump())

    with client.get("/sessions/export.csv") as got:
        _, *rows = csv.reader(io.StringIO(got.data.decode("utf-8-sig"), newline=""))
    assert [",".join(row[-6:]) for row in rows] == ["1,1,1,3,1,3", "1,1,0,2,,", "1,1,1,,,"]
    own_page = client.get(f"/residents/{members[1].id}").text
    assert "関心：ときどき1回" in own_page and "楽しむ様子" not in own_page
    assert "パス" not in own_page
    report = client.get(f"/reports/{members[0].id}").text
    assert "活動への関心が1回のうち1回、周りの方とのやりとりが1回のうち0回" in report
    assert export_resident(db, members[1])["sessions"][0]["own"]["interest"] == 2


def test_time_away_is_not_time_taken_part(db, lesson):
    visit = session_visits(db, lesson[0])[0]
    visit = visit._replace(session=visit.session._replace(seconds=1800))
    assert visit._replace(comings=(("arrive", 600),)).seconds == 1200
    assert visit._replace(comings=(("leave", 300), ("arrive", 900), ("leave", 1000))).seconds == 400


def test_two_staff_rate_at_once_and_a_letters_line_needs_consent(client, db, settings, lesson):
    session_id, _, (hana, shigeru, _) = lesson
    save_resident(db, shigeru.model_copy(update={"consent": "unknown"}))
    one, other = (OpenPage(client, f"/sessions/{session_id}/ratings") for _ in range(2))
    assert f"line-{shigeru.id}" not in one.text
    one.send(**{"interest-0": 3, f"line-{hana.id}": "おかゆがお好きだそうです。"})
    other.send(**{"enjoyment-0": 2})
    client.post(f"/sessions/{session_id}/ratings", data={f"line-{shigeru.id}": "内緒の話"})
    assert session_visits(db, session_id)[0].in_group == Impression(interest=3, enjoyment=2)
    assert column(db, "select resident_id from letters") == [hana.id]
    letter = client.get(f"/letters/{hana.id}?month={datetime.now(settings.time_zone):%Y-%m}").text
    assert "<p>おかゆがお好きだそうです。</p>" in letter and "つどいに、" in letter


def test_members_follow_a_merge_a_refusal_a_departure_and_a_deletion(client, settings, db):
    group, (hana, shigeru, tomi) = add_group(db, "青木ハナさんを囲む会")
    kept = merge_residents(db, add_resident(db, "井上 しげる").id, shigeru.id)
    save_resident(db, tomi.model_copy(update={"consent": "refused"}))
    assert set(get_group(db, group.id).members) == {hana.id, kept.id, tomi.id}
    assert [each["name"] for each in export_resident(db, kept)["groups"]] == [group.name]
    erase_resident(settings, db, hana)
    save_resident(db, kept.model_copy(update={"archived": True}))
    left = get_group(db, group.id)
    assert (left.name, [*left.members]) == ("（削除）さんを囲む会", [tomi.id])
    assert "メンバーが足りません" in client.get(f"/groups/{group.id}", follow_redirects=True).text
