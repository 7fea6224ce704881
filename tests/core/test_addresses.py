from socket import AF_INET, AF_INET6
from types import SimpleNamespace

import psutil

from shiritori_core.addresses import by_number


def test_the_numbers_shown_are_those_that_a_phone_could_reach(monkeypatch):
    links = {
        "lo": (True, AF_INET, "127.0.0.1"),
        "eth0": (False, AF_INET, "192.0.2.6"),
        "wlan0": (True, AF_INET, "192.0.2.7"),
        "wlan1": (True, AF_INET6, "fe80::1"),
    }
    up = {name: SimpleNamespace(isup=link[0]) for name, link in links.items()}
    held = {name: [SimpleNamespace(family=f, address=a)] for name, (_, f, a) in links.items()}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: up)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: held)
    assert by_number("https://shiritori.local") == ["https://192.0.2.7"]
    assert by_number("http://shiritori.local") == by_number(None) == []
