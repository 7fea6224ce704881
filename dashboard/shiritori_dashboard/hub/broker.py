"""Runs Mosquitto. It stores no message, and its files hold keys and random IDs alone."""

import base64
import hashlib
import logging
import os
import re
import secrets
import shutil
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from shiritori_core.errors import Refusal
from shiritori_core.polling import polling
from shiritori_core.protocol.membership import write_whole
from shiritori_core.protocol.messages import EVERY_TABLE, LARGEST_UP, down, up

FOLDER = "broker"
HUB_USER = "hub"
PASSWORDS, CERTIFICATE, KEY = "passwords", "certificate.pem", "key.pem"
LARGEST_PACKET = 4 * LARGEST_UP  # The largest theme goes down in one piece.
START_SECONDS = 30
RESTART_SECONDS = 0.5
HASH_ROUNDS = 101  # Mosquitto's own default. Every password is random.

# Paths are relative, so that no home's name can upset it. As root it would otherwise become a
# user who can't read the home.
CONFIGURATION = f"""\
user root
persistence false
retain_available false
allow_anonymous false
password_file {PASSWORDS}
acl_file access
max_packet_size {LARGEST_PACKET}
max_queued_bytes {8 * LARGEST_PACKET}
set_tcp_nodelay true
log_dest stderr
log_timestamp false
listener {{port}} {{host}}
max_connections 500
certfile {CERTIFICATE}
keyfile {KEY}
"""
ACCESS = f"""\
pattern write {up("%u", "+")}
pattern read {down("%u", "+")}
pattern read {EVERY_TABLE}
user {HUB_USER}
topic readwrite #
"""
_RUNNING = re.compile(r"mosquitto version \S+ running")
_OVERSIZED = re.compile(r"Client (\w+)-\w+ disconnected due to (oversize|malformed) packet")

log = logging.getLogger(__name__)


class Keys(NamedTuple):
    certificate: str
    key: str


def new_keys() -> Keys:
    command = [_program("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt"]
    command += ["ec_paramgen_curve:P-256", "-nodes", "-keyout", "-", "-days", "20000"]
    made = subprocess.run([*command, "-subj", "/CN=shiritori hub"], capture_output=True, text=True)
    key, mark, certificate = made.stdout.partition("-----BEGIN CERTIFICATE-----")
    if made.returncode or not certificate:
        raise Refusal(f"Cannot make the hub's certificate: {' '.join(made.stderr.split())}")
    return Keys(mark + certificate, key)


def keys_in(folder: Path) -> Keys | None:
    files = (folder / CERTIFICATE, folder / KEY)
    return Keys(*(file.read_text() for file in files)) if all(map(Path.exists, files)) else None


def hash_password(password: str, salt: bytes | None = None) -> str:
    """As `mosquitto_passwd` does, but with no password on a command line."""
    salt = salt or secrets.token_bytes(12)
    hashed = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, HASH_ROUNDS)
    return f"$7${HASH_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(hashed).decode()}"


class Broker:
    """It is started again if it dies, and dies with this process, however that ends."""

    def __init__(self, folder: Path, host: str, port: int, on_dropped: Callable[[str], None]):
        self._folder, self._port, self._on_dropped = folder, port, on_dropped
        self._command = [_program("setpriv"), "--pdeathsig", "KILL", _program("mosquitto")]
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        self._running = self._outdated = self._stopping = False
        self._tried = threading.Event()
        self._last_lines: deque[str] = deque(maxlen=3)
        self._write("mosquitto.conf", CONFIGURATION.format(host=host, port=port))
        self._write("access", ACCESS)

    @contextmanager
    def running(self) -> Iterator[None]:
        """On a thread that lasts, since the system kills the child when its parent thread ends."""
        with polling("Mosquitto can't be run", self._run, RESTART_SECONDS, START_SECONDS):
            try:
                self._tried.wait(START_SECONDS)
                if not self._running:
                    cause = " ".join(line for line in self._last_lines if line.startswith("Error"))
                    raise Refusal(
                        f"Mosquitto can't start on port {self._port}. {cause}"
                        " Choose a free port with --broker-port."
                    )
                yield
            finally:
                self._stopping = True
                self._signal(signal.SIGKILL)

    def use_keys(self, keys: Keys) -> None:
        """A restore may bring back those that the tables know."""
        if self._write(CERTIFICATE, keys.certificate) | self._write(KEY, keys.key):
            self._signal(signal.SIGKILL)

    def admit(self, hashes: Mapping[str, str]) -> None:
        """On reading them again, Mosquitto disconnects whoever's password no longer holds."""
        if self._write(PASSWORDS, "".join(f"{user}:{each}\n" for user, each in hashes.items())):
            self._outdated = True
            self._reload()

    def _reload(self) -> None:
        if self._running and self._outdated:  # Any earlier, the signal would kill it.
            self._outdated = False
            self._signal(signal.SIGHUP)

    def _signal(self, number: int) -> None:
        with self._lock:
            if self._process:
                self._process.send_signal(number)

    def _write(self, name: str, text: str) -> bool:
        """Only if it differs, so that a hub with a full disk still starts."""
        path = self._folder / name
        if differs := not path.exists() or path.read_text() != text:
            write_whole(path, text)
        return differs

    def _run(self) -> None:
        with self._lock:
            if self._stopping:
                return
            self._outdated = False
            process = self._process = subprocess.Popen(
                [*self._command, "-c", "mosquitto.conf"],
                cwd=self._folder,
                env={},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                errors="replace",
                start_new_session=True,
            )
        with process:
            for line in process.stderr or ():
                self._last_lines.append(line.strip())
                if _RUNNING.match(line):
                    self._running = True
                    self._reload()
                    self._tried.set()
                elif dropped := _OVERSIZED.match(line):
                    self._on_dropped(dropped[1])
        if self._running and not self._stopping:
            log.warning("Mosquitto stopped, and is being started again.")
        self._running = False
        self._tried.set()


def _program(name: str) -> str:
    path = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/usr/local/sbin", "/usr/bin"])
    if found := shutil.which(name, path=path):
        return found
    raise Refusal(f"A hub needs {name}. Run: sudo apt-get install mosquitto openssl util-linux")
