"""The two forms of a backup file. The passphrase alone opens either.

On demand: the gzipped database, encrypted with the passphrase by age.
Nightly: a zip of that database encrypted to a public key, and of the secret key encrypted with
the passphrase. So the device can write a backup that it cannot read.
"""

import io
import unicodedata
import zipfile

import pyrage

from shiritori_core.errors import Refusal

AGE_START = b"age-encryption.org/"
ZIP_START = b"PK\x03\x04"
KEY_MEMBER = "key.age"
RECORDS_MEMBER = "shiritori.db.gz.age"
MAX_BACKUP_MB = 1000
ADVISED_PASSPHRASE = 12
UNLOCK_TRIES = 3


class WrongPassphrase(Refusal):
    def __init__(self) -> None:
        super().__init__("The passphrase is wrong. Nothing was changed.")


class BadBackup(Refusal):
    def __init__(self) -> None:
        super().__init__("The file is cut short, damaged or not a backup. Nothing was changed.")


def seal(content: bytes, passphrase: str) -> bytes:
    if not passphrase.strip():
        raise Refusal("The passphrase is empty.")
    return bytes(pyrage.passphrase.encrypt(content, _either_width(passphrase)))


def new_key(passphrase: str) -> tuple[str, bytes]:
    """A public key, and its secret half under the passphrase."""
    identity = pyrage.x25519.Identity.generate()
    return str(identity.to_public()), seal(str(identity).encode(), passphrase)


def seal_for_key(content: bytes, recipient: str, locked_key: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        # A bare ZipInfo has a fixed date, because a zip can't hold a clock that is before 1980.
        archive.writestr(zipfile.ZipInfo(KEY_MEMBER), locked_key)
        archive.writestr(
            zipfile.ZipInfo(RECORDS_MEMBER),
            pyrage.encrypt(content, [pyrage.x25519.Recipient.from_str(recipient)]),
        )
    return file.getvalue()


def unseal(backup: bytes, passphrase: str) -> bytes:
    try:
        if not backup.startswith(ZIP_START):
            return _unlock(backup, passphrase)
        with zipfile.ZipFile(io.BytesIO(backup)) as archive:
            if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                raise BadBackup
            key, records = archive.read(KEY_MEMBER), archive.read(RECORDS_MEMBER)
        identity = pyrage.x25519.Identity.from_str(_unlock(key, passphrase).decode())
        return bytes(pyrage.decrypt(records, [identity]))
    except Refusal:
        raise
    except Exception as error:  # zipfile and age have many words for a mangled file
        raise BadBackup from error


def _unlock(sealed: bytes, passphrase: str, tries: int = UNLOCK_TRIES) -> bytes:
    try:
        return bytes(pyrage.passphrase.decrypt(sealed, _either_width(passphrase)))
    except pyrage.DecryptError as error:
        if str(error).startswith("Decryption failed"):
            raise WrongPassphrase from None
        if not str(error).startswith("Excessive work"):
            raise
    # age times the machine for a moment to decide how much work to accept.
    if tries > 1:
        return _unlock(sealed, passphrase, tries - 1)
    raise Refusal("This machine is too busy or too slow to open the backup. Try again.")


def _either_width(passphrase: str) -> str:
    """A Japanese keyboard left in full-width mode types the same passphrase."""
    return unicodedata.normalize("NFKC", passphrase)
