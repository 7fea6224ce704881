import re
from datetime import date

import pytest

from shiritori_dashboard.residents.unit_month.views import unit_months
from support.played import A_MORNING, add_resident, add_session, device

MAY = date(2025, 5, 1)  # Its Mondays are the 5th, 12th, 19th and 26th.


def play(db, residents, days, **details):
    kind = "together" if residents[1:] else "solo"
    turns = [] if details else [device()]
    for day in days:
        add_session(db, residents, turns, A_MORNING.replace(day=day), kind, **details)


@pytest.fixture
def pine(db):
    def member(name, **details):
        return add_resident(db, name, unit="松", **details)

    often, also, mondays = member("1 多い"), member("2 多い"), member("3 月曜", days=["mon"])
    seldom, declines = member("4 少ない"), member("5 <b>辞退")
    play(db, [often, also], range(1, 17))
    play(db, [often], [1, 31])
    play(db, [mondays, None], [5, 12, 13])
    play(db, [seldom], [2, 3, 4])
    play(db, [declines, seldom], [4, 6], ending="declined")
    play(db, [member("6 同意なし", consent="refused")], [1])
    play(db, [member("7 退所", archived=True)], [1])
    member("8 以前に退所", archived=True)
    play(db, [add_resident(db, "竹の方", unit="竹")], [1])
    add_session(db, [declines], [device()], A_MORNING.replace(month=6, day=1))


def test_days_are_counted_against_those_on_which_each_was_there(db, pine):
    [month] = unit_months(db, MAY, date(2025, 7, 1), "松")
    assert [[one.resident.name[0], *map(len, one[1:])] for one in month.members] == [
        ["1", 17, 16, 0, 31],
        ["2", 16, 16, 0, 31],
        ["3", 3, 3, 0, 5],
        ["4", 3, 0, 1, 31],
        ["5", 0, 0, 2, 31],
        ["6", 0, 0, 0, 31],
        ["7", 1, 0, 0, 31],
    ]
    assert [one.resident.name[0] for one in month.left_out] == ["4", "5"]


def test_nobody_is_left_out_before_their_first_day(db):
    add_resident(db, days=["mon"])
    play(db, [add_resident(db, "森 一")], [1])
    assert [len(unit_months(db, MAY, MAY.replace(day=day))[0].left_out) for day in (4, 5)] == [0, 1]


def test_the_page_opens_at_todays_unit_and_leaves_today_as_it_was(client, pine):
    client.get("/?unit=松")
    page = client.get("/month?month=2025-05").text
    assert re.findall("<span>(.*?)</span>", page.split("left-out")[1].split("</p>")[0]) == [
        "4 少ない、",
        "5 &lt;b&gt;辞退",
    ]
    assert "5日のうち3日" in page and "参加した日：5, 12, 13" in page
    assert "竹の方" not in page and "<b>" not in page
    assert "竹の方" in client.get("/month?month=2025-05&unit=").text
    assert "竹の方" not in client.get("/").text
    assert "どなたも参加していません" in client.get("/month?month=2025-04").text
