"""Where calls end up: a real HTTP server on loopback, and gpiozero's mock pins."""

import email
import json
import threading
from email import policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest

from support.ports import free_ports

# Run by the relay's own process as it starts, so that a test sees its pins.
WATCH_PINS = """
import os, sys, time
if "shiritori_core.calls.channels.relay" in sys.orig_argv:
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
        self.notices, self.requests, self.status = [], [], 200
        self.replies = []  # (status, headers, body), used up before `status` is
        self.pages = {}  # the JSON that a GET finds, by path
        self.answering = threading.Event()
        self.answering.set()
        self.host = f"127.0.0.1:{self.server_port}"
        self.origin = f"http://{self.host}"
        self.ntfy = {"service": "ntfy", "server": self.origin, "topic": "calls", "token": ""}
        self.address = f"json://{self.host}/calls"

    @property
    def messages(self):
        return [notice["message"] for notice in self.notices]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        inbox, body = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        reply = inbox.replies.pop(0) if inbox.replies else None
        inbox.requests.append(self)
        inbox.notices.append(json.loads(body) if body[0] == "{" else dict(parse_qsl(body)))
        inbox.answering.wait()
        self._reply(*reply or (inbox.status, {}, "{}"))

    def do_GET(self):
        self._reply(200, {}, json.dumps(self.server.pages.get(self.path, {})))

    def _reply(self, status, headers, body):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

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


@pytest.fixture
def mail_server():
    """It takes the password `p@ss:w/rd`, and knows no recipient called `typo`."""
    from aiosmtpd.controller import Controller
    from aiosmtpd.smtp import AuthResult

    class Mailbox:
        async def handle_RCPT(self, _server, _session, envelope, address, _options):
            if address.startswith("typo@"):
                return "550 No such user"
            envelope.rcpt_tos.append(address)
            return "250 OK"

        async def handle_DATA(self, _server, _session, envelope):
            server.mails.append(email.message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    def log_in(*arguments):
        return AuthResult(success=arguments[-1].password == b"p@ss:w/rd", handled=False)

    def start(**options):
        nonlocal server
        options |= {"authenticator": log_in, "auth_require_tls": False}
        server = Controller(Mailbox(), "127.0.0.1", free_ports(1)[0], **options)
        server.mails = []
        server.start()
        return server

    server = None
    yield start
    server.stop()
