"""`shiritori-dashboard serve`."""

import ctypes
import logging
import signal
import sys
from contextlib import ExitStack, closing, suppress

import click
from flask import Flask
from waitress import create_server
from waitress.server import BaseWSGIServer

from shiritori_core.errors import Refusal
from shiritori_core.first_run import setup_code
from shiritori_core.protocol.invitation import DEFAULT_PORT
from shiritori_core.records.database import Unavailable, open_database
from shiritori_core.settings import load_settings
from shiritori_core.watchdog import watch_server
from shiritori_dashboard.app import create_app
from shiritori_dashboard.upkeep.housekeeping import start_housekeeping
from shiritori_dashboard.web.security import LARGE_UPLOAD_BYTES, LOOPBACK_NAMES

# Enough that a few exports, or a table that hangs, leave threads for alerts.
THREADS = 12
M_ARENA_MAX = -8  # from glibc's malloc.h
EVERY_ADDRESS = "0.0.0.0"
PLAIN_HTTP = (
    "This is plain HTTP, which others on the network can read. It answers only under the address"
    " above, which SHIRITORI_DASHBOARD_URL sets."
)


log = logging.getLogger(__name__)


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="The port.  [default: 8080]")
@click.option("--host", help="The IPv4 address to use.  [default: 127.0.0.1]")
@click.option("--hub", is_flag=True, help="Also run the broker that other tables join.")
@click.option("--broker-port", type=click.IntRange(1, 65535), help="Its port.  [default: 8883]")
def serve(port: int | None, host: str | None, hub: bool, broker_port: int | None) -> None:
    """Serve the dashboard."""
    if broker_port and not hub:
        raise click.UsageError("--broker-port needs --hub.")
    # A proxy serves the pages to the building, but tables come straight to the broker.
    broker_host, host = host or EVERY_ADDRESS, host or "127.0.0.1"
    _share_one_heap()
    settings = load_settings()
    port = port or settings.dashboard_port
    address = f"http://{'127.0.0.1' if host == EVERY_ADDRESS else host}:{port}/"
    if host not in LOOPBACK_NAMES and not settings.dashboard_url:
        settings = settings.model_copy(update={"dashboard_url": address})
    with ExitStack() as held:
        code = None
        try:
            # While a connection is open SQLite keeps its WAL index, which a full disk can't make.
            held.enter_context(closing(open_database(settings.database)))
            code = setup_code(settings)
        except Unavailable as trouble:
            log.warning("%s", trouble)  # Calls for staff must still get through.
        app = create_app(settings)
        server = listen(app, host, port)
        if hub:
            from shiritori_dashboard.hub.hub import Hub

            app.extensions["watch"] = Hub(settings, broker_host, broker_port or DEFAULT_PORT)
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the broker ends first
        held.enter_context(app.extensions["watch"].running())
        click.echo(f"Dashboard: {settings.dashboard_url or address}")
        if code:
            click.echo(f"First-run code (確認コード): {code}")
        if host not in LOOPBACK_NAMES:
            click.echo(PLAIN_HTTP, err=True)
        watch_server(f"{address}static/logo.svg")
        start_housekeeping(settings)
        server.run()


def listen(app: Flask, host: str, port: int) -> BaseWSGIServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        return create_server(
            app,
            host=host,
            port=port,
            ipv6=False,
            threads=THREADS,
            connection_limit=400,
            # Up to here a page explains the upload limit. Beyond it the body isn't even read.
            max_request_body_size=LARGE_UPLOAD_BYTES,
        )
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot serve the dashboard on {host}:{port}: {error}") from None


def _share_one_heap() -> None:
    """glibc otherwise keeps a heap for each thread. Other C libraries have no such setting."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
