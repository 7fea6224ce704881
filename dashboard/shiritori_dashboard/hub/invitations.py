"""Where the running hub can be reached, and invitations to it."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from ipaddress import IPv4Address
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from filelock import FileLock, Timeout
from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.protocol.invitation import Invitation
from shiritori_core.records.database import timestamp, writing
from shiritori_core.records.tables import INVITATION_LASTS, add_table
from shiritori_core.settings import Settings
from shiritori_dashboard.hub import broker

EVERY_ADDRESS = "0.0.0.0"
# The running hub holds the lock, and once ready writes its broker's address to the other file.
LOCK, ADDRESS = "lock", "address"
WAIT_SECONDS = 10


def hosts_of(settings: Settings, bound_to: str) -> list[str]:
    """The likeliest first. The name is for when the router hands the hub another address."""
    if bound_to != EVERY_ADDRESS:
        return [bound_to]
    links, routed = psutil.net_if_stats(), _default_interfaces()
    found = [
        (name not in routed, IPv4Address(address.address).is_loopback, address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and name in links and links[name].isup
    ]
    outward = [address for _, is_loopback, address in sorted(found) if not is_loopback]
    name = urlsplit(settings.dashboard_url or "").hostname
    return list(dict.fromkeys(filter(None, [*(outward or ["127.0.0.1"]), name])))


def invite(
    settings: Settings,
    db: Database,
    name: str,
    unit: str = "",
    *,
    previewed: bool,
    host: str | None = None,
) -> str:
    """It works as soon as this returns. `previewed` leaves even sure matches for staff to see."""
    folder = settings.home / broker.FOLDER
    is_starting = _soon(lambda: is_running(settings))
    if not (is_starting and _soon((folder / ADDRESS).exists, broker.START_SECONDS)):
        raise Refusal("No hub is running here. Start `shiritori-dashboard serve --hub` first.")
    bound_to, port = (folder / ADDRESS).read_text().split()
    certificate = (folder / broker.CERTIFICATE).read_text()
    invitation = Invitation.new(host or hosts_of(settings, bound_to)[0], int(port), certificate)
    hashed = broker.hash_password(invitation.secret)
    add_table(db, invitation.table_id, name, unit, hashed, previewed=previewed)
    if not _soon(lambda: hashed in (folder / broker.PASSWORDS).read_text()):
        raise Refusal("The hub didn't take the invitation up. See its check-up, and try again.")
    return str(invitation)


def accept_join(db: Database, table_id: str, password: str) -> None:
    forget_expired(db)
    with writing(db):
        db.execute(
            """update hub_tables set state = 'joined', password_hash = ?
            where id = ? and state = 'invited'""",
            [broker.hash_password(password), table_id],
        )


def forget_expired(db: Database) -> None:
    expired = "state = 'invited' and invited_at <= ?"
    oldest = timestamp(datetime.now(UTC) - INVITATION_LASTS)
    if db.table("hub_tables").count_where(expired, [oldest]):
        with writing(db):
            db.table("hub_tables").delete_where(expired, [oldest])


def is_running(settings: Settings) -> bool:
    folder = settings.home / broker.FOLDER
    if not folder.exists():
        return False
    try:
        with FileLock(folder / LOCK, blocking=False):
            return False
    except Timeout:
        return True


def _soon(condition: Callable[[], bool], seconds: float = WAIT_SECONDS) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met


def _default_interfaces() -> set[str]:
    with suppress(OSError), Path("/proc/net/route").open() as routes:
        return {name for name, to, *_ in map(str.split, routes) if to == "00000000"}
    return set()
