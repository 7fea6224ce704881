"""Gives back what a session used, so that a table left on for months stays the same size."""

import ctypes
import gc
from contextlib import suppress

from shiritori_core.words.analyser import sudachi


def release_memory() -> None:
    # Each page of its dictionary that was ever looked at stays resident while it is open.
    sudachi.cache_clear()
    # A closed session is a cycle that holds its last sounds, and has lived too long for the
    # collector's frequent passes.
    gc.collect()
    with suppress(AttributeError):  # only glibc has this, and it keeps freed pages otherwise
        ctypes.CDLL(None).malloc_trim(0)
