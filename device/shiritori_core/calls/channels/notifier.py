"""Notices, which say where a call is and never who or why."""

import json
import logging
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Sequence
from uuid import NAMESPACE_OID, uuid4, uuid5

from shiritori_core.calls.channels.notice import Notice, Result
from shiritori_core.calls.ledger import MOST_REPEATS, REPEAT_AFTER, Ledger, Round
from shiritori_core.calls.outcomes import Destination, destination, note_outcome, outcome
from shiritori_core.settings import Settings

# LINE's free plan has 200 messages a month, and counts one for each person who gets a notice.
MOST_REPEATS_ON_LINE = 2
DELIVERED = ("sent", "metered", "low_quota", "partly")
PASSING = ("unreachable", "busy", "broken")  # Trying any other again at once would change nothing.
TEST = ("しりとり：通知のテスト", "これはテストです。呼び出しがあると、ここにお知らせします。")

log = logging.getLogger(__name__)


def notice_of(due: Round, place: str) -> Notice:
    """Its key is the same at each try, whichever program makes it."""
    key = str(uuid5(NAMESPACE_OID, json.dumps(due.counts, sort_keys=True)))
    where = f"テーブル「{place}」" if place else "しりとりのテーブル"
    if due.is_repeat:
        text = f"{where}の呼び出しに、まだだれも対応していません。"
        return Notice("しりとり：呼び出し（再通知）", text, key)
    text = f"{where}で呼び出しがあります。様子を見に行ってください。"
    return Notice("しりとり：呼び出し", text, key)


def send(to: Destination, notices: Sequence[Notice]) -> list[Result]:
    """Waits for the sender, which sets itself a limit."""
    try:
        ran = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.sender"],
            input=json.dumps([to, notices]).encode(),  # Arguments are there for every user to read.
            capture_output=True,
        )
        if ran.returncode == -signal.SIGALRM:
            return [Result("unreachable")] * len(notices)
        return [Result(*each) for each in json.loads(ran.stdout)]
    except (OSError, ValueError):
        return [Result("broken")] * len(notices)


def send_test(to: Destination) -> Result:
    return send(to, [Notice(*TEST, str(uuid4()))])[0]


def notices_work(settings: Settings) -> bool:
    """They are set up, and not known to fail."""
    return outcome(settings, "notifier").partition("-")[0] in (*DELIVERED, "untried")


class Notifier:
    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self._settings, self._ledger = settings, ledger
        self._to: Destination = {}
        self._not_before = 0.0

    def poll(self, among: Collection[str], place: Callable[[str | None], str]) -> None:
        """Sends what is due for these calls, and waits to learn how it went."""
        if (to := destination(self._settings) if among else self._to) != self._to:
            self._to, self._not_before = to, 0.0
            self._ledger.mended()
        if not (among and to) or time.monotonic() < self._not_before:
            return
        rounds = self._ledger.take_due("notices", among, time.monotonic(), self._most_repeats())
        if not rounds:
            return
        results = send(to, [notice_of(due, place(due.table_id)) for due in rounds])
        now = time.monotonic()
        for due, result in zip(rounds, results, strict=True):
            if result.finding in DELIVERED:
                self._ledger.went_out("notices", due.counts, now)
            else:
                log.warning("A notice was not delivered: %s", result.finding)
                pause = 0 if result.finding in PASSING else REPEAT_AFTER
                self._ledger.failed(due, now, at_least=pause)
            self._not_before = max(self._not_before, now + min(result.retry_after, REPEAT_AFTER))
        if destination(self._settings) == to:
            worst = min(results, key=lambda result: result.finding in DELIVERED)
            note_outcome(self._settings, "notifier", worst.noted)

    def _most_repeats(self) -> int:
        """What is left of a quota is kept for new calls."""
        if outcome(self._settings, "notifier").startswith(("low_quota", "quota")):
            return 0
        is_line = self._to.get("address", "").lower().startswith("line:")
        return MOST_REPEATS_ON_LINE if is_line or self._to["service"] == "line" else MOST_REPEATS
