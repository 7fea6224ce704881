"""A program that holds a relay open, and closes it for a second for each line that it reads.

A Raspberry Pi leaves a pin as it was when its owner dies. This process outlives a table that is
killed or stuck, and so always ends the second. It is the only code that imports gpiozero.
"""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

CLOSED_SECONDS = 1.0
OPEN_SECONDS = 1.0  # before the next, or two would seem one
OPEN = "open"
SYSTEM_PACKAGES = "/usr/lib/python3/dist-packages"


def header_chip(devices: Path = Path("/dev")) -> int:
    """By its label, `pinctrl-rp1` on a Pi 5, since its number changes with the kernel."""
    import lgpio

    for device in sorted(devices.glob("gpiochip*")):
        number = int(device.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            *_, label = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
            if label.startswith("pinctrl-"):
                return number
    raise OSError("No GPIO chip of a Raspberry Pi's header can be opened.")


def hold(pin: int, requests: Iterable[object], report: Callable[[str], None]) -> None:
    from gpiozero import Device, OutputDevice

    if "GPIOZERO_PIN_FACTORY" not in os.environ:
        from gpiozero.pins.lgpio import LGPIOFactory

        Device.pin_factory = LGPIOFactory(header_chip())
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
    sys.path.append(SYSTEM_PACKAGES)
    try:
        hold(int(sys.argv[1]), sys.stdin, lambda line: print(line, flush=True))
    except BrokenPipeError:
        os._exit(0)  # The table has gone, and the pin is released.
    except Exception as error:
        print(repr(error), flush=True)


if __name__ == "__main__":
    main()
