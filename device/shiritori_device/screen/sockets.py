"""The page's two sockets: the table's status, and the sound of the one page that holds it."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web

from shiritori_device.screen.access import DOOR, admit
from shiritori_device.screen.api import shown_on_screen
from shiritori_device.sound.browser import BrowserLink
from shiritori_device.table import Table

MAX_SOCKETS = 32
MAX_FRAME_BYTES = 32_000  # a second of sound
MAX_UNSENT_CHUNKS = 50  # about five seconds; a page further behind than that loses sound
PING_SECONDS = 6.0
LOOK_SECONDS = 0.5  # for what changes without the table saying so, such as who holds the sound
REPEAT_SECONDS = 2.0  # an unchanged status is sent again, so that a page notices a dead line
RECHECK_SECONDS = 1.0  # the longest that an unpaired tablet stays connected
TAKEN_OVER = 4000  # a close code of our own, known to sound.js


class Sockets:
    def __init__(self, table: Table, browser_audio: BrowserLink) -> None:
        self._table = table
        self._audio = browser_audio
        self._open: set[web.WebSocketResponse] = set()
        self._holder: web.WebSocketResponse | None = None

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/screen/live", self._live), web.get("/screen/sound", self._sound)]

    async def close_all(self, _app: web.Application) -> None:
        await asyncio.gather(*(each.close(code=WSCloseCode.GOING_AWAY) for each in self._open))

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        socket = await self._accept(request)
        await self._serve(request, socket, self._send_status(socket))
        return socket

    async def _sound(self, request: web.Request) -> web.WebSocketResponse:
        socket = await self._accept(request)
        unsent: asyncio.Queue[bytes | None] = asyncio.Queue()

        def send(chunk: bytes | None) -> None:
            if unsent.qsize() < MAX_UNSENT_CHUNKS:
                unsent.put_nowait(chunk)

        earlier, self._holder = self._holder, socket
        self._audio.attach(send)
        try:
            if earlier is not None:
                await earlier.close(code=TAKEN_OVER, drain=False)
            await self._serve(request, socket, _send_sound(socket, unsent))
        finally:
            if self._holder is socket:
                self._holder = None
                self._audio.detach()
        return socket

    async def _accept(self, request: web.Request) -> web.WebSocketResponse:
        await admit(request, "device", "tablet")
        if len(self._open) >= MAX_SOCKETS:
            raise web.HTTPServiceUnavailable(text="Too many screens are open.")
        socket = web.WebSocketResponse(
            timeout=1, heartbeat=PING_SECONDS, max_msg_size=MAX_FRAME_BYTES, compress=False
        )
        await socket.prepare(request)
        return socket

    async def _serve(
        self,
        request: web.Request,
        socket: web.WebSocketResponse,
        sending: Coroutine[Any, Any, None],
    ) -> None:
        """Lasts until the page leaves, sending fails, or the visitor is no longer known."""
        self._open.add(socket)
        jobs = (self._receive(socket), sending, _while_known(request))
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with suppress(ConnectionError):
                ended.pop().result()
        finally:
            self._open.discard(socket)
            for task in tasks:
                task.cancel()

    async def _receive(self, socket: web.WebSocketResponse) -> None:
        async for message in socket:
            if socket is self._holder and message.type is WSMsgType.BINARY:
                self._audio.feed(message.data)

    async def _send_status(self, socket: web.WebSocketResponse) -> None:
        sent, sent_at = None, 0.0
        while True:
            status = shown_on_screen(self._table.status()) | {
                "sound_held": self._holder is not None,
                "microphone_wanted": self._audio.listening,
            }
            if status != sent or time.monotonic() - sent_at > REPEAT_SECONDS:
                sent, sent_at = status, time.monotonic()
                await socket.send_json(status)
                continue  # The table may have changed during the send.
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await self._table.changed()


async def _send_sound(socket: web.WebSocketResponse, unsent: asyncio.Queue[bytes | None]) -> None:
    while True:
        # An empty message tells the page to drop what it has queued.
        await socket.send_bytes(await unsent.get() or b"")


async def _while_known(request: web.Request) -> None:
    while await request.app[DOOR].visitor(request):
        await asyncio.sleep(RECHECK_SECONDS)
