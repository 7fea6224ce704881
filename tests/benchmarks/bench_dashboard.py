"""The real server's speed and memory with two years of records, at 30 residents and at 300.

Name a folder to keep the invented records there for the next run.
"""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from shiritori_core.records.database import open_database, writing
from shiritori_core.records.residents import resident_by_roster_id, save_resident
from shiritori_dashboard.demo.home import fill_home
from support.dashboard import ADMIN, PASSWORD, add_staff, free_port
from support.played import JAPAN

SIZES, DAYS, ROUNDS = (30, 300), 730, 9


def multiply(db, source, times):
    """Copies a home's residents and play several times over, interleaved as they'd be played."""

    def new(column):
        return f"copy || {column}"

    tables = {
        "residents": {"id": new("id"), "roster_id": new("roster_id"), "unit": new("unit")},
        "sessions": {"id": new("id"), "seq": f"seq * {times} + number"},
        "participants": {"session_id": new("session_id"), "resident_id": new("resident_id")},
        "turns": {"id": new("id"), "session_id": new("session_id")},
        "tallies": {"session_id": new("session_id")},
    }
    copies = ", ".join(f"({number}, '{number or ''}')" for number in range(times))
    db.attach("source", source)
    db.execute("pragma cache_size = -200000")
    with writing(db):
        for table, changed in tables.items():
            columns = ", ".join(changed.get(name, name) for name in db[table].columns_dict)
            db.execute(
                f"""with copies (number, copy) as (values {copies})
                insert into main.{table} select {columns} from source.{table} cross join copies"""
            )


def prepare(folder, size):
    """Returns the pages to time, and the number of sessions."""
    (folder / str(size)).mkdir(parents=True, exist_ok=True)
    with closing(open_database(folder / str(size) / "shiritori.db")) as db:
        if not db["residents"].count:
            if size == SIZES[0]:
                fill_home(db, size, DAYS, datetime.now(JAPAN))
            else:
                multiply(db, folder / str(SIZES[0]) / "shiritori.db", size // SIZES[0])
            add_staff(db, ADMIN, admin=True)
        # A word to avoid in kanji makes the letter need the dictionary.
        resident = resident_by_roster_id(db, "DEMO-003").model_copy(update={"avoid": ("猫",)})
        save_resident(db, resident)
        pages = {
            "A resident's page": f"/residents/{resident.id}",
            "Today": "/",
            "The residents' list": "/residents",
            "All sessions": "/sessions",
            "A unit's letters": "/letters/unit?" + urlencode({"unit": resident.unit}),
        }
        return pages, db["sessions"].count


class Server:
    def __init__(self, home, stack):
        port = free_port()
        self.address = f"http://127.0.0.1:{port}"
        self.process = subprocess.Popen(
            [sys.executable, "-m", "shiritori_dashboard", "serve", "--port", str(port)],
            env=os.environ
            | {"SHIRITORI_HOME": str(home), "SHIRITORI_TABLE_PORT": str(free_port())},
            stdout=subprocess.PIPE,
        )
        stack.callback(self.process.wait)
        stack.callback(self.process.terminate)
        self.process.stdout.readline()
        self.browser = build_opener(HTTPCookieProcessor, ProxyHandler({}))
        login = self.browser.open(f"{self.address}/login").read().decode()
        token = re.search('name="csrf_token"[^>]* value="(.*?)"', login)[1]
        form = urlencode({"name": ADMIN, "password": PASSWORD, "csrf_token": token})
        self.browser.open(f"{self.address}/login", form.encode()).read()

    def seconds(self, path):
        began = time.perf_counter()
        with self.browser.open(self.address + path) as reply:
            assert "/login" not in reply.url
            reply.read()
        return time.perf_counter() - began

    def peak_mib(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024


def report(name, small, large, unit="", digits=0):
    figures = " | ".join(f"{value:,.{digits}f} {unit}".strip() for value in (small, large))
    print(f"| {name} | {figures} | {large / small:.1f}× |", flush=True)


if __name__ == "__main__":
    with ExitStack() as stack:
        folder = Path(sys.argv[1] if sys.argv[1:] else stack.enter_context(TemporaryDirectory()))
        pages, sessions = zip(*(prepare(folder, size) for size in SIZES), strict=True)
        servers = [Server(folder / str(size), stack) for size in SIZES]
        print(f"| | {SIZES[0]} residents | {SIZES[1]} residents | Ratio |")
        print("| --- | --- | --- | --- |")
        report("Sessions", *sessions)
        for name in pages[0]:
            # Taking turns spreads the machine's moods over both.
            rounds = [
                [server.seconds(paths[name]) for server, paths in zip(servers, pages, strict=True)]
                for _ in range(ROUNDS)
            ]
            report(name, *(1000 * median(times) for times in zip(*rounds, strict=True)), "ms")
        for suffix in ("csv", "xlsx"):
            times = (server.seconds(f"/sessions/export.{suffix}") for server in servers)
            report(f"Exporting everything as `.{suffix}`", *times, "s", 1)
        report("The server's peak memory", *(server.peak_mib() for server in servers), "MiB")
