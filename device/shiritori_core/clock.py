"""Sets the device's clock, for a Pi that woke with the wrong date and has no time server."""

import subprocess
from datetime import UTC, datetime

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.health import RELEASE_YEAR_BEGAN
from shiritori_core.records.upkeep import update_upkeep

LAST_YEAR = 2099
COMMAND_SECONDS = 20


class ImplausibleTime(Refusal):
    pass


def set_clock(db: Database, moment: datetime) -> None:
    """The installer lets the service's user ask systemd for just this."""
    _require_plausible(moment)
    # systemd refuses to set the time while it is trying to reach a time server.
    synchronising = _timedatectl("show", "--property=NTP", "--value") == "yes"
    if synchronising:
        _timedatectl("set-ntp", "false")
    try:
        _timedatectl("set-time", f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC")
    finally:
        if synchronising:
            _timedatectl("set-ntp", "true")
    confirm_clock(db, moment)


def confirm_clock(db: Database, now: datetime) -> None:
    """The administrator's word outweighs records that were dated by a wrong clock."""
    _require_plausible(now)
    (last_session,) = db.execute("select coalesce(max(seq), 0) from sessions").fetchone()
    update_upkeep(db, clock_seen_at=now, clock_set_after=last_session)


def _require_plausible(moment: datetime) -> None:
    if not RELEASE_YEAR_BEGAN.year <= moment.year <= LAST_YEAR:
        raise ImplausibleTime(f"The year cannot be {moment.year}.")


def _timedatectl(*arguments: str) -> str:
    command = ["timedatectl", "--no-ask-password", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=COMMAND_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(f"Cannot set the clock: {error}") from None
    if done.returncode:
        raise Refusal(f"Cannot set the clock: {' '.join(done.stderr.split())}")
    return done.stdout.strip()
