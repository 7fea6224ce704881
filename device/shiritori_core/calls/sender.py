"""A program that sends notices and ends. It is the only code that imports Apprise.

So Apprise's memory is only borrowed, a server that hangs can be cut off, and Apprise's log, which
quotes the address, goes nowhere. It reads the address and the notices as JSON, and prints a word.
"""

import json
import logging
import re
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

LONGEST_SECONDS = 30
AT_ONCE = 16
# Apprise can also run programs, print, and write to this machine's desktop and log.
SCHEMES = frozenset({
    "ntfy", "ntfys", "gotify", "gotifys", "mailto", "mailtos",
    "json", "jsons", "form", "forms", "xml", "xmls", "apprise", "apprises", "hassio", "hassios",
    "line", "slack", "discord", "gchat", "workflow", "workflows", "tgram", "telegram",
    "mmost", "mmosts", "rocket", "rockets", "matrix", "matrixs", "nctalk", "nctalks",
    "synology", "synologys", "pover", "twilio",
})  # fmt: skip
_NAMES_A_FILE = re.compile("template|attach$|pgp")


def objection(address: str) -> str | None:
    """Why the address won't do, found without sending anything."""
    from apprise import Apprise
    from apprise.plugins import url_to_dict

    scheme = address.partition("://")[0].lower()
    if "://" in address and scheme not in {*SCHEMES, "http", "https"}:
        return "unsupported"
    if not (parts := url_to_dict(address)):  # type: ignore[no-untyped-call]
        return "malformed"
    if parts["schema"] not in SCHEMES or any(map(_NAMES_A_FILE.match, parts.get("qsd", ()))):
        return "unsupported"
    if (service := Apprise.instantiate(address)) is None:
        return "malformed"
    # Given a server and no topic, Apprise takes the server's name for a topic on the public one.
    is_public = scheme.startswith("ntfy") and getattr(service, "mode", "") == "cloud"
    return "no_topic" if is_public and parts.get("host") != "ntfy.sh" else None


def send(address: str, notice: Sequence[str]) -> str:
    from apprise import Apprise, NotifyFormat, NotifyType

    logging.getLogger("apprise").setLevel(logging.DEBUG)  # Only there is a wrong password told.
    title, body = notice
    notifier = Apprise()
    notifier.add(Apprise.instantiate(address) or [])  # As text, it would be split at commas.
    result = notifier.notify(
        body, title, NotifyType.WARNING, body_format=NotifyFormat.TEXT, log_level=logging.DEBUG
    )
    if result:
        return "sent"
    said = " ".join(entry.message for entry in result.logs())
    if re.search(r"error=40[13]\b|Exception: \(53[045],", said):
        return "denied"
    return "unreachable" if "connection error" in said.lower() else "rejected"


def main() -> None:
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, signal.SIG_IGN)  # A notice that is on its way outlives a restart.
    signal.alarm(LONGEST_SECONDS)
    address, notices = json.load(sys.stdin)
    if word := objection(address):
        print(word)
        return
    with ThreadPoolExecutor(AT_ONCE) as pool:
        words = set(pool.map(partial(send, address), notices))
    print(min(words - {"sent"}, default="sent"))


if __name__ == "__main__":
    main()
