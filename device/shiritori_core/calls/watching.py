"""Each way out has a thread, so that neither play nor another way waits for it."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOOK_EVERY = 0.25
LAST_LOOK_SECONDS = 3.0

log = logging.getLogger(__name__)


@contextmanager
def watching(look: Callable[[], None]) -> Iterator[None]:
    stop = threading.Event()

    def keep_looking() -> None:
        fault = None
        while not stop.is_set():
            try:
                look()
                fault = None
            except Exception as error:
                if type(error) is not fault:  # Only its kind: a message may quote the address.
                    log.error("Calls can't be passed on: %s", type(error).__name__)
                fault = type(error)
            stop.wait(LOOK_EVERY)

    thread = threading.Thread(target=keep_looking, name="calls", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(LAST_LOOK_SECONDS)
