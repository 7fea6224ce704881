"""`shiritori run`: the table, with the dashboard beside it."""

import asyncio
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress

import click
from filelock import FileLock, Timeout

from shiritori_core.errors import Refusal
from shiritori_core.health import Check
from shiritori_core.protocol.membership import is_joined
from shiritori_core.screen_address import screen_address
from shiritori_core.settings import Settings, load_settings
from shiritori_core.watchdog import watch_event_loop
from shiritori_device.checks import run_checks
from shiritori_device.hearing.models import missing_models
from shiritori_device.tasks import running


@click.command()
@click.option("--no-dashboard", is_flag=True, help="Run the table alone.")
def run(no_dashboard: bool) -> None:
    """Run the table and the dashboard, and print their addresses."""
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    settings = load_settings()
    alone = no_dashboard or is_joined(settings)  # Its dashboard is then the hub.
    with _only_table(settings), nullcontext() if alone else _dashboard():
        asyncio.run(_serve_table(settings))


@contextmanager
def _only_table(settings: Settings) -> Iterator[None]:
    """A second one would resume the live game. The system frees the lock when a table is killed."""
    with ExitStack() as held:
        with suppress(OSError):  # On a disk that takes no new file, play must still go on.
            try:
                held.enter_context(FileLock(settings.home / "table.lock", blocking=False))
            except Timeout:
                raise Refusal(
                    f"A table is already running on {settings.home}."
                    " Stop it, or give this one its own SHIRITORI_HOME."
                ) from None
        yield


@contextmanager
def _dashboard() -> Iterator[None]:
    """A process of its own, so that play outlives a fault in it."""
    environment = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
    command = [sys.executable, "-m", "shiritori_dashboard.beside_table"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as dashboard:
        try:
            yield
        finally:
            dashboard.terminate()


async def _serve_table(settings: Settings) -> None:
    from shiritori_device.agent.live_voice import LiveVoice
    from shiritori_device.screen.server import serve_screen
    from shiritori_device.table import Table

    stop = asyncio.Event()
    for name in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(name, stop.set)

    def checks() -> list[Check]:
        playing = table.is_playing()
        return run_checks(settings, recogniser=voice.recogniser, playing=playing, load_models=False)

    async with (
        LiveVoice(settings) as voice,
        Table(settings, voice) as table,
        serve_screen(table, voice.browser, settings, checks),
    ):
        if missing := missing_models(settings):
            click.echo(
                f"Speech models are missing ({', '.join(missing)}), so play is by touch only."
                " Run `shiritori setup` to fetch them.",
                err=True,
            )
        if not voice.has_sound_card():
            click.echo("No sound card was found: the table's page uses the browser's microphone.")
        click.echo(f"Table: {screen_address(settings)}")
        async with running(watch_event_loop()):
            await stop.wait()
