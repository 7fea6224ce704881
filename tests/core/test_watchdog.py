import asyncio
import socket
import threading
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from shiritori_core.watchdog import watch_event_loop, watch_server


@pytest.fixture
def systemd(monkeypatch):
    name = f"shiritori-test-{uuid.uuid4().hex}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind(f"\0{name}")
        channel.settimeout(20)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
        monkeypatch.setenv("WATCHDOG_USEC", "200000")
        yield channel


def falls_silent(channel):
    channel.settimeout(0.3)
    try:
        for _ in range(20):
            channel.recv(99)
    except TimeoutError:
        return True
    return False


async def test_beats_stop_while_the_loop_is_stuck(systemd):
    watching = asyncio.create_task(watch_event_loop())
    heard = [await asyncio.to_thread(systemd.recv, 99) for _ in range(3)]
    assert heard == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
    assert falls_silent(systemd)  # this call is what blocks the loop
    watching.cancel()


def test_beats_stop_when_the_server_stops_answering(systemd):
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        watch_server(f"http://127.0.0.1:{server.server_port}/")
        try:
            assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", *[b"WATCHDOG=1"] * 2]
        finally:
            server.shutdown()
        assert falls_silent(systemd)


async def test_without_systemd_it_returns_at_once(monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    monkeypatch.delenv("WATCHDOG_USEC", raising=False)
    assert await asyncio.wait_for(watch_event_loop(), 20) is None
