"""An MQTT connection over TLS that comes back by itself. The only code that imports paho."""

import logging
import secrets
import socket
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, Literal, NamedTuple, Self

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from shiritori_core.protocol.messages import Message

KEEPALIVE_SECONDS = 10
CONNECT_SECONDS = 4
SHORTEST_PAUSE, LONGEST_PAUSE = 0.1, 2.0
NO_CHECK_TIME = 0x200000  # OpenSSL's flag: a table may wake in 1970, and asks the hub the time
REFUSALS = ("Not authorized", "Bad user name or password")

State = Literal["connecting", "connected", "unreachable", "refused"]

log = logging.getLogger(__name__)


class Login(NamedTuple):
    hosts: Sequence[str]
    port: int
    certificate: str
    username: str
    password: str


class Connection:
    """`on_message` gets a topic and a payload, on the connection's thread, and mustn't wait."""

    def __init__(
        self,
        login: Login,
        topics: Sequence[str] = (),
        on_message: Callable[[str, bytes], None] = lambda *_: None,
    ) -> None:
        self.login = login
        self.state: State = "connecting"
        self.host = login.hosts[0]
        self.on_state: Callable[[], object] = lambda: None  # on one of the connection's threads
        self._topics, self._on_message = topics, on_message
        self._client: Client | None = None
        self._changed = threading.Condition()
        self._closing, self._lost = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._keep_connected, name="mqtt", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._lost.set()

    def wait_for(self, *states: State, seconds: float) -> State:
        with self._changed:
            self._changed.wait_for(lambda: self.state in states, seconds)
            return self.state

    def send(self, topic: str, message: Message) -> None:
        """At most once. Whoever needs it to arrive waits for a reply."""
        self.send_bytes(topic, message.model_dump_json().encode())

    def send_bytes(self, topic: str, payload: bytes) -> None:
        if (client := self._client) and self.state == "connected":
            client.publish(topic, payload)

    def _keep_connected(self) -> None:
        pause = SHORTEST_PAUSE
        for attempt in count():
            self._lost = threading.Event()
            if self._closing.is_set():
                return
            # The address that last answered gets every other try, or all while it says no.
            hosts, looks_around = self.login.hosts, attempt % 2 and self.state != "refused"
            host = hosts[attempt // 2 % len(hosts)] if looks_around else self.host
            began = time.monotonic()
            self._set(self._connect(host))
            lasted = time.monotonic() - began > KEEPALIVE_SECONDS
            pause = SHORTEST_PAUSE if lasted else min(pause * 2, LONGEST_PAUSE)
            self._closing.wait(pause)

    def _connect(self, host: str) -> State:
        """Returns when the connection has ended."""
        login, lost = self.login, self._lost
        ending: State = "unreachable"

        def connected(client: Client, _data: Any, _flags: Any, code: ReasonCode, _: Any) -> None:
            nonlocal ending
            self.host = host
            if code.is_failure:
                ending = "refused" if str(code) in REFUSALS else "unreachable"
                lost.set()
                return
            if self._topics:
                client.subscribe([(topic, 0) for topic in self._topics])
            self._client = client
            self._set("connected")

        # Whoever could guess a client's ID could push that client off the broker.
        name = f"{login.username}-{secrets.token_hex(8)}"
        client = Client(CallbackAPIVersion.VERSION2, name, reconnect_on_failure=False)
        client.username_pw_set(login.username, login.password)
        client.tls_set_context(_trusting(login.certificate))
        client.connect_timeout = CONNECT_SECONDS
        client.on_connect, client.on_message = connected, self._deliver
        client.on_disconnect = lambda *_: lost.set()
        client.on_socket_open = _without_delay
        with suppress(OSError, ValueError):
            client.connect(host, login.port, KEEPALIVE_SECONDS)
            client.loop_start()
            lost.wait()
            self._client = None
            client.disconnect()
            client.loop_stop()
        return ending

    def _deliver(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        try:
            self._on_message(message.topic, bytes(message.payload))
        except Exception as error:  # Its text may quote the message.
            log.warning("A message was dropped (%s).", type(error).__name__)

    def _set(self, state: State) -> None:
        with self._changed:
            self.state = state
            self._changed.notify_all()
        if not self._closing.is_set():
            self.on_state()


def _trusting(certificate: str) -> ssl.SSLContext:
    """That one certificate, under any address and on any date."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_flags |= NO_CHECK_TIME
    context.load_verify_locations(cadata=certificate)
    return context


def _without_delay(_client: Client, _data: Any, sock: Any) -> None:
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
