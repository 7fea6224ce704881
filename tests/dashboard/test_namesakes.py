"""A note must not end up in the chart of someone with the same name."""

import pytest

from shiritori_core.records.residents import Resident, namesake_marks, save_resident
from support.played import add_resident, add_session, device


@pytest.mark.parametrize("path", ["/", "/start", "/letters"])
def test_namesakes_are_told_apart(client, db, path):
    for given in ("よしこ", "りょうこ"):
        save_resident(db, Resident(name="佐藤 良子", kana=f"さとう {given}"))
    page = client.get(path, follow_redirects=True).text
    assert "（さとう よしこ）" in page and "（さとう りょうこ）" in page


def test_the_first_detail_that_differs_is_used(db):
    for name, roster_id in (("佐藤 良子", "1"), ("佐藤良子", "2"), ("髙橋 ハナ", "3")):
        save_resident(db, Resident(name=name, unit="さくら", roster_id=roster_id))
    assert sorted(namesake_marks(db).values()) == ["（1）", "（2）"]


def test_namesakes_whom_no_one_detail_tells_apart(db):
    for unit, born in (("松", "1930-01-01"), ("松", "1935-01-01"), ("竹", "1930-01-01")):
        add_resident(db, "佐藤 良子", unit=unit, born=born)
    assert len(set(namesake_marks(db).values())) == 3


def test_a_row_of_all_sessions_names_whoever_was_asked_for(client, db):
    one, other = (add_resident(db, "佐藤 良子", unit=unit) for unit in "松竹")
    add_session(db, [None, one, other], [device()], kind="together")
    for asked, named in (
        ("", "佐藤 良子（松）"),
        (other.id, "佐藤 良子（竹）"),
        ("guest", "ゲスト"),
    ):
        assert f'"whom">{named} ほか2名' in client.get(f"/sessions?resident={asked}").text
