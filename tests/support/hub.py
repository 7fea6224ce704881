"""A hub on a real Mosquitto, and its tables: in this process, each with a home of its own."""

import time
from contextlib import ExitStack, closing

from shiritori_core.protocol.membership import membership
from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings
from shiritori_dashboard.hub import invitations
from shiritori_dashboard.hub.hub import Hub
from shiritori_device.sync.client import HubClient
from shiritori_device.sync.joining import join
from support.dashboard import free_port
from support.screen import Device, silent_table


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Site(ExitStack):
    """`with Site(settings) as site`. For pages, set `app.extensions["watch"] = site.hub`."""

    def __init__(self, settings):
        super().__init__()
        self.settings, self.port = settings, free_port()
        self._running, self._homes = ExitStack(), 0

    def __enter__(self):
        super().__enter__()
        self.db = self.enter_context(closing(open_database(self.settings.database)))
        self.callback(self.stop)
        self.start()
        return self

    def start(self):
        self.hub = self._running.enter_context(Hub(self.settings, "127.0.0.1", self.port).running())

    def stop(self):
        self._running.close()

    def invite(self, name="さくら", unit="", previewed=False):
        return invitations.invite(self.settings, self.db, name, unit, previewed=previewed)

    def lone_table(self):
        self._homes += 1
        home = self.settings.home.with_name(f"table-{self._homes}")
        home.mkdir()
        return TableHome(self, Settings(home=home, table_port=free_port()))

    def table(self, name="さくら", unit=""):
        """One that has joined and caught up, and isn't running."""
        return self.lone_table().join(self.invite(name, unit))


class TableHome:
    def __init__(self, site, settings):
        self.site, self.settings = site, settings
        self.open()

    def open(self):
        self.db = self.site.enter_context(closing(open_database(self.settings.database)))

    @property
    def member(self):
        return membership(self.settings)

    @property
    def id(self):
        return self.member.table_id

    def join(self, invitation):
        join(self.settings, invitation)
        self.sync()
        return self

    def sync(self):
        with HubClient(self.settings, self.member) as client:
            client.catch_up(self.db)

    def run(self):
        """A `Device` with no sound, once the hub has heard from it."""
        device = self.site.enter_context(Device(self.settings, silent_table(self.settings)))
        until(lambda: self.site.hub.status(self.id))
        return device
