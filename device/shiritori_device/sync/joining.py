"""Trades an invitation for a password of the table's own."""

import hmac
import secrets
import ssl
import time
from contextlib import closing

from shiritori_core.errors import Refusal
from shiritori_core.kept_secret import kept_secret
from shiritori_core.protocol.connection import Connection, Login, State
from shiritori_core.protocol.invitation import Invitation
from shiritori_core.protocol.membership import JoinRefused, Membership, membership, save_membership
from shiritori_core.protocol.messages import Join, up
from shiritori_core.records.database import open_database
from shiritori_core.records.tables import list_tables
from shiritori_core.settings import Settings
from shiritori_device.sync.client import HubClient, Removed, login_of

CONNECT_SECONDS = 8
JOIN_SECONDS = 20


def join(settings: Settings, text: str) -> Membership:
    """Safe to try again after any failure, even one that came after the invitation was spent."""
    invitation = Invitation.read(text)
    _refuse_if_taken(settings, invitation)
    host, port = invitation.host, invitation.port
    unreachable = JoinRefused("unreachable", f"Cannot reach the hub at {host}:{port}.")
    used = JoinRefused("used", "That invitation is used, withdrawn or expired. Make a new one.")
    try:
        certificate = ssl.get_server_certificate((host, port), timeout=CONNECT_SECONDS)
    except OSError:
        raise unreachable from None
    if not invitation.is_from(certificate):
        raise JoinRefused("used", f"The invitation is not from the hub at {host}:{port}.")
    own_secret = kept_secret(settings.home / "joining.secret", secrets.token_hex(32))
    member = Membership(
        table_id=invitation.table_id,
        password=hmac.digest(own_secret.encode(), str(invitation).encode(), "sha256").hex(),
        certificate=certificate,
        hosts=[host],
        port=port,
    )
    # The broker puts the invitation off as soon as the hub has taken the password.
    with Connection(login_of(member)._replace(password=invitation.secret)) as invited:
        deadline = time.monotonic() + JOIN_SECONDS
        while invited.wait_for("connected", "refused", seconds=CONNECT_SECONDS) != "refused":
            if invited.state != "connected" or time.monotonic() > deadline:
                raise unreachable
            invited.send(up(member.table_id, "join"), Join(password=member.password))
            invited.wait_for("unreachable", "refused", seconds=1)
    if (state := _try(login_of(member))) != "connected":
        raise used if state == "refused" else unreachable
    save_membership(settings, member)
    return member


def _refuse_if_taken(settings: Settings, invitation: Invitation) -> None:
    """A table whose hub has removed it, or is gone, may join again."""
    with closing(open_database(settings.database)) as db:
        if list_tables(db):
            raise JoinRefused(
                "is_hub", "This home is a hub, and its own table needn't join. Use another home."
            )
    if member := membership(settings):
        if _try(login_of(member)) == "connected" and not _was_removed(settings, member):
            raise JoinRefused(
                "already_joined", "This table belongs to a hub already. Remove it there first."
            )
        if member.table_id == invitation.table_id:
            raise JoinRefused("used", "This table has used that invitation. Make a new one.")


def _was_removed(settings: Settings, member: Membership) -> bool:
    """If so, it hands in and clears itself first."""
    with closing(open_database(settings.database)) as db, HubClient(settings, member) as client:
        try:
            client.catch_up(db)
        except Refusal as refusal:
            return isinstance(refusal, Removed)
    return False


def _try(login: Login) -> State:
    with Connection(login) as connection:
        return connection.wait_for("connected", "refused", seconds=CONNECT_SECONDS)
