"""Work that is done again and again, on a thread of its own so that nothing waits for it."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shiritori_core.errors import Refusal, log_fault

RETRY_AFTER = 0.25  # seconds, at least

log = logging.getLogger(__name__)


@contextmanager
def polling(
    failure: str, poll: Callable[[], None], every: float = 0.25, patience: float | None = 3
) -> Iterator[None]:
    """Logs `failure` once for each cause. At the end, waits `patience` for the last poll."""
    stop = threading.Event()

    def keep_polling() -> None:
        last_cause = ""
        while not stop.is_set():
            try:
                poll()
                last_cause = ""
            except Exception as error:
                if repr(error) != last_cause:
                    if isinstance(error, Refusal | sqlite3.OperationalError | OSError):
                        log.warning("%s: %s", failure, error)
                    else:
                        log_fault(failure, error)
                last_cause = repr(error)
            stop.wait(max(every, RETRY_AFTER) if last_cause else every)

    thread = threading.Thread(target=keep_polling, name=poll.__name__, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(patience)
