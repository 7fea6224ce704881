import socket
import subprocess
from contextlib import contextmanager

import pytest

from support.appliance import SHIRITORI
from support.dashboard import eventually, free_port

pytestmark = pytest.mark.slow


@contextmanager
def running():
    with subprocess.Popen([SHIRITORI, "run"], stdout=subprocess.PIPE, text=True) as table:
        try:
            awaited = {"Table:", "Dashboard:"}
            while awaited:
                line = table.stdout.readline()
                assert line, f"it ended before printing {awaited}"
                awaited.discard(line.split()[0])
            yield table
        finally:
            table.terminate()


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_home_has_one_table_and_a_killed_one_leaves_nothing_in_the_way(tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setenv("SHIRITORI_MODELS", str(tmp_path / "no models"))
    monkeypatch.setenv("SHIRITORI_MICROPHONE", "no such card")
    monkeypatch.setenv("SHIRITORI_DASHBOARD_PORT", str(port))
    monkeypatch.setenv("SHIRITORI_TABLE_PORT", str(free_port()))
    with running() as table:
        monkeypatch.setenv("SHIRITORI_TABLE_PORT", str(free_port()))
        second = subprocess.run([SHIRITORI, "run"], capture_output=True, text=True, timeout=60)
        assert (second.returncode, second.stderr.count("\n")) == (1, 1)
        assert "already running" in second.stderr
        assert is_open(port)
        table.kill()
        eventually(lambda: not is_open(port))
    with running():
        assert is_open(port)
