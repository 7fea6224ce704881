"""The device by its number, for a network that blocks `.local` names.

Answering under any number is safe: it takes a name for another site to pose as this one.
"""

from ipaddress import IPv4Address

import psutil
from yarl import URL


def as_reached(public: str | None, host: str | None) -> str | None:
    """The proxy's HTTPS address, under the number `host` if that is how a browser came."""
    if public and host and public.startswith("https://") and is_network_number(host):
        return str(URL(public).with_host(host))
    return public


def by_number(public: str | None) -> list[str]:
    """The same address on each network that the device is on, if it is a `.local` one."""
    if not (public and public.startswith("https://") and ".local" in public):
        return []
    up = {name for name, link in psutil.net_if_stats().items() if link.isup}
    return [
        str(URL(public).with_host(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and is_network_number(each.address)
    ]


def is_network_number(host: str) -> bool:
    try:
        return not IPv4Address(host).is_loopback
    except ValueError:
        return False
