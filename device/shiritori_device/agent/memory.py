"""Gives back what a sitting used, so that a table left on for months stays the same size."""

import ctypes
import gc
import sys
from contextlib import suppress

from shiritori_core.words import analyser


def release_memory() -> None:
    _unload_rare_kanji()
    # A closed session is a cycle that holds its last sounds, and has lived too long for the
    # collector's frequent passes.
    gc.collect()
    with suppress(AttributeError):  # only glibc has this, and it keeps freed pages otherwise
        ctypes.CDLL(None).malloc_trim(0)


def _unload_rare_kanji() -> None:
    """One misheard rare kanji loads 110 MiB of pykakasi, which has no public way to unload."""
    if kanji := sys.modules.get("pykakasi.kanji"):
        analyser._kakasi.cache_clear()
        kanji.Kanwa._shared_state["_jisyo_table"] = None
