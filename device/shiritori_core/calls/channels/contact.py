"""The contact: a relay that closes for a second, as a sensor mat on a nurse-call system does."""

import logging
import select
import subprocess
import sys
import threading
import time
from contextlib import suppress

from shiritori_core.calls.channels import relay
from shiritori_core.calls.ledger import Ledger
from shiritori_core.calls.outcomes import note_outcome
from shiritori_core.protocol.live import ContactReply, ContactRequest
from shiritori_core.settings import Settings
from shiritori_core.settings_file import is_fixed, latest, save_settings

REPLY_SECONDS = 10.0
RETRY_AFTER = 20.0
CLOSE, NOTHING = b"\n", b""

log = logging.getLogger(__name__)


class Contact:
    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self.pin: int | None = None
        self.failing = False
        self._settings, self._ledger = settings, ledger
        self._relay: subprocess.Popen[bytes] | None = None
        self._retry_at = 0.0
        self._turn = threading.Lock()

    def poll(self) -> None:
        """Calls that are due together close it once. While it is broken, they stay due."""
        with self._turn:
            calls = [call.id for call in self._ledger.open_calls()] if self._is_ready() else []
            rounds = self._ledger.take_due("closings", calls, time.monotonic())
            if rounds and self._ask(CLOSE):
                for due in rounds:
                    self._ledger.went_out("closings", due.counts, time.monotonic())

    def handle(self, request: ContactRequest) -> ContactReply:
        """Blocks for a second or two."""
        with self._turn:
            if request.kind == "set":
                if is_fixed("contact_pin"):
                    return "fixed"
                try:
                    save_settings(self._settings, ("contact_pin", str(request.pin or "")))
                except OSError:
                    return "unsaved"
            self._retry_at = 0.0
            ready = self._is_ready()
            if request.kind == "set":
                return "failed" if self.failing else "done"
            return "done" if ready and self._ask(CLOSE) else "failed"

    def close(self) -> None:
        if process := self._relay:
            self._relay = None
            try:
                process.communicate(timeout=relay.CLOSED_SECONDS + relay.OPEN_SECONDS + 1)
            except subprocess.TimeoutExpired:
                process.kill()
                process.communicate()

    def _is_ready(self) -> bool:
        pin = latest(self._settings).contact_pin
        if pin != self.pin or (self._relay and self._relay.poll() is not None):
            self.close()
            self.pin, self.failing, self._retry_at = pin, False, 0.0
        if pin and not self._relay and time.monotonic() >= self._retry_at:
            with suppress(OSError):  # It then gives no reply.
                self._relay = subprocess.Popen(
                    [sys.executable, "-P", "-m", relay.__name__, str(pin)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    bufsize=0,
                    cwd=self._settings.home,  # lgpio makes a pipe in its working folder.
                )
            if not self._ask(NOTHING):
                self._retry_at = time.monotonic() + RETRY_AFTER
        return self._relay is not None

    def _ask(self, request: bytes) -> bool:
        """Waits to hear that it is open. Otherwise the next poll starts afresh, which opens it."""
        reply = "no reply"
        if (process := self._relay) and process.stdin and process.stdout:
            with suppress(OSError):
                process.stdin.write(request)
            if select.select([process.stdout], [], [], REPLY_SECONDS)[0]:
                reply = process.stdout.readline().decode(errors="replace").strip() or reply
        if reply != relay.OPEN:
            self.close()
            if not self.failing:
                log.warning("The contact on GPIO %s can't be used: %s", self.pin, reply)
        self.failing = reply != relay.OPEN
        note_outcome(self._settings, "contact", "failed" if self.failing else "ready")
        return not self.failing
