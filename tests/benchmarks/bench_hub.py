"""A real hub with 5 and with 50 tables and 1,000 residents, beside a lone table's dashboard.

One table is real, and calls. Another is `shiritori sync`, bringing a year of records. The rest are
simulated: each is in mid-session, reports each second, sends turns and follows the hub's state.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil

from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.protocol.messages import Batch, Beacon, Exchange, Report, digest, version_of
from shiritori_core.records.database import new_id, open_database, timestamp, writing
from shiritori_core.settings import Settings
from shiritori_dashboard.demo.home import fill_home
from shiritori_dashboard.hub.invitations import invite
from shiritori_device.sync.client import HubClient
from shiritori_device.sync.joining import join
from support.appliance import SHIRITORI, column
from support.dashboard import ADMIN, PASSWORD, add_staff, free_port
from support.hub import until
from support.played import JAPAN
from support.screen import Device, silent_table

RESIDENTS, DAYS = 1000, 7
BROUGHT_RESIDENTS = 24  # about eight sessions a day, for a year
CALLS, PAGES, ROUNDS = 8, 5, 15
TURN_EVERY, TURNS_IN_A_SESSION = 10, 40
PATIENCE = 600


class Dashboard:
    def __init__(self, settings, stack, *options):
        port = free_port()
        self.address = f"http://127.0.0.1:{port}"
        home = {"SHIRITORI_HOME": settings.home, "SHIRITORI_TABLE_PORT": str(settings.table_port)}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "shiritori_dashboard", "serve", "--port", str(port), *options],
            env=os.environ | home,
            stdout=subprocess.PIPE,
        )
        stack.callback(self.process.wait)
        stack.callback(self.process.terminate)
        self.process.stdout.readline()
        self.browser = build_opener(HTTPCookieProcessor, ProxyHandler({}))
        token = re.search('name="csrf_token"[^>]* value="(.*?)"', self.get("/login"))[1]
        form = urlencode({"name": ADMIN, "password": PASSWORD, "csrf_token": token})
        self.browser.open(f"{self.address}/login", form.encode()).read()

    def get(self, path):
        with self.browser.open(self.address + path) as reply:
            return reply.read().decode()

    def shows_a_call(self):
        return "/answer" in json.loads(self.get("/live?touched"))["parts"]["alerts"]

    def today_seconds(self):
        def once():
            began = time.perf_counter()
            assert "csrf" in self.get("/")
            return time.perf_counter() - began

        return median(once() for _ in range(ROUNDS))

    def peak_mib(self):
        """With the broker's."""
        process = psutil.Process(self.process.pid)
        statuses = (Path(f"/proc/{each.pid}/status") for each in (process, *process.children()))
        peaks = (re.search(r"VmHWM:\s+(\d+)", each.read_text()) for each in statuses)
        return sum(int(peak[1]) for peak in peaks) / 1024


def call_seconds(dashboard, device, going_on=lambda: True):
    """Until the banner is in a page's answer. Pages ask each second, evenly out of step."""

    def page(began, number):
        due = began + (number + 0.5) / PAGES
        while True:
            time.sleep(max(0, due - time.monotonic()))
            if dashboard.shows_a_call():
                return time.monotonic() - began
            due += 1

    times = []
    with ThreadPoolExecutor(PAGES) as pages:
        for _ in range(CALLS):
            began = time.monotonic()
            device.call(device.table.act, Action(kind="call"))
            measured = list(pages.map(page, [began] * PAGES, range(PAGES)))
            (call,) = device.status().alerts
            device.call(device.table.answer_alert, call.id, None)
            until(lambda: not dashboard.shows_a_call())
            if not going_on():
                break
            times += measured
    return mean(times), len(times) // PAGES


class SimulatedTable:
    def __init__(self, settings, member, residents, status, holds):
        self.client = HubClient(settings, member, self._on_beacon)
        self.residents, self.status, self.holds = residents, status, dict(holds)
        self.chance, self.received, self.hubs_state = Random(member.table_id), 0, ""

    def run(self, over):
        with self.client:
            self.client.connection.wait_for("connected", seconds=PATIENCE)
            second, own_state = self.chance.randrange(TURN_EVERY * TURNS_IN_A_SESSION), ""
            self._exchange(self._new_session())
            records = []
            while not over.wait(1):
                second += 1
                self.client.send("report", Report(status=self.status))
                if second % TURN_EVERY == 0:
                    self._exchange(records + self._turns(second))
                    is_over = second % (TURN_EVERY * TURNS_IN_A_SESSION) == 0
                    records = self._new_session() if is_over else []
                if self.hubs_state not in ("", own_state):
                    self._exchange([])
                    own_state = version_of(self.holds)

    def _on_beacon(self, _kind, payload):
        self.hubs_state = Beacon.model_validate_json(payload).state

    def _new_session(self):
        self.session = {
            "id": new_id(), "kind": "solo", "mode": "gentle", "rules": "{}", "theme_id": "food",
            "theme_name": "食べ物", "started_at": timestamp(), "day": timestamp()[:10],
            "seconds": 0, "ending": None, "activity": "shiritori",
            "seats": [{"position": 0, "resident_id": self.chance.choice(self.residents)}],
        }  # fmt: skip
        self.status = self.status | {"session": self.status["session"] | {"id": self.session["id"]}}
        return [("session", self.session)]

    def _turns(self, second):
        turn = {
            "session_id": self.session["id"], "game": 1, "kind": "word", "wanted": "り",
            "heard": "林檎", "reading": "りんご", "confidence": 0.9, "verdict": "ok", "accepted": 1,
            "hint_level": 0, "level": 2, "answer_seconds": 4, "via": "voice", "elapsed": second,
            "activity": "shiritori", "position": 0,
        }  # fmt: skip
        is_over = second % (TURN_EVERY * TURNS_IN_A_SESSION) == 0
        return [
            ("turn", turn | {"id": new_id(), "seq": second, "speaker": "resident"}),
            ("turn", turn | {"id": new_id(), "seq": second + 1, "speaker": "device"}),
            ("progress", self.session | {"seconds": second, "ending": "time" if is_over else None}),
        ]

    def _exchange(self, records):
        upto = self.received + len(records)
        batch = Batch(
            after=self.received, upto=upto, obeyed=digest([]), residents=[], records=records
        )
        asked = {"batch": batch} if records else {"holds": self.holds}
        receipt = self.client._ask(Exchange(id=new_id(), stream="simulated", **asked))
        self.received = receipt.received
        self.holds |= {item.key: item.digest for item in receipt.items}


