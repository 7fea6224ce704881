"""Backups as bytes, with no folder beside them."""

from io import BytesIO

from shiritori_dashboard.upkeep.backups import folders, snapshots
from support.appliance import PASSPHRASE


def backed_up(settings, db):
    with folders.back_up_for_download(settings, db, PASSPHRASE) as file:
        return file.read()


def restore(settings, backup, passphrase=PASSPHRASE):
    return snapshots.restore(settings, BytesIO(backup), passphrase)
