"""Tells systemd that a program is up and still answering. Without systemd it does nothing."""

import asyncio
import os
import socket
import threading
import time
import urllib.error
import urllib.request
from contextlib import suppress

BEATS_PER_LIMIT = 4


def notify(message: str) -> None:
    address = os.environ.get("NOTIFY_SOCKET")
    if not address:
        return
    if address.startswith("@"):
        address = f"\0{address[1:]}"
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.sendto(message.encode(), socket.MSG_DONTWAIT, address)


def _interval() -> float:
    """Zero when nobody is watching."""
    return int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6 / BEATS_PER_LIMIT


async def watch_event_loop() -> None:
    """Run as a task. The beats stop when the loop is stuck, and systemd restarts the program."""
    notify("READY=1")
    while interval := _interval():
        notify("WATCHDOG=1")
        await asyncio.sleep(interval)


def watch_server(url: str) -> None:
    """Call once the port is bound. Beats from a thread for as long as `url` is answered at all."""

    def beat() -> None:
        while interval := _interval():
            if _answers(url, timeout=interval * 2):
                notify("WATCHDOG=1")
            time.sleep(interval)

    notify("READY=1")
    threading.Thread(target=beat, name="watchdog", daemon=True).start()


def _answers(url: str, timeout: float) -> bool:
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        without_proxy.open(url, timeout=timeout).close()
    except urllib.error.HTTPError as error:
        error.close()
    except OSError:
        return False
    return True
