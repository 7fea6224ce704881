"""A home's network, in namespaces of the test's own: a hub, and tables wired to its bridge."""

import ctypes
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

CLONE_NEWNET = 0x40000000
HUB_ADDRESS = "192.168.77.1"


class Network(ExitStack):
    """It touches nothing outside its namespaces, and goes with them."""

    def __init__(self, tables):
        super().__init__()
        self._tables = tables

    def __enter__(self):
        super().__enter__()
        for node in ("hub", *self._tables):
            if subprocess.run(["ip", "netns", "add", _name(node)], capture_output=True).returncode:
                self.close()
                pytest.skip("needs the right to make network namespaces")
            self.callback(subprocess.run, ["ip", "netns", "delete", _name(node)], check=True)
            _ip(node, "link set lo up")
        _ip("hub", "link add lan type bridge")
        _ip("hub", f"address add {HUB_ADDRESS}/24 dev lan")
        _ip("hub", "link set lan up")
        for number, table in enumerate(self._tables, 11):
            _ip("hub", f"link add to-{table} type veth peer name eth0 netns {_name(table)}")
            _ip("hub", f"link set to-{table} master lan up")
            _ip(table, f"address add 192.168.77.{number}/24 dev eth0")
            _ip(table, "link set eth0 up")
        return self

    def cut(self, table):
        """Packets vanish, and neither end is told."""
        _ip("hub", f"link set to-{table} nomaster")

    def mend(self, table):
        _ip("hub", f"link set to-{table} master lan")

    def command(self, node, *arguments):
        return ["nsenter", f"--net=/run/netns/{_name(node)}", *map(str, arguments)]

    def move_thread_to(self, node):
        with Path("/run/netns", _name(node)).open() as namespace:
            assert ctypes.CDLL(None).setns(namespace.fileno(), CLONE_NEWNET) == 0


def _name(node):
    return f"shiritori-test-{os.getpid()}-{node}"


def _ip(node, arguments):
    subprocess.run(["ip", "-n", _name(node), *arguments.split()], check=True)
