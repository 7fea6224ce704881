"""Where notices go, and how the last use of each way went, for every program on this machine."""

import json
from contextlib import suppress
from typing import Literal

from shiritori_core.errors import Refusal
from shiritori_core.protocol.membership import membership, write_whole
from shiritori_core.settings import Settings
from shiritori_core.settings_file import latest, save_settings

Way = Literal["contact", "notifier"]
# Its "service", and the fields that `channels/sender.py` takes. It is empty while there is none.
Destination = dict[str, str]

FILE = "notices.json"


def destination(settings: Settings) -> Destination:
    """A joined table has its hub's. It is no part of the records, which may be locked."""
    with suppress(OSError, ValueError, Refusal):
        if (member := membership(settings)) and member.destination:
            return member.destination
    if address := latest(settings).notify_url:
        return {"service": "apprise", "address": address.get_secret_value()}
    with suppress(OSError, ValueError):
        return dict(json.loads((settings.home / FILE).read_bytes()))
    return {}


def save_destination(settings: Settings, chosen: Destination) -> None:
    """Raises `OSError`."""
    write_whole(settings.home / FILE, json.dumps(chosen))
    save_settings(settings, ("notify_url", None))
    note_outcome(settings, "notifier", "")


def note_outcome(settings: Settings, way: Way, noted: str) -> None:
    """As the name of an empty file, which even a full disk has room for.

    It is one of the way's findings in `findings.py`, then any figures, as in `low_quota-12-200`.
    """
    with suppress(OSError):
        others = _noted(settings, way)
        if noted and noted not in others:  # A beacon repeats it each second, and a card wears.
            (settings.home / f"{way}-outcome.{noted}").touch()
        for other in others - {noted}:
            (settings.home / f"{way}-outcome.{other}").unlink(missing_ok=True)


def outcome(settings: Settings, way: Way) -> str:
    """Empty if the way isn't set up, unless that is news: "off"."""
    noted = min(_noted(settings, way), default="")
    if latest(settings).contact_pin if way == "contact" else destination(settings):
        return noted if noted not in ("", "off") else "untried"
    return noted if noted == "off" else ""


def _noted(settings: Settings, way: Way) -> set[str]:
    return {mark.suffix[1:] for mark in settings.home.glob(f"{way}-outcome.*")}
