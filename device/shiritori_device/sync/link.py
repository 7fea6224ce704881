"""Keeps a running table linked to whichever hub it has joined. A lone table loads none of it."""

import asyncio

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import HubStatus
from shiritori_core.protocol.membership import Membership, is_joined, membership
from shiritori_core.settings import Settings
from shiritori_device.sync.linked import LinkedTable
from shiritori_device.tasks import running

LOOK_EVERY = 0.5


async def follow_hub(table: LinkedTable, settings: Settings) -> None:
    """`shiritori join` may change the membership at any time."""

    def member() -> Membership | None:
        try:
            return membership(settings)
        except (Refusal, OSError):
            return None

    def table_id() -> str | None:
        return found.table_id if (found := member()) else None

    while True:
        table.hub = HubStatus() if is_joined(settings) else None
        if joined := member():
            from shiritori_device.sync.live_link import LiveLink

            async with running(LiveLink(table, settings, joined).run()):
                while table_id() == joined.table_id:
                    await asyncio.sleep(LOOK_EVERY)
            table.left_hub()
        else:
            await asyncio.sleep(LOOK_EVERY)
