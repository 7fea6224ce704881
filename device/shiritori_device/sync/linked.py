"""All that `sync/` knows of a running table."""

from typing import Protocol

from shiritori_core.protocol.live import HubStatus, TableStatus
from shiritori_core.protocol.messages import Beacon


class LinkedTable(Protocol):
    hub: HubStatus | None

    def status(self) -> TableStatus: ...
    async def changed(self) -> None: ...
    def hear_hub(self, beacon: Beacon) -> None: ...
    def left_hub(self) -> None: ...
