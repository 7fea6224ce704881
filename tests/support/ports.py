"""Keeps a test's own process from connecting to a port that no test has opened."""

import errno
import socket
from contextlib import ExitStack

# Bound in this process, if only to find a free one for a child. A test may add its launcher's.
OWN_PORTS = set()


def free_ports(count):
    with ExitStack() as held:
        probes = [held.enter_context(socket.socket()) for _ in range(count)]
        for probe in probes:
            probe.bind(("127.0.0.1", 0))
        return [probe.getsockname()[1] for probe in probes]


def refuse_other_ports(monkeypatch):
    bind, connect, connect_ex = socket.socket.bind, socket.socket.connect, socket.socket.connect_ex

    def is_tcp(sock):
        return sock.family in (socket.AF_INET, socket.AF_INET6) and sock.type == socket.SOCK_STREAM

    def is_foreign(sock, address):
        return is_tcp(sock) and address[1] not in OWN_PORTS

    def bind_and_note(sock, address):
        bind(sock, address)
        if is_tcp(sock):
            OWN_PORTS.add(sock.getsockname()[1])

    def connect_if_own(sock, address):
        if is_foreign(sock, address):
            raise ConnectionRefusedError(errno.ECONNREFUSED, f"No test opened port {address[1]}")
        connect(sock, address)

    def try_if_own(sock, address):
        return errno.ECONNREFUSED if is_foreign(sock, address) else connect_ex(sock, address)

    monkeypatch.setattr(socket.socket, "bind", bind_and_note)
    monkeypatch.setattr(socket.socket, "connect", connect_if_own)
    monkeypatch.setattr(socket.socket, "connect_ex", try_if_own)
