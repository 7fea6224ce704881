"""The notifier: a message to the home's own address, which says where and never who or why."""

import json
import logging
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence

from sqlite_utils import Database

from shiritori_core.calls import sender
from shiritori_core.calls.outcomes import note_outcome, notify_address, outcome
from shiritori_core.calls.rounds import Call, Round, Rounds
from shiritori_core.records.tables import get_table, list_tables
from shiritori_core.settings import Settings

MOST_SENDERS = 3  # processes at once. Further notices wait, and then go together.
OBJECTIONS = ("unsupported", "malformed", "no_topic")
FINDINGS = ("sent", "denied", "unreachable", "rejected")

Notice = tuple[str, str]
TEST: Notice = (
    "しりとり：通知のテスト",
    "これはテストです。呼び出しがあると、ここにお知らせします。",
)

log = logging.getLogger(__name__)


def place_of(db: Database, device_id: str | None = None) -> str:
    """Empty for a lone table."""
    table = get_table(db, device_id)
    name = table.name or ("親機" if list_tables(db) else "")
    return name if table.unit in name else f"{name}（{table.unit}）"


def notice_of(due: Round) -> Notice:
    where = f"テーブル「{due.table}」" if due.table else "しりとりのテーブル"
    if due.is_repeat:
        return "しりとり：呼び出し（再通知）", f"{where}の呼び出しに、まだだれも対応していません。"
    return "しりとり：呼び出し", f"{where}で呼び出しがあります。様子を見に行ってください。"


class Sending:
    """Under way once it is made, and goes on if this program is killed."""

    def __init__(self, address: str, notices: Sequence[Notice]) -> None:
        self._process: subprocess.Popen[str] | None = None
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", sender.__name__],
                stdin=subprocess.PIPE,  # Arguments are there for every user to read.
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
            assert self._process.stdin
            with self._process.stdin as pipe:
                json.dump([address, notices], pipe)
        except OSError as error:
            log.warning("The notifier can't be started: %s", error.strerror)

    def word(self) -> str:
        """Waits for the sender, which sets itself a limit."""
        if self._process is None:
            return "broken"
        assert self._process.stdout
        with self._process.stdout as pipe:
            word = pipe.read().strip()
        if self._process.wait() == -signal.SIGALRM:
            return "unreachable"
        return word if word in (*FINDINGS, *OBJECTIONS) else "broken"


def objection(address: str) -> str | None:
    """One of `OBJECTIONS`, or None. Nothing is sent."""
    word = Sending(address, []).word()
    return None if word == "sent" else word if word in OBJECTIONS else "malformed"


def send_test(settings: Settings) -> None:
    if address := notify_address(settings):
        _finish(settings, address, Sending(address, [TEST]))


def _finish(settings: Settings, address: str, sending: Sending) -> None:
    word = sending.word()
    finding = "unusable" if word in OBJECTIONS else word
    if finding != "sent":
        log.warning("A notice was not delivered: %s", finding)
    if notify_address(settings) == address:
        note_outcome(settings, "notifier", finding)


class Notifier:
    """A notice that fails isn't sent again, since it may have arrived. The repeat follows it."""

    def __init__(
        self, settings: Settings, calls: Callable[[], Sequence[Call]], name: str = "notifier"
    ) -> None:
        self._settings, self._calls = settings, calls
        self._rounds = Rounds(settings.home / f"{name}.json")
        self.works = False  # It is set up, and not known to fail.
        self._waits: list[threading.Thread] = []

    def look(self) -> None:
        address = notify_address(self._settings)
        self.works = bool(address and outcome(self._settings, "notifier") in ("sent", "untried"))
        self._waits = [wait for wait in self._waits if wait.is_alive()]
        if address is None or len(self._waits) >= MOST_SENDERS:
            return
        if due := self._rounds.take_due(self._calls()):
            job = self._settings, address, Sending(address, [notice_of(each) for each in due])
            self._waits.append(threading.Thread(target=_finish, args=job, daemon=True))
            self._waits[-1].start()
        self._rounds.keep()
