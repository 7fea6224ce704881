"""Each way out has a thread, so that neither play nor another way waits for it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shiritori_core.errors import log_fault

LOOK_EVERY = 0.25
LAST_LOOK_SECONDS = 3.0


@contextmanager
def watching(look: Callable[[], None], every: float = LOOK_EVERY) -> Iterator[None]:
    stop = threading.Event()

    def keep_looking() -> None:
        fault = None
        while not stop.is_set():
            try:
                look()
                fault = None
            except Exception as error:
                if type(error) is not fault:
                    log_fault("Calls can't be passed on", error)
                fault = type(error)
            stop.wait(every)

    thread = threading.Thread(target=keep_looking, name="calls", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(LAST_LOOK_SECONDS)
