"""A resident's list, photos and schedule, at every table."""

from datetime import date
from random import Random

from shiritori_core.protocol.live import StartRequest
from shiritori_core.records import practice
from shiritori_core.records.residents import save_resident
from shiritori_device.table import Table, recall
from shiritori_device.voice import SilentVoice
from support.appliance import column, files_holding
from support.played import add_resident
from support.practice import add_word


async def test_a_list_and_its_schedule_follow_her_and_leave_when_she_refuses(site):
    hana = add_resident(site.db, consent="given")
    one, other = site.table(), site.table("もみじ")
    daughter, dog = add_word(site.db, hana), add_word(site.db, hana, "ポロン", "ぽろん")
    practice.set_first_cue(site.db, hana.id, practice.Cue.MEANING)
    one.sync()
    async with Table(one.settings, SilentVoice(), "command", timed=False) as table:
        await table.start(StartRequest(players=[hana.id], activity="naming"))
        for line in ("はい", "みさお", "パス", "終わり"):
            await table.type_line(line)
    one.sync(), other.sync()
    today = date.fromisoformat(column(site.db, "select day from sessions")[0])
    planned = recall.practice(other.db, hana.id, today)
    assert (planned.words, planned.due, planned.first_cue) == ((daughter, dog), ("ぽろん",), 1)
    assert practice.photo_of(other.db, hana.id, dog.id) == b"her photo"

    save_resident(site.db, hana.model_copy(update={"consent": "refused"}))
    for table in (one, other):
        table.sync()
        assert files_holding(table.settings.home, "ぽろん") == []
    assert practice.practice_words(site.db, hana.id) == []


def test_a_table_that_joins_brings_the_fullest_lists(site):
    table, photo = site.lone_table(), Random(0).randbytes(practice.LARGEST_PHOTO)
    residents = [add_resident(table.db, name) for name in ("森 茂", "谷 一郎")]
    for resident in residents:
        for number in range(practice.MOST_WORDS):
            add_word(table.db, resident, reading=f"か{chr(ord('あ') + number)}", photo=photo)
    table.join(site.invite())
    for db in (site.db, table.db):
        assert db.table("practice_words").count == 2 * practice.MOST_WORDS
