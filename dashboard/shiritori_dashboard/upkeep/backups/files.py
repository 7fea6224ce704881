"""The two forms of a backup file. The passphrase alone opens either.

On demand: the gzipped database, encrypted with the passphrase by age.
Nightly: a zip of that database encrypted to a public key, and of the secret key encrypted with
the passphrase. So the device can write a backup that it cannot read.
"""

import zipfile
from io import BytesIO
from typing import IO

import pyrage

from shiritori_core.errors import Refusal
from shiritori_dashboard.upkeep.backups import passphrases

AGE_START = b"age-encryption.org/"
ZIP_START = b"PK\x03\x04"
KEY_MEMBER = "key.age"
RECORDS_MEMBER = "shiritori.db.gz.age"
LARGEST_KEY = 1000  # bytes
ADVISED_PASSPHRASE = 12


class BadBackup(Refusal):
    def __init__(self) -> None:
        super().__init__("The file is cut short, damaged or not a backup. Nothing was changed.")


def new_key(passphrase: str) -> tuple[str, bytes]:
    """A public key, and its secret half under the passphrase."""
    identity, locked = pyrage.x25519.Identity.generate(), BytesIO()
    passphrases.encrypt(BytesIO(str(identity).encode()), locked, passphrase)
    return str(identity.to_public()), locked.getvalue()


def seal_for_key(source: IO[bytes], target: IO[bytes], recipient: str, locked_key: bytes) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        # A bare ZipInfo has a fixed date, because a zip can't hold a clock that is before 1980.
        archive.writestr(zipfile.ZipInfo(KEY_MEMBER), locked_key)
        with archive.open(zipfile.ZipInfo(RECORDS_MEMBER), "w", force_zip64=True) as member:
            pyrage.encrypt_io(source, member, [pyrage.x25519.Recipient.from_str(recipient)])


def unseal(backup: IO[bytes], target: IO[bytes], passphrase: str) -> None:
    is_nightly = backup.read(len(ZIP_START)) == ZIP_START
    backup.seek(0)
    try:
        (_unseal_nightly if is_nightly else passphrases.decrypt)(backup, target, passphrase)
    except (Refusal, OSError):
        raise
    except Exception as error:  # zipfile and age have many words for a mangled file
        raise BadBackup from error


def _unseal_nightly(backup: IO[bytes], target: IO[bytes], passphrase: str) -> None:
    with zipfile.ZipFile(backup) as archive:
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise BadBackup
        with archive.open(KEY_MEMBER) as locked:
            passphrases.decrypt(BytesIO(locked.read(LARGEST_KEY)), key := BytesIO(), passphrase)
        identity = pyrage.x25519.Identity.from_str(key.getvalue().decode())
        with archive.open(RECORDS_MEMBER) as records:
            pyrage.decrypt_io(records, target, [identity])
