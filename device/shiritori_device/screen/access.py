"""Who may see and drive the table. Behind a proxy every address is loopback, so none is trusted."""

import asyncio
import secrets
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from typing import Literal, TypeVar

from aiohttp import web
from sqlite_utils import Database
from yarl import URL

from shiritori_core.addresses import is_network_number
from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import live_token
from shiritori_core.records import tablets
from shiritori_core.records.database import open_database
from shiritori_core.screen_address import DEVICE_COOKIE, LOOPBACK, screen_key
from shiritori_core.settings import Settings
from shiritori_device.table import Table

Visitor = Literal["dashboard", "device", "tablet"]
Result = TypeVar("Result")

TABLET_COOKIE = "__Host-shiritori_tablet"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it
GUESSES_A_MINUTE = 5  # at a pairing code, by everyone: behind the proxy, all clients look alike
UNREADABLE = (sqlite3.Error, OSError, Refusal)


async def with_records(settings: Settings, job: Callable[[Database], Result]) -> Result:
    """Runs off the event loop, so that a slow disk never holds up the game."""

    def run() -> Result:
        with closing(open_database(settings.database)) as db:
            return job(db)

    return await asyncio.to_thread(run)


def _same(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, secret)


class Door:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._bearer = f"Bearer {live_token(settings)}"
        self._key = screen_key(settings)
        self._known_tablets: set[str] = set()
        self._guesses: deque[float] = deque(maxlen=GUESSES_A_MINUTE)
        self._tablet_origin = _https_origin(settings.table_url) if settings.table_url else None
        origins = [URL(f"http://{name}:{settings.table_port}") for name in (LOOPBACK, "localhost")]
        origins += filter(None, [self._tablet_origin])
        self._origins = {origin.host_port_subcomponent: str(origin) for origin in origins}

    def refuse_other_sites(self, request: web.Request) -> None:
        """Host stops a rebound name. Origin stops another site, even on another local port."""
        own = self._origin_of(request)
        if own is None:
            raise web.HTTPMisdirectedRequest(text="This address is not the table's.")
        if request.headers.get("Origin", own) != own:
            raise web.HTTPForbidden(text="Another site may not use the table.")

    def is_for_tablets(self, request: web.Request) -> bool:
        return (self._origin_of(request) or "").startswith("https://")

    def _origin_of(self, request: web.Request) -> str | None:
        host = request.host.lower()
        if self._tablet_origin and is_network_number(number := host.partition(":")[0]):
            origin = self._tablet_origin.with_host(number)
            return str(origin) if host == origin.host_port_subcomponent else None
        return self._origins.get(host)

    def opens_with(self, request: web.Request, key: str) -> bool:
        return not self.is_for_tablets(request) and _same(key, self._key)

    def allows_a_guess(self) -> bool:
        now = time.monotonic()
        if len(self._guesses) == GUESSES_A_MINUTE and now - self._guesses[0] < 60:
            return False
        self._guesses.append(now)
        return True

    async def visitor(self, request: web.Request) -> Visitor | None:
        if self.is_for_tablets(request):
            return "tablet" if await self._is_paired(request.cookies.get(TABLET_COOKIE)) else None
        if _same(request.headers.get("Authorization", ""), self._bearer):
            return "dashboard"
        return "device" if _same(request.cookies.get(DEVICE_COOKIE, ""), self._key) else None

    def remember_device(self, response: web.StreamResponse) -> None:
        response.set_cookie(
            DEVICE_COOKIE, self._key, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax"
        )

    def remember_tablet(self, response: web.StreamResponse, token: str) -> None:
        response.set_cookie(
            TABLET_COOKIE, token, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax", secure=True
        )

    async def _is_paired(self, token: str | None) -> bool:
        if not token:
            return False
        try:
            paired = await with_records(self._settings, lambda db: tablets.is_paired(db, token))
        except UNREADABLE:
            # A tablet in use must still be able to call staff when the records fail.
            return token in self._known_tablets
        (self._known_tablets.add if paired else self._known_tablets.discard)(token)
        return paired


def _https_origin(address: str) -> URL:
    try:
        url = URL(address)
        if url.scheme == "https" and url.path == "/":
            return url.origin()
    except ValueError:
        pass
    raise Refusal(f"SHIRITORI_TABLE_URL must be like https://shiritori.local:8443, not {address}")


DOOR = web.AppKey("door", Door)
SETTINGS = web.AppKey("settings", Settings)
TABLE = web.AppKey("table", Table)


async def admit(request: web.Request, *allowed: Visitor) -> Visitor:
    visitor = await request.app[DOOR].visitor(request)
    if visitor is None or visitor not in allowed:
        raise web.HTTPUnauthorized(text="The table doesn't know this visitor.")
    return visitor
