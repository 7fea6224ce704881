"""An invitation is all digits, so that it can be tapped in: 24 on a 192.168 network.

It holds the broker's address, a secret that is the table's password until it has joined, and a
seal on the hub's certificate. The seal is keyed by the secret, so an impostor has one blind guess.
"""

import hashlib
import hmac
import re
import secrets
import ssl
import unicodedata
from ipaddress import IPv4Address
from typing import NamedTuple, Self

from shiritori_core.protocol.membership import JoinRefused

DEFAULT_PORT = 8883
# The address is written as its difference from the commonest, which keeps it short.
USUAL_ADDRESS = DEFAULT_PORT << 32 | int(IPv4Address("192.168.0.0"))
SECRET_DIGITS, SEAL_DIGITS = 11, 6
SHORTEST, LONGEST = 20, 36


class Invitation(NamedTuple):
    host: str
    port: int
    secret: str
    seal: str

    @classmethod
    def new(cls, host: str, port: int, certificate: str) -> Self:
        secret = f"{secrets.randbelow(10**SECRET_DIGITS):0{SECRET_DIGITS}}"
        return cls(host, port, secret, _seal(secret, certificate))

    @classmethod
    def read(cls, text: str) -> Self:
        """Takes any spacing, dashes or quotes, and full-width digits."""
        digits = re.sub(r"[\W_ー]", "", unicodedata.normalize("NFKC", text))
        if re.fullmatch(f"[0-9]{{{SHORTEST},{LONGEST}}}", digits) and int(digits) % 97 == 1:
            seal_at = len(digits) - 2 - SEAL_DIGITS
            secret_at = seal_at - SECRET_DIGITS
            port, host = divmod(int(digits[:secret_at]) ^ USUAL_ADDRESS, 1 << 32)
            if 0 < port < 1 << 16:
                secret, seal = digits[secret_at:seal_at], digits[seal_at:-2]
                return cls(str(IPv4Address(host)), port, secret, seal)
        raise JoinRefused("mistyped", "That is not an invitation. Check each of its digits.")

    def __str__(self) -> str:
        address = (self.port << 32 | int(IPv4Address(self.host))) ^ USUAL_ADDRESS
        digits = f"{address}{self.secret}{self.seal}"
        digits += f"{98 - int(digits) * 100 % 97:02}"  # ISO 7064, as in a bank account's number
        return "-".join(re.findall("....", "0" * (-len(digits) % 4) + digits))

    @property
    def table_id(self) -> str:
        return hashlib.sha256(f"{self.secret}{self.seal}".encode()).hexdigest()[:32]

    def is_from(self, certificate: str) -> bool:
        return hmac.compare_digest(self.seal, _seal(self.secret, certificate))


def _seal(secret: str, certificate: str) -> str:
    digest = hmac.digest(secret.encode(), ssl.PEM_cert_to_DER_cert(certificate), "sha256")
    return f"{int.from_bytes(digest) % 10**SEAL_DIGITS:0{SEAL_DIGITS}}"
