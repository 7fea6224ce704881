"""A saved group and its place in the course, at every table."""

from datetime import date

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.records.groups import delete_group, list_groups, save_group
from shiritori_core.records.sessions import seats
from shiritori_dashboard.sessions.history import Impression, annotate_player
from shiritori_dashboard.sessions.measures.visits import session_visits
from support.appliance import column, files_holding
from support.groups import act, add_group, go_on, start_lesson, table_of


async def test_a_lesson_at_one_table_moves_the_group_on_at_all(site):
    group, members = add_group(site.db, lesson=3)
    one, other = site.table(), site.table("もみじ")
    group = group.model_copy(update={"members": group.members | {members[2].id: date(2026, 5, 1)}})
    save_group(site.db, group)
    one.sync()
    assert list_groups(one.db) == [group]
    async with table_of(one.settings) as table:
        await start_lesson(table, group, away=[2])
        one.sync()
        (session,) = site.db["sessions"].rows
        assert (session["lesson"], session["group_id"]) == (3, group.id)
        assert len(seats(site.db, session["id"])) == 2
        await act(table, "arrive", position=2)
        await go_on(table)
    one.sync(), other.sync()
    assert seats(site.db, session["id"]) == list(enumerate(group.members))
    assert [list_groups(each.db)[0].lesson for each in (site, one, other)] == [4, 4, 4]

    erase_resident(site.settings, site.db, members[0])
    other.sync()
    assert [*list_groups(other.db)[0].members] == [each.id for each in members[1:]]
    assert files_holding(other.settings.home, members[0].name) == []
    delete_group(site.db, group.id)
    other.sync()
    assert list_groups(other.db) == []


async def test_a_table_that_joins_brings_its_group_and_its_ratings(site):
    lone = site.lone_table()
    group, _ = add_group(lone.db)
    async with table_of(lone.settings) as table:
        await start_lesson(table, group)
        await go_on(table)
    (session_id,) = column(lone.db, "select id from sessions")
    annotate_player(lone.db, session_id, 0, Impression(enjoyment=3))
    save_group(lone.db, group := group.model_copy(update={"lesson": 7}))
    lone.join(site.invite())
    assert list_groups(site.db) == list_groups(lone.db) == [group]
    assert session_visits(site.db, session_id)[0].in_group.enjoyment == 3
