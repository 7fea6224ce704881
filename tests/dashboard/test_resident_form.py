from shiritori_core.records.residents import get_resident
from support.open_page import OpenPage
from support.played import add_resident


def test_a_switch_that_is_off_stays_off_and_one_turned_off_elsewhere_is_not_undone(client, db):
    hana = add_resident(db, told_date=False)
    first, second = (OpenPage(client, f"/residents/{hana.id}/edit") for _ in range(2))
    first.send(hears_remarks="off")
    second.send(unit="竹")
    now = get_resident(db, hana.id)
    assert (now.told_date, now.hears_remarks, now.asked_about_past) == (False, False, True)
    assert now.unit == "竹"
