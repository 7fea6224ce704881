import re
from datetime import date, timedelta

import pytest

from shiritori_core.records.sessions import correct_turn, turn_id
from shiritori_dashboard.residents.letters.edits import MOST_LINE_ROWS, letter_edits
from shiritori_dashboard.residents.letters.letter import write_letters
from shiritori_dashboard.sessions.history import amend_session
from support.played import A_MORNING, add_resident, add_session, device, said

MAY = date(2025, 5, 1)


def words(db, resident):
    return [word.reading for word in write_letters(db, [resident], MAY)[0].words]


@pytest.mark.parametrize(
    "turn",
    [
        said("すいか", hint_level=1),
        said("すいか", confidence=0.79),
        said("すいか", via="touch"),
        said("すいか", accepted=False, verdict="wrong_start"),
        said("すいか", position=None),
        device("すいか"),
        said("そうしき"),
        said("うんこ"),
        said("せんそう"),
        said("ぬぺぽ"),
    ],
)
def test_only_harmless_words_said_unaided_and_heard_surely(db, turn):
    hana = add_resident(db)
    sure = [said("りんご", confidence=0.8), said("たまご", via="typed", confidence=None)]
    add_session(db, [hana], [turn, *sure])
    assert words(db, hana) == ["りんご", "たまご"]


@pytest.mark.parametrize("avoided", ["林檎", "リンゴ", "りんご", "ﾘﾝｺﾞ"])
def test_a_word_to_avoid_in_any_script(db, avoided):
    hana = add_resident(db, avoid=(avoided,))
    add_session(db, [hana], [said("りんご"), said("たまご")])
    assert words(db, hana) == ["たまご"]


def test_corrections_and_exclusions_are_followed(db):
    hana = add_resident(db)
    session = add_session(db, [hana], [said("りんご"), said("たまご")])
    correct_turn(db, turn_id(db, session, 1), "retracted")
    correct_turn(db, turn_id(db, session, 2), "reading", reading="だんご")
    amend_session(db, add_session(db, [hana], [said("すいか")]), excluded=True)
    assert words(db, hana) == ["だんご"]


def test_days_and_themes_are_those_of_the_month(db):
    hana = add_resident(db)
    add_session(db, [hana], [device()])
    add_session(db, [hana], [device()], theme_id="none", theme_name="ふつう")
    add_session(
        db, [hana, None], [device()], A_MORNING + timedelta(17), "together", theme_name="春"
    )
    add_session(db, [hana], [], A_MORNING + timedelta(1), ending="declined")
    add_session(db, [hana], [device()], A_MORNING + timedelta(18), theme_name="夏")
    [letter] = write_letters(db, [hana], MAY)
    assert (letter.days, sorted(letter.themes), letter.in_company) == (
        {14, 31},
        ["春", "食べ物"],
        True,
    )
    assert not write_letters(db, [hana], date(2025, 4, 1))
    assert not write_letters(db, [hana.model_copy(update={"consent": "refused"})], MAY)


def test_someone_who_left_opens_at_their_last_month_and_offers_the_others(client, db):
    hana = add_resident(db, archived=True)
    for year in (2021, 2022):
        add_session(db, [hana], [device()], A_MORNING.replace(year=year))
    page = client.get(f"/letters/{hana.id}").text
    assert '<p class="issue">2022年5月' in page
    assert re.findall(r'<option value="([\d-]+)"', page) == ["2022-05", "2021-05"]


def test_line_breaks_are_kept_while_the_letter_fits_its_page(client, db):
    hana = add_resident(db)
    add_session(db, [hana], [device()])
    path = f"/letters/{hana.id}?month=2025-05"
    client.post(path, data={"line": "お元気です。 \r\n\r\n\r\nまたどうぞ。\r\n"})
    too_many = client.post(path, data={"line": "あ\n" * (MOST_LINE_ROWS + 1)})
    assert 'id="line-error"' in too_many.text
    assert letter_edits(db, hana.id, MAY).line == "お元気です。\n\nまたどうぞ。"
