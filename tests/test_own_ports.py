"""No test reaches a table, a dashboard or anything else that really runs on the machine."""

import asyncio
import socket

import pytest

from shiritori_core.settings import Settings
from support.ports import OWN_PORTS


async def test_only_a_port_that_a_test_opened_can_be_reached():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        socket.create_connection(address).close()
        OWN_PORTS.remove(address[1])
        with pytest.raises(ConnectionRefusedError, match="No test opened"):
            socket.create_connection(address)
        with pytest.raises(ConnectionRefusedError, match="No test opened"):
            await asyncio.open_connection(*address)
        with socket.socket() as probe:
            assert probe.connect_ex(address) != 0


def test_the_programs_that_a_test_starts_get_ports_of_its_own():
    assert {Settings().table_port, Settings().dashboard_port} <= OWN_PORTS
