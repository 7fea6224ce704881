"""Sets the device's clock, for a Pi that woke with the wrong date and has no time server."""

import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.health import RELEASE_YEAR_BEGAN
from shiritori_core.records.upkeep import update_upkeep

LAST_YEAR = 2099
COMMAND_SECONDS = 20
SETTLING_SECONDS = 2.0  # for the time service to stop, or to start and have its say
STOPPING_TRIES = 5
CLOSE_ENOUGH_SECONDS = 120  # the form has no seconds


class ImplausibleTime(Refusal):
    pass


class Overruled(Refusal):
    pass


def set_clock(db: Database, moment: datetime) -> None:
    """The installer lets the service's user ask systemd for just this."""
    _require_plausible(moment)
    # systemd refuses to set the time while it is trying to reach a time server.
    synchronising = _timedatectl("show", "--property=NTP", "--value") == "yes"
    if synchronising:
        _timedatectl("set-ntp", "false")
    try:
        _set_time(moment)
        set_at = time.monotonic()
        with suppress(Refusal):  # Only an installed device has this unit.
            _run("systemctl", "start", "shiritori-save-clock.service")
    finally:
        if synchronising:
            _timedatectl("set-ntp", "true")
    if synchronising:
        time.sleep(SETTLING_SECONDS)
        expected = moment.timestamp() + time.monotonic() - set_at
        if abs(time.time() - expected) > CLOSE_ENOUGH_SECONDS:
            raise Overruled("The time service changed the clock again.")
    confirm_clock(db, moment)


def confirm_clock(db: Database, now: datetime) -> None:
    """The administrator's word outweighs records that were dated by a wrong clock."""
    _require_plausible(now)
    (last_session,) = db.execute("select coalesce(max(seq), 0) from sessions").fetchone()
    update_upkeep(db, clock_seen_at=now, clock_set_after=last_session)


def _require_plausible(moment: datetime) -> None:
    if not RELEASE_YEAR_BEGAN.year <= moment.year <= LAST_YEAR:
        raise ImplausibleTime(f"The year cannot be {moment.year}.")


def _set_time(moment: datetime) -> None:
    for tries_left in reversed(range(STOPPING_TRIES)):
        try:
            _timedatectl("set-time", f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC")
            return
        except Refusal as refusal:
            # systemd's words while the time service is still stopping.
            if not tries_left or "Previous request is not finished" not in str(refusal):
                raise
        time.sleep(SETTLING_SECONDS)


def _timedatectl(*arguments: str) -> str:
    return _run("timedatectl", *arguments)


def _run(program: str, *arguments: str) -> str:
    command = [program, "--no-ask-password", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=COMMAND_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(f"Cannot set the clock: {error}") from None
    if done.returncode:
        raise Refusal(f"Cannot set the clock: {' '.join(done.stderr.split())}")
    return done.stdout.strip()
