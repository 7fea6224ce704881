"""What a resident remembers of a lesson is saved with their later games."""

from shiritori_core.protocol.live import StartRequest
from support.groups import add_group, go_on, start_lesson, table_of


async def test_a_members_next_game_resumes_after_a_restart(settings, db):
    group, (member, *_) = add_group(db)
    async with table_of(settings) as table:
        await start_lesson(table, group)
        await go_on(table)
    assert db["turns"].count_where("kind = 'posed' and reading is null")
    async with table_of(settings) as table:
        await table.start(StartRequest(players=[member.id], theme="food"))
        wanted = (await table.type_line("はい")).next
    async with table_of(settings) as table:
        await table.resume_last(member.id)
        assert wanted and (await table.reply()).next == wanted
