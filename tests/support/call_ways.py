"""Where calls end up: a real HTTP server on loopback, and gpiozero's mock pins."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

# Run by the relay's own process as it starts, so that a test sees its pins.
WATCH_PINS = """
import os, sys, time
if "shiritori_core.calls.relay" in sys.orig_argv:
    from gpiozero.pins.mock import MockPin
    change = MockPin._change_state
    def noted(pin, state):
        if changed := change(pin, state):
            with open(os.environ["PIN_LOG"], "a") as log:
                print(pin.info.name, int(state), time.monotonic(), file=log)
        return changed
    MockPin._change_state = noted
"""


class Inbox(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.notices, self.logins, self.status = [], [], 200
        self.answering = threading.Event()
        self.answering.set()
        self.host = f"127.0.0.1:{self.server_port}"
        self.address = f"json://{self.host}/calls"

    @property
    def messages(self):
        return [notice["message"] for notice in self.notices]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.logins.append(self.headers["Authorization"])
        self.server.notices.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.answering.wait()
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def inbox():
    with Inbox() as server:
        server.handle_error = lambda *_: None  # A sender may have given up.
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


class Pins:
    def __init__(self, log):
        self._log = log

    @property
    def changes(self):
        """(pin, level, seconds) for each."""
        lines = self._log.read_text().splitlines()
        return [(pin, int(level), float(at)) for pin, level, at in map(str.split, lines)]

    @property
    def levels(self):
        return [level for _, level, _ in self.changes]


@pytest.fixture
def pins(tmp_path, monkeypatch):
    folder = tmp_path / "pins"
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(WATCH_PINS)
    (folder / "log").touch()
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setenv("PIN_LOG", str(folder / "log"))
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    return Pins(folder / "log")
