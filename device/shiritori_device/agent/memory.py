"""Gives back what a sitting used, so that a table left on for months stays the same size."""

import ctypes
import gc
from contextlib import suppress


def release_memory() -> None:
    # A closed session is a cycle that holds its last sounds, and has lived too long for the
    # collector's frequent passes.
    gc.collect()
    with suppress(AttributeError):  # only glibc has this, and it keeps freed pages otherwise
        ctypes.CDLL(None).malloc_trim(0)
