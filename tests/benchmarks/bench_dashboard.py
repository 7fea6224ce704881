"""The real server's speed and memory at ten times the data: the residents, and then the days.

It fails if Today takes more than twice as long with ten times the residents.
Name a folder to keep the invented records there for the next run.
"""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial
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

RESIDENTS, DAYS, TIMES, ROUNDS = 30, 365, 10, 15
MOST_FOR_TODAY = 2
HOMES = ("usual", "wider", "longer")


def multiply(db, source, home):
    """Copies a home's play: for more residents on the same days, or its own in earlier years."""

    def new(column):
        return f"copy || {column}"

    def earlier(column):
        return f"date({column}, (-{DAYS} * number) || ' days') || substr({column}, 11)"

    of_session = {"session_id": new("session_id")}
    tables = {
        "residents": {"id": new("id"), "roster_id": new("roster_id"), "unit": new("unit")},
        "sessions": {"id": new("id"), "seq": f"seq * {TIMES} + number"},
        "participants": of_session,
        "turns": {"id": new("id"), **of_session},
        "alerts": {"id": new("id"), **of_session},
        "impressions": of_session,
        "tallies": of_session,
        "goals": {},
    }
    if home == "wider":
        for table in ("participants", "alerts", "goals"):
            tables[table] = {**tables[table], "resident_id": new("resident_id")}
    else:
        tables["sessions"] |= {name: earlier(name) for name in ("day", "started_at")}
        tables["sessions"]["seq"] = "seq - number * (select max(seq) from source.sessions)"
        tables["alerts"]["raised_at"] = earlier("raised_at")
    copies = ", ".join(f"({number}, '{number or ''}')" for number in range(TIMES))
    db.attach("source", source)
    for pragma in ("cache_size = -200000", "synchronous = off", "foreign_keys = off"):
        db.execute(f"pragma {pragma}")
    with writing(db):
        triggers = db.triggers_dict  # They would be most of the time that copying takes.
        for name in triggers:
            db.execute(f"drop trigger {name}")
        for table, changed in tables.items():
            columns = ", ".join(changed.get(name, name) for name in db[table].columns_dict)
            once = home == "longer" and table in ("residents", "goals")
            db.execute(
                f"""with copies (number, copy) as (values {"(0, '')" if once else copies})
                insert into main.{table} select {columns} from source.{table} cross join copies"""
            )
        for statement in triggers.values():
            db.execute(statement)


def prepare(folder, home):
    """Returns the pages to time, and the number of sessions."""
    (folder / home).mkdir(parents=True, exist_ok=True)
    with closing(open_database(folder / home / "shiritori.db")) as db:
        if not db["residents"].count:
            if home == HOMES[0]:
                fill_home(db, RESIDENTS, DAYS, datetime.now(JAPAN))
            else:
                multiply(db, folder / HOMES[0] / "shiritori.db", home)
            add_staff(db, ADMIN, admin=True)
        # A word to avoid in kanji makes the letter need the dictionary.
        resident = resident_by_roster_id(db, "DEMO-003").model_copy(update={"avoid": ("猫",)})
        save_resident(db, resident)
        unit = urlencode({"unit": resident.unit})
        pages = {
            "A resident's page": f"/residents/{resident.id}",
            "A resident's report": f"/reports/{resident.id}",
            "A unit's reports": f"/reports/unit?{unit}",
            "Today": "/",
            "The residents' list": "/residents",
            "All sessions": "/sessions",
            "A unit's letters": f"/letters/unit?{unit}",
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

    def cpu_seconds(self, path):
        """For a long request, so that the three servers can make theirs side by side."""

        def used():
            fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
            return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

        before = used()
        self.seconds(path)
        return used() - before

    def peak_mib(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024


def report(name, values, unit="", digits=0):
    usual, *larger = values
    figures = [f"{usual:,.{digits}f} {unit}".strip(), *(f"{each / usual:.2f}×" for each in larger)]
    print(f"| {name} | {' | '.join(figures)} |", flush=True)
    return larger[0] / usual


if __name__ == "__main__":
    with ExitStack() as stack:
        folder = Path(sys.argv[1] if sys.argv[1:] else stack.enter_context(TemporaryDirectory()))
        pages, sessions = zip(*(prepare(folder, home) for home in HOMES), strict=True)
        beside = stack.enter_context(ThreadPoolExecutor())
        servers = [Server(folder / home, stack) for home in HOMES]
        print(
            f"| | {RESIDENTS} residents, {DAYS} days | {TIMES}× the residents | {TIMES}× the days |"
        )
        print("| --- | --- | --- | --- |")
        report("Sessions", sessions)
        wider = {}
        for name in pages[0]:
            # Taking turns spreads the machine's moods over all three.
            rounds = [
                [server.seconds(paths[name]) for server, paths in zip(servers, pages, strict=True)]
                for _ in range(ROUNDS)
            ]
            medians = [1000 * median(times) for times in zip(*rounds, strict=True)]
            wider[name] = report(name, medians, "ms")
        for suffix in ("csv", "xlsx"):
            times = beside.map(
                partial(Server.cpu_seconds, path=f"/sessions/export.{suffix}"), servers
            )
            report(f"Exporting everything as `.{suffix}`", times, "CPU s", 1)
        report("The server's peak memory", [server.peak_mib() for server in servers], "MiB")
    if wider["Today"] > MOST_FOR_TODAY:
        sys.exit(
            f"Today takes {wider['Today']:.2f} times as long with {TIMES} times the residents."
        )
