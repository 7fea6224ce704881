"""A saved group, and its lesson at a real table."""

import asyncio

from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records.groups import Group, save_group
from shiritori_device.table import Table
from shiritori_device.voice import SilentVoice
from support.played import add_resident

NAMES = ("青木 ハナ", "井上 茂", "上田 トミ")
KANA = ("あおき はな", "いのうえ しげる", "うえだ とみ")


def add_group(db, name="ひまわり会", **details):
    """The group and its three members, who have all consented."""
    members = [
        add_resident(db, name, kana=kana, consent="given")
        for name, kana in zip(NAMES, KANA, strict=True)
    ]
    group = Group(name=name, members={each.id: None for each in members}, **details)
    return save_group(db, group), members


def table_of(settings):
    return Table(settings, SilentVoice(), timed=False)


async def start_lesson(table, group, away=()):
    request = StartRequest(
        activity="course",
        kind="turns",
        lesson=group.lesson,
        group=group.id,
        players=[*group.members],
        away=away,
    )
    await table.start(request)
    await table.type_line("はい")


async def act(table, kind, **details):
    table.act(Action(kind=kind, **details))
    while table.is_busy():
        await asyncio.sleep(0.01)


async def go_on(table, to=None):
    """Presses 次へ until that part, or to the end."""
    while (session := table.status().session) and not session.is_over:
        if session.lesson.part == to:
            return
        await act(table, "next", text=session.lesson.step)
