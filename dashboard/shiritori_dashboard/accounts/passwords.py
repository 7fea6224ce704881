"""Hashes passwords, and slows down guessing."""

import threading
import time
import unicodedata
from collections import OrderedDict
from collections.abc import Callable
from math import ceil

from werkzeug.security import check_password_hash, generate_password_hash

MIN_LENGTH = 8
MAX_LENGTH = 200
FREE_TRIES = 5
FIRST_WAIT_SECONDS = 15
LONGEST_WAIT_SECONDS = 15 * 60
MAX_REMEMBERED = 10_000

# Half the memory of Werkzeug's default, and more rounds to make up for it.
METHOD = "scrypt:16384:8:5"

# A hash still takes 16 MiB, so only one runs at once.
_hashing = threading.Lock()


def hash_password(password: str) -> str:
    with _hashing:
        return generate_password_hash(_either_width(password), METHOD)


def is_password(password: str, password_hash: str | None) -> bool:
    """Takes as long with no hash, so that the time doesn't tell which names have an account."""
    if password_hash is None:
        hash_password(password)
        return False
    with _hashing:
        return check_password_hash(password_hash, _either_width(password))


def _either_width(password: str) -> str:
    """A Japanese keyboard left in full-width mode types the same password."""
    return unicodedata.normalize("NFKC", password)


class Guesses:
    """Counts tries at each secret. It is in memory, so that a full disk can't switch it off."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._tries: OrderedDict[str, tuple[int, float]] = OrderedDict()
        self._lock = threading.Lock()

    def seconds_to_wait(self, secret: str) -> int:
        """0 grants one try, which counts as wrong until `forget`: parallel tries gain nothing."""
        with self._lock:
            tries, next_try = self._tries.get(secret, (0, 0.0))
            now = self._clock()
            if now < next_try:
                return ceil(next_try - now)
            tries += 1
            wait = FIRST_WAIT_SECONDS << (tries - FREE_TRIES) if tries >= FREE_TRIES else 0
            self._tries[secret] = (tries, now + min(wait, LONGEST_WAIT_SECONDS))
            self._tries.move_to_end(secret)
            if len(self._tries) > MAX_REMEMBERED:
                self._tries.popitem(last=False)
            return 0

    def forget(self, secret: str) -> None:
        with self._lock:
            self._tries.pop(secret, None)
