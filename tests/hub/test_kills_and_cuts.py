"""A hub and three real tables play on while the network is cut and processes are killed."""

import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings
from shiritori_dashboard.live.client import TableClient, TableDown
from support.appliance import SHIRITORI, column
from support.hub import until
from support.namespaces import Network
from support.played import add_resident

pytestmark = pytest.mark.long

TABLES = ("a", "b", "c")
FAULTS = {"cut": 40, "table": 20, "broker": 20, "hub": 20}
DASHBOARD = (sys.executable, "-m", "shiritori_dashboard")
PATIENCE = 300  # seconds


class Node:
    """A home, and the program that runs on it. A table has no models, and is played by touch."""

    def __init__(self, network, folder, name, *program):
        self.network, self.name, self.program = network, name, program
        self.settings = Settings(home=folder / name)
        self.settings.home.mkdir()
        self.environment = os.environ | {
            "SHIRITORI_HOME": str(self.settings.home),
            "SHIRITORI_MODELS": str(folder / "no models"),
            "SHIRITORI_MICROPHONE": "no such card",
        }
        self.process = None

    def call(self, *command):
        done = subprocess.run(
            self.network.command(self.name, *command), env=self.environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def restart(self):
        self.kill()
        command = self.network.command(self.name, *self.program)
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE)
        self.ready, self._turns = threading.Event(), self.db.table("turns").count
        threading.Thread(target=_await_line, args=(self.process, self.ready), daemon=True).start()

    def has_played(self):
        """Since it was last started."""
        time.sleep(0.05)
        return self.db.table("turns").count > self._turns + 2

    def kill(self):
        if self.process:
            assert self.process.poll() is None, f"{self.name} ended by itself"
            self.process.kill()
            self.process.wait()

    def broker(self):
        with suppress(psutil.Error):
            for child in psutil.Process(self.process.pid).children():
                if child.name() == "mosquitto" and child.status() != psutil.STATUS_ZOMBIE:
                    return child
        return None


def _await_line(process, ready):
    with process.stdout:
        for line in process.stdout:
            if line.startswith((b"Table:", b"Dashboard:")):
                ready.set()


def play(table, residents, over):
    """Through the table's live API. Returns the calls that it had held open for a second."""
    table.network.move_thread_to(table.name)
    client, chance, calls = TableClient(table.settings), random.Random(table.name), set()
    while not over.wait(0.4):
        with suppress(TableDown, Refusal):
            if (status := client.status()) is None:
                continue
            session = status.session
            if status.alerts:
                process = table.process
                over.wait(1)
                if (later := client.status()) and table.process is process:
                    calls |= {each.id for each in status.alerts if each in later.alerts}
                client.answer_alert(status.alerts[0].id, "森")
            elif session is None or session.state == "finished":
                client.start(StartRequest(players=[chance.choice(residents)], theme="food"))
            elif session.wants == "staff":
                client.act(Action(kind="resume"))
            elif session.wants == "question":
                client.act(Action(kind="yes"))
            elif session.choices and chance.random() < 0.85:
                client.act(Action(kind="word", text=chance.choice(session.choices).reading))
            elif session.wants == "word":
                client.act(Action(kind=chance.choice(["call", "call", "pass", "undo", "stop"])))
    return calls


def test_every_turn_and_call_reaches_the_hub_exactly_once(tmp_path):
    chance, over, done = random.Random(17), threading.Event(), Counter()
    with ExitStack() as stack:
        network = stack.enter_context(Network(TABLES))
        hub = Node(network, tmp_path, "hub", *DASHBOARD, "serve", "--hub")
        tables = [Node(network, tmp_path, name, SHIRITORI, "run") for name in TABLES]
        for node in (hub, *tables):
            node.db = stack.enter_context(closing(open_database(node.settings.database)))
            stack.callback(node.kill)
        residents = [add_resident(hub.db, f"山田 {n}子", consent="given").id for n in range(6)]
        hub.restart()
        assert hub.ready.wait(PATIENCE)
        for table in tables:
            table.call(SHIRITORI, "join", hub.call(*DASHBOARD, "invite", table.name))
            table.restart()
        players = stack.enter_context(ThreadPoolExecutor(len(tables)))
        stack.callback(over.set)
        games = [players.submit(play, table, residents, over) for table in tables]
        until(lambda: hub.db.table("turns").count, PATIENCE)

        faults, menders = list(Counter(FAULTS).elements()), []
        chance.shuffle(faults)
        stack.callback(lambda: [each.join() for each in menders])
        for fault in faults:
            time.sleep(chance.uniform(0.5, 3))
            # A fault counts only if it finds a table at play.
            playing = until(lambda: [each for each in tables if each.has_played()], PATIENCE)
            table = chance.choice(playing)
            if fault == "cut":
                network.cut(table.name)
                seconds = chance.choice([1, 2, 2, 3, 5, 25])  # The longest outlasts a connection.
                menders.append(threading.Timer(seconds, network.mend, [table.name]))
                menders[-1].start()
            elif fault == "table":
                table.restart()
            else:
                assert hub.ready.wait(PATIENCE)
                (hub.restart if fault == "hub" else until(hub.broker, PATIENCE).kill)()
            done[fault] += 1
        arrived_meanwhile = hub.db.table("turns").count
        over.set()
        seen = set().union(*(game.result() for game in games))
        for each in menders:
            each.join()

        def everything(db, device_id=None):
            own = "" if device_id is None else f"and device_id = '{device_id}'"
            theirs = f"select id from sessions where true {own}"
            return [
                db.execute(f"{query} order by 1").fetchall()
                for query in (
                    f"select id, seconds, ending from sessions where id in ({theirs})",
                    f"select * from turns where session_id in ({theirs})",
                    f"""select id, turn_id, kind from corrections where turn_id in
                        (select id from turns where session_id in ({theirs}))""",
                    f"""select id, session_id, resident_id, reason, raised_at, answered_at,
                        answered_by from alerts where id in ({stored_calls}) {own}""",
                )
            ]

        # The tables catch up by themselves.
        ids = dict(hub.db.execute("select name, id from hub_tables"))
        for table in tables:
            stored_calls = ", ".join(map(repr, column(table.db, "select id from alerts")))
            until(lambda t=table: everything(t.db) == everything(hub.db, ids[t.name]), PATIENCE)
            in_order = (
                "select id from sessions where origin = 'table' or device_id = ? order by seq"
            )
            orders = [list(each.db.execute(in_order, [ids[table.name]])) for each in (table, hub)]
            assert orders[0] == orders[1] and table.db.table("turns").count > 20
        calls = column(hub.db, "select id from alerts where reason != 'table_silent'")
        assert seen and seen <= set(calls)
        assert column(hub.db, "select dropped from hub_tables") == [0] * len(tables)
        assert column(hub.db, "pragma integrity_check") == ["ok"]
        assert done == FAULTS and arrived_meanwhile > 50
        counts = {name: hub.db.table(name).count for name in ("sessions", "turns", "alerts")}
        print(f"{dict(done)}: {counts}, {len(calls)} of the alerts from tables")
