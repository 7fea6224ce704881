"""For the pages that invite and remove tables, which only a hub has."""

from typing import TYPE_CHECKING, cast

from shiritori_dashboard.live.watch import watch

if TYPE_CHECKING:  # A lone table's dashboard never loads it.
    from shiritori_dashboard.hub.hub import Hub


def hub() -> "Hub | None":
    return cast("Hub", watch()) if watch().is_hub else None
