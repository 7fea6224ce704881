"""How the last use of each way went, for every program on this machine to show.

It is the name of an empty file, which even a full disk has room for.
"""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from shiritori_core.protocol.membership import is_joined
from shiritori_core.settings import Settings
from shiritori_core.settings_file import latest

Way = Literal["contact", "notifier"]


def notify_address(settings: Settings) -> str | None:
    """A joined table has none, even if it had one before: its hub sends each notice."""
    secret = latest(settings).notify_url
    return secret.get_secret_value() if secret and not is_joined(settings) else None


def note_outcome(settings: Settings, way: Way, finding: str | None) -> None:
    """`finding` is one of the way's in `health_wording`. None forgets the last."""
    with suppress(OSError):
        for mark in _marks(settings, way):
            mark.unlink(missing_ok=True)
        if finding:
            (settings.home / f"{way}-outcome.{finding}").touch()


def outcome(settings: Settings, way: Way) -> str | None:
    """None if the way isn't set up."""
    if not (latest(settings).contact_pin if way == "contact" else notify_address(settings)):
        return None
    return next((mark.suffix[1:] for mark in _marks(settings, way)), "untried")


def _marks(settings: Settings, way: Way) -> list[Path]:
    return sorted(settings.home.glob(f"{way}-outcome.*"))
