"""A program that holds a relay open, and closes it for a second for each line that it reads.

A Raspberry Pi leaves a pin as it was when its owner dies. This process outlives a table that is
killed or stuck, and so always ends the second. It is the only code that imports gpiozero.
"""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable

CLOSED_SECONDS = 1.0
OPEN_SECONDS = 1.0  # before the next, or two would seem one
OPEN = "open"
SYSTEM_PACKAGES = "/usr/lib/python3/dist-packages"


def hold(pin: int, requests: Iterable[object], report: Callable[[str], None]) -> None:
    from gpiozero import OutputDevice

    with OutputDevice(pin, initial_value=False) as relay:
        report(OPEN)
        for _ in requests:
            try:
                relay.on()
                time.sleep(CLOSED_SECONDS)
            finally:
                relay.off()
            report(OPEN)
            time.sleep(OPEN_SECONDS)


def main() -> None:
    for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, signal.SIG_IGN)  # It ends when its input does.
    # Only lgpio drives a Pi 5. PyPI has none for newer Pythons, so the system's is used.
    os.environ.setdefault("GPIOZERO_PIN_FACTORY", "lgpio")
    sys.path.append(SYSTEM_PACKAGES)
    try:
        hold(int(sys.argv[1]), sys.stdin, lambda line: print(line, flush=True))
    except BrokenPipeError:
        os._exit(0)  # The table has gone, and the pin is released.
    except Exception as error:
        print(repr(error), flush=True)


if __name__ == "__main__":
    main()
