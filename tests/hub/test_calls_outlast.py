"""Calls are raised and answered while tables, the hub, the broker and the service come and go.

Every part is real: two tables, the hub, Mosquitto, SQLite, backups and the sender.
"""

import time
from random import Random

import pytest

from shiritori_core.calls import ledger
from shiritori_core.calls.outcomes import save_destination
from shiritori_core.protocol.live import Action
from shiritori_core.records.alerts import alerts_where
from shiritori_dashboard.live.client import TableClient
from shiritori_device.table import alerts, table
from support.backups import backed_up, restore
from support.call_ways import inbox
from support.hub import until
from support.screen import Device, silent_table

__all__ = ["inbox"]


class Home:
    """Each step does what staff or a fault would, and notes what must come of it."""

    def __init__(self, site, inbox, random):
        self.site, self.inbox, self.random = site, inbox, random
        joined = site.table()
        self.own = site.enter_context(Device(site.settings, silent_table(site.settings)))
        self.devices = {self.own: site.db, joined.run(): joined.db}
        self.stopped, self.hub_runs, self.backup = set(), True, None
        self.raised = {}  # each call's table
        self.answers = {}  # who may have been first: each side may answer while they are apart
        self.may_be_gone = set()

    def running(self):
        return [device for device in self.devices if device not in self.stopped]

    def call(self):
        for device in self.random.sample(self.running(), bool(self.running())):
            before = {each.id for each in device.status().recent_alerts}
            TableClient(device.settings).act(Action(kind="call"))
            (key,) = {each.id for each in device.status().recent_alerts} - before
            self.raised[key] = device

    def answer_at_a_table(self):
        for device in self.running():
            for call in device.status().alerts[:1]:
                device.call(device.table.answer_alert, call.id, "卓")
                self.answers.setdefault(call.id, set()).add("卓")

    def answer_on_a_page(self):
        for call in self.site.hub.open_calls()[-1:] if self.hub_runs else ():
            if self.site.hub.answer(call, "森"):
                self.answers.setdefault(call.id, set()).add("森")

    def switch_a_table(self):
        device = self.random.choice(list(self.devices))
        device.start() if device in self.stopped else device.stop()
        self.stopped ^= {device}

    def switch_the_hub(self):
        self.site.stop() if self.hub_runs else self.site.start()
        self.hub_runs = not self.hub_runs

    def kill_the_broker(self):
        if self.hub_runs and (process := self.site.hub._broker._process):
            process.kill()

    def switch_the_service(self):
        self.inbox.status = {200: 503, 503: 200}[self.inbox.status]

    def back_up(self):
        self.backup = backed_up(self.site.settings, self.site.db)

    def restore(self):
        """As with any record, the home's own finished calls from after the backup go."""
        if self.backup:
            self.may_be_gone |= {key for key in self.answers if self.raised[key] is self.own}
            restore(self.site.settings, self.backup)

    def nothing_rings_where_it_was_answered(self):
        ringing = [("森", self.site.hub.open_calls())] if self.hub_runs else []
        for who, calls in [*ringing, *(("卓", each.status().alerts) for each in self.running())]:
            assert [call for call in calls if who in self.answers.get(call.id, ())] == []

    def settle(self):
        for device in self.stopped:
            device.start()
        if not self.hub_runs:
            self.site.start()
        self.stopped, self.hub_runs, self.inbox.status = set(), True, 200
        until(lambda: self.seen() == self.expected())
        for device, db in self.devices.items():
            for row in alerts_where(db, "answered_at is not null"):
                assert row.answered_by in self.answers[row.id]
                assert db is self.site.db or self.raised[row.id] is device

    def expected(self):
        waiting = self.raised.keys() - self.answers.keys()
        kept = sorted(self.raised.keys() - self.may_be_gone)
        return {"ringing": waiting, "at tables": waiting, "notified": waiting, "recorded": kept}

    def seen(self):
        rows = alerts_where(self.site.db, "true")
        at_tables = [call for device in self.devices for call in device.status().alerts]
        return {
            "ringing": {call.id for call in self.site.hub.open_calls()},
            "at tables": {call.id for call in at_tables},
            "notified": {row.id if row.notices else None for row in rows if row.is_open_call},
            "recorded": sorted(row.id for row in rows if row.id not in self.may_be_gone),
        }


STEPS = {
    Home.call: 14,
    Home.answer_at_a_table: 4,
    Home.answer_on_a_page: 5,
    Home.switch_a_table: 4,
    Home.switch_the_hub: 4,
    Home.kill_the_broker: 1,
    Home.switch_the_service: 2,
    Home.back_up: 3,
    Home.restore: 4,
    Home.settle: 2,
}


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 9))]
)
def test_no_call_is_lost_or_doubled_and_an_answered_one_stays_answered(
    site, inbox, monkeypatch, seed
):
    monkeypatch.setattr(ledger, "MOST_A_MINUTE", 1000)
    monkeypatch.setattr(ledger, "FIRST_RETRY", 0.5)
    monkeypatch.setattr(alerts, "HUB_NOTIFIES_FOR", 1.0)
    monkeypatch.setattr(table, "UPKEEP_EVERY", 0.2)
    save_destination(site.settings, inbox.ntfy)
    random = Random(seed)
    home = Home(site, inbox, random)
    for step in random.sample(list(STEPS), counts=STEPS.values(), k=sum(STEPS.values())):
        print(step.__name__)
        step(home)
        home.nothing_rings_where_it_was_answered()
        time.sleep(random.choice([0, 0, 0.3]))
    home.settle()
    assert home.answers and len(home.raised) > 3
