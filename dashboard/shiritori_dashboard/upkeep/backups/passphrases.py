"""age's passphrase form (https://c2sp.org/age), as a stream and at a fixed cost.

pyrage reads the whole file into memory and picks the cost by timing the machine, which has taken
over 1 GB. It also refuses a file whose cost looks high while the machine is busy.
"""

import base64
import hmac
import re
import secrets
import unicodedata
from collections.abc import Iterator
from itertools import count
from typing import IO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from shiritori_core.errors import Refusal

COST = 17  # scrypt takes 2 ** COST KiB, which is 128 MiB
HIGHEST_COST = 22  # as the age tool accepts
CHUNK_BYTES, TAG_BYTES, KEY_BYTES = 64 * 1024, 16, 16
HEADER = re.compile(
    rb"(?P<signed>age-encryption\.org/v1\n-> scrypt (?P<salt>\S{22}) (?P<cost>[1-9]\d?)\n"
    rb"(?P<key>\S{43})\n---) (?P<mac>\S{43})\n"
)
HEADER_LINES, LONGEST_LINE = 4, 80


class WrongPassphrase(Refusal):
    def __init__(self) -> None:
        super().__init__("The passphrase is wrong. Nothing was changed.")


def encrypt(source: IO[bytes], target: IO[bytes], passphrase: str) -> None:
    if not passphrase.strip():
        raise Refusal("The passphrase is empty.")
    file_key, salt, nonce = (secrets.token_bytes(KEY_BYTES) for _ in range(3))
    wrapped = _stretched(passphrase, salt, COST).encrypt(bytes(12), file_key, None)
    signed = b"age-encryption.org/v1\n-> scrypt %b %d\n%b\n---"
    signed %= _encoded(salt), COST, _encoded(wrapped)
    target.write(b"%b %b\n%b" % (signed, _mac(file_key, signed), nonce))
    cipher = ChaCha20Poly1305(_derived(file_key, nonce, b"payload"))
    for chunk_nonce, chunk in _chunks(source, CHUNK_BYTES):
        target.write(cipher.encrypt(chunk_nonce, chunk, None))


def decrypt(source: IO[bytes], target: IO[bytes], passphrase: str) -> None:
    """Raises `ValueError` or `InvalidTag` for a file that is damaged or cut short."""
    header = HEADER.fullmatch(b"".join(source.readline(LONGEST_LINE) for _ in range(HEADER_LINES)))
    if not header or int(header["cost"]) > HIGHEST_COST:
        raise ValueError("Not an age file under a passphrase.")
    try:
        stretched = _stretched(passphrase, _decoded(header["salt"]), int(header["cost"]))
        file_key = stretched.decrypt(bytes(12), _decoded(header["key"]), None)
    except InvalidTag:
        raise WrongPassphrase from None
    except MemoryError:
        needed = 2 ** int(header["cost"]) // 1024
        raise Refusal(f"Opening this backup takes {needed} MiB of free memory.") from None
    if not hmac.compare_digest(header["mac"], _mac(file_key, header["signed"])):
        raise ValueError("The header is damaged.")
    cipher = ChaCha20Poly1305(_derived(file_key, source.read(KEY_BYTES), b"payload"))
    for chunk_nonce, chunk in _chunks(source, CHUNK_BYTES + TAG_BYTES):
        target.write(cipher.decrypt(chunk_nonce, chunk, None))


def _chunks(source: IO[bytes], size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each with its nonce, which numbers it and marks the last."""
    chunk = source.read(size)
    for number in count():
        following = source.read(size)
        yield number.to_bytes(11) + bytes([not following]), chunk
        if not (chunk := following):
            return


def _stretched(passphrase: str, salt: bytes, cost: int) -> ChaCha20Poly1305:
    """A Japanese keyboard left in full-width mode types the same passphrase."""
    scrypt = Scrypt(b"age-encryption.org/v1/scrypt" + salt, length=32, n=2**cost, r=8, p=1)
    return ChaCha20Poly1305(scrypt.derive(unicodedata.normalize("NFKC", passphrase).encode()))


def _derived(file_key: bytes, salt: bytes, purpose: bytes) -> bytes:
    return HKDF(SHA256(), 32, salt, purpose).derive(file_key)


def _mac(file_key: bytes, signed: bytes) -> bytes:
    return _encoded(hmac.digest(_derived(file_key, b"", b"header"), signed, "sha256"))


def _encoded(raw: bytes) -> bytes:
    return base64.b64encode(raw).rstrip(b"=")


def _decoded(text: bytes) -> bytes:
    return base64.b64decode(text + b"==")
