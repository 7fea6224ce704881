"""A note must not end up in the chart of someone with the same name."""

import pytest

from shiritori_core.records.residents import Resident, namesake_marks, save_resident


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
