"""Whatever needs a dictionary or the LLM's client runs in a process of its own.

Together they take twice the server's own memory, and would never give it back.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from typing import Any, TypeVar

from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings
from shiritori_core.words.themes import Word

Result = TypeVar("Result")

_one_at_a_time = threading.Lock()


def in_dictionary_process(job: Callable[..., Result], *arguments: Any) -> Result:
    with _one_at_a_time, ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(job, *arguments).result()


def with_records(settings: Settings, job: Callable[..., Result], *arguments: Any) -> Result:
    """A job that calls `job(db, *arguments)`."""
    with closing(open_database(settings.database)) as db:
        return job(db, *arguments)


def draft_words(settings: Settings, theme_name: str) -> list[Word]:
    """A job. Empty when the LLM is off or fails."""
    from shiritori_core.advisers import Advisers

    advisers = Advisers.from_settings(settings)
    return advisers.draft_theme(theme_name) if advisers else []


def llm_fault(settings: Settings) -> str | None:
    """A job. One of the advisers' `Fault`s, or None when the server works."""
    from shiritori_core.advisers import Advisers

    advisers = Advisers.from_settings(settings)
    return advisers.fault() if advisers else None
