"""Serves the live API and the table's page, on loopback only."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from shiritori_core.errors import Refusal
from shiritori_core.screen_address import LOOPBACK
from shiritori_core.settings import Settings
from shiritori_device.screen import api, menu, pages
from shiritori_device.screen.access import DOOR, SETTINGS, TABLE, Door
from shiritori_device.screen.sockets import Sockets
from shiritori_device.sound.browser import BrowserLink
from shiritori_device.table import Table

MAX_BODY_BYTES = 16_384
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self';"
        " frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@asynccontextmanager
async def serve_screen(
    table: Table, browser_audio: BrowserLink, settings: Settings, checks: api.Checks
) -> AsyncIterator[None]:
    app = web.Application(middlewares=[_guard], client_max_size=MAX_BODY_BYTES)
    app[DOOR], app[SETTINGS], app[TABLE], app[api.CHECKS] = Door(settings), settings, table, checks
    sockets = Sockets(table, browser_audio)
    app.add_routes([*pages.routes, *menu.routes, *api.routes, *sockets.routes()])
    app.router.add_static("/static", Path(__file__).with_name("static"))
    app.on_response_prepare.append(_add_headers)
    app.on_shutdown.append(sockets.close_all)

    # An access log would hold the key and the pairing codes.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await _listen(runner, settings.table_port)
        yield
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, port: int) -> None:
    try:
        await web.TCPSite(runner, LOOPBACK, port).start()
    except OSError as error:
        raise Refusal(
            f"The table can't listen on port {port}: {os.strerror(error.errno or 0)}."
            " Stop the program that uses it, or set SHIRITORI_TABLE_PORT."
        ) from None


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    request.app[DOOR].refuse_other_sites(request)
    try:
        return await handler(request)
    except Refusal as refusal:
        return web.json_response({"error": str(refusal)}, status=HTTPStatus.CONFLICT)
    except ValidationError as error:
        problem = error.errors()[0]
        message = ": ".join([*map(str, problem["loc"]), problem["msg"]])
        return web.json_response({"error": message}, status=HTTPStatus.BAD_REQUEST)


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