def new_home(folder, source=None):
    if source:
        shutil.copytree(source.home, folder)
    folder.mkdir(exist_ok=True)
    return Settings(home=folder, table_port=free_port())


def invented(folder, residents, days, prefix=""):
    settings = new_home(folder)
    with closing(open_database(settings.database)) as db, writing(db):
        fill_home(db, residents, days, datetime.now(JAPAN))
        db.execute("update residents set roster_id = ? || roster_id", [prefix])
        add_staff(db, ADMIN, admin=True)
    return settings


def lone_table(folder, roster):
    with ExitStack() as stack:
        settings = new_home(folder, roster)
        device = stack.enter_context(Device(settings, silent_table(settings)))
        dashboard = Dashboard(settings, stack)
        today, (call, _) = dashboard.today_seconds(), call_seconds(dashboard, device)
        figures = {"call": call, "today": today, "memory": dashboard.peak_mib()}
        device.call(device.table.start, StartRequest())
        return figures, device.status().model_dump(mode="json")


def hub(folder, tables, roster, year, playing):
    folder.mkdir()
    with ExitStack() as stack:
        settings, over = new_home(folder / "hub", roster), threading.Event()
        options = ("--hub", "--host", "127.0.0.1", "--broker-port", str(free_port()))
        dashboard = Dashboard(settings, stack, *options)
        db = stack.enter_context(closing(open_database(settings.database)))
        homes = [new_home(folder / str(n), year if n == 1 else None) for n in range(tables)]
        threads = stack.enter_context(ThreadPoolExecutor(tables))
        stack.callback(over.set)
        joining = [
            threads.submit(join, each, invite(settings, db, each.home.name, previewed=False))
            for each in homes
        ]
        members = [each.result() for each in joining]
        with (
            closing(open_database(homes[0].database)) as own,
            HubClient(homes[0], members[0]) as link,
        ):
            link.catch_up(own)
            holds = dict(own.execute("select key, digest from shared"))
        device = stack.enter_context(Device(homes[0], silent_table(homes[0])))
        residents = column(db, "select id from residents")
        simulated = [
            threads.submit(SimulatedTable(*each, residents, playing, holds).run, over)
            for each in zip(homes[2:], members[2:], strict=True)
        ]
        linked = "select count(distinct device_id) from sessions where origin = 'linked'"
        until(lambda: column(db, linked) == [tables - 2], PATIENCE)
        figures = {"today": dashboard.today_seconds(), "call": call_seconds(dashboard, device)[0]}

        home = {"SHIRITORI_HOME": homes[1].home}
        with subprocess.Popen(
            [SHIRITORI, "sync"], env=os.environ | home, stdout=subprocess.PIPE
        ) as sync:
            with closing(open_database(homes[1].database)) as bringer:
                received = f"select received from hub_tables where id = '{members[1].table_id}'"
                until(lambda: column(db, received) != [0], PATIENCE)
                began, (last,) = time.monotonic(), column(bringer, "select max(seq) from outbox")

            def uploading():
                return column(db, received) < [last]

            figures["call in bulk"], figures["calls"] = call_seconds(dashboard, device, uploading)
            until(lambda: not uploading(), PATIENCE)
            figures |= {"upload": time.monotonic() - began, "records": last}
            assert sync.wait() == 0
        figures["memory"] = dashboard.peak_mib()
        over.set()
        for each in simulated:
            each.result()
        assert column(db, "select sum(dropped) from hub_tables") == [0]
        return figures


def main(folder):
    with ProcessPoolExecutor(1) as beside:
        inventing = beside.submit(invented, folder / "year", BROUGHT_RESIDENTS, 365, prefix="B")
        roster, year = invented(folder / "roster", RESIDENTS, DAYS), inventing.result()
    lone, playing = lone_table(folder / "lone", roster)
    five, fifty = (hub(folder / f"{n} tables", n, roster, year, playing) for n in (5, 50))
    print("| | A lone table | 5 tables | 50 tables |\n| --- | --- | --- | --- |")
    for name, key, baseline, scale, unit in (
        ("From a call to the banner", "call", "call", 1000, "ms"),
        ("The same, during the upload", "call in bulk", "call", 1000, "ms"),
        ("Today", "today", "today", 1000, "ms"),
        ("Peak memory, with the broker's", "memory", "memory", 1, "MiB"),
    ):
        ratios = " | ".join(f"{each[key] / lone[baseline]:.2f}×" for each in (five, fifty))
        print(f"| {name} | {lone[baseline] * scale:.0f} {unit} | {ratios} |")
    uploads = (f"{each['upload']:.0f} s, with {each['calls']} calls" for each in (five, fifty))
    print(f"| Uploading {five['records']:,} records | | {' | '.join(uploads)} |")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
