from datetime import date
from itertools import product

import pytest

from shiritori_core.errors import Refusal
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.contexts import save_context
from shiritori_core.records.database import writing
from shiritori_core.records.residents import get_resident, list_residents
from shiritori_dashboard.residents.letters.edits import LetterEdits, letter_edits, save_letter_edits
from shiritori_dashboard.residents.merging import merge_residents
from support.played import A_MORNING, add_resident, add_session, said

MAY = date(2025, 5, 1)


@pytest.mark.parametrize("answers", list(product(("unknown", "given", "refused"), repeat=2)))
def test_a_refusal_wins_with_its_date_and_an_answer_beats_none(db, answers):
    days = {"unknown": None, "given": date(2025, 6, 1), "refused": MAY}
    kept, duplicate = (add_resident(db, consent=each, consent_date=days[each]) for each in answers)
    merge_residents(db, kept.id, duplicate.id)
    [resident] = list_residents(db)
    expected = next(each for each in ("refused", "given", "unknown") if each in answers)
    assert (resident.consent, resident.consent_date) == (expected, days[expected])


def test_what_the_kept_resident_lacks_comes_from_the_duplicate(db):
    kept = add_resident(db, unit="竹", avoid=("猫",), volume=1, archived=True)
    duplicate = add_resident(
        db, "高橋 ハナ", roster_id="3", unit="梅", avoid=("蛇", "猫"), volume=0.2, wait_seconds=60
    )
    merge_residents(db, kept.id, duplicate.id)
    taken = {"roster_id": "3", "avoid": ("猫", "蛇"), "wait_seconds": 60, "archived": False}
    assert get_resident(db, kept.id) == kept.model_copy(update=taken)


def test_everything_that_named_the_duplicate_follows_even_in_a_later_table(client, db):
    kept, duplicate = add_resident(db), add_resident(db, "高橋 ハナ")
    sessions = [add_session(db, [each], [said()]) for each in (kept, duplicate)]
    save_context(db, sessions[1], f'{{"players": ["{duplicate.id}"]}}', version=0)
    save_letter_edits(db, kept.id, MAY, LetterEdits("お元気です。", ("ごま",)))
    save_letter_edits(db, duplicate.id, MAY, LetterEdits("よく笑われます。", ("いす",)))
    with writing(db):
        db.execute("create table visits (host references residents on delete cascade, guest text)")
        db.execute("insert into visits values (?, '長男')", [duplicate.id])
    for path in ("/residents", f"/residents/{duplicate.id}"):
        client.get(path)
    client.post(f"/residents/{kept.id}/merge", data={"duplicate": duplicate.id})
    naming_her = [line for line in db.conn.iterdump() if duplicate.id in line]
    assert naming_her == [f"INSERT INTO \"former_ids\" VALUES('{duplicate.id}','{kept.id}');"]
    assert db.execute("select * from visits").fetchall() == [(kept.id, "長男")]
    assert letter_edits(db, kept.id, MAY) == ("お元気です。 よく笑われます。", ("ごま", "いす"))
    page = client.get(f"/residents/{kept.id}").text
    assert all(session in page for session in sessions)


def test_two_who_sat_at_one_table_or_are_not_two_are_refused_and_nothing_changes(db):
    one, other, invented = add_resident(db), add_resident(db), add_resident(db, demo=True)
    add_session(db, [one, other], [said()], kind="turns")
    before = list(db.conn.iterdump())
    causes = {other.id: "2025-05-14", one.id: "gone", "nobody": "gone", invented.id: "invented"}
    for duplicate_id, cause in causes.items():
        with pytest.raises(Refusal, match=cause):
            merge_residents(db, one.id, duplicate_id)
    assert list(db.conn.iterdump()) == before


def test_the_page_shows_the_result_first_and_a_stale_copy_merges_nothing(carer_client, db):
    kept, duplicate = add_resident(db), add_resident(db, "高橋 ハナ", consent="refused")
    path = f"/residents/{kept.id}/merge?duplicate={duplicate.id}"
    assert "同意なし" in carer_client.get(path).text.split("まとめたあと")[1].split("</dl>")[0]
    assert len(list_residents(db)) == 2
    assert carer_client.post(path).status_code == 302
    assert "すでにまとめられた" in carer_client.post(path).text
    assert [resident.id for resident in list_residents(db)] == [kept.id]


def test_lines_too_long_together_are_refused_and_neither_is_lost(db):
    kept, duplicate = add_resident(db), add_resident(db, "高橋 ハナ")
    for resident, line in ((kept, "あ" * 100), (duplicate, "い" * 100)):
        save_letter_edits(db, resident.id, MAY, LetterEdits(line))
    with pytest.raises(Refusal, match="2025-05"):
        merge_residents(db, kept.id, duplicate.id)
    assert letter_edits(db, duplicate.id, MAY).line == "い" * 100


def test_her_stored_words_follow_her_consent_to_the_kept_entry(db):
    kept, duplicate = add_resident(db), add_resident(db, "高橋 ハナ", consent="given")
    heard = {"resident_id": duplicate.id, "said": "腰が痛い"}
    save_alert(db, Alert(id="a", reason="pain", raised_at=A_MORNING, **heard))
    merge_residents(db, kept.id, duplicate.id)
    assert db["alerts"].get("a")["said"] == "腰が痛い"
