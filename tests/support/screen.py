"""Runs the table's server on a thread of its own, for tests that drive it from outside."""

import asyncio
import threading
from contextlib import AsyncExitStack, contextmanager

from shiritori_core.health import check_disk
from shiritori_core.records.preferences import PlayDefaults, set_play_defaults
from shiritori_core.records.themes import create_theme
from shiritori_core.screen_address import screen_address
from shiritori_core.words.themes import Word
from shiritori_device.screen.server import serve_screen
from shiritori_device.sound.browser import BrowserLink
from shiritori_device.table import Table
from shiritori_device.voice import SilentVoice

SMALL = {"width": 800, "height": 480}
LARGE = {"width": 1280, "height": 800}

# Each word has exactly one that follows it, so a test knows the whole game.
RING = ["りんご", "ごりら", "らくだ", "だるま", "まつたけ", "けむり"]
RING_THEME = "ためしの輪"


def add_ring_theme(db):
    """The first word is the best known, so the device opens with it. The home plays shiritori."""
    set_play_defaults(db, PlayDefaults(activity="shiritori"))
    words = [Word(word, word, 5 if word == RING[0] else 3) for word in RING]
    return create_theme(db, RING_THEME, words)


def ring_word(kana):
    return next(word for word in RING if word.startswith(kana))


def silent_table(settings, voice=SilentVoice):
    async def parts(stack):
        return await stack.enter_async_context(Table(settings, voice())), BrowserLink()

    return parts


class Device:
    """`parts(stack)` gives the table and the browser's audio, afresh at each start."""

    def __init__(self, settings, parts):
        self.settings = settings
        self.origin = f"http://127.0.0.1:{settings.table_port}"
        self.address = screen_address(settings)
        self._parts = parts
        self._thread = None

    def start(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run(ready)), daemon=True)
        self._thread.start()
        assert ready.wait(60), "the table didn't start"

    def stop(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join(30)

    def call(self, function, *args):
        """Calls a function on the table's loop, where everything of the table's belongs."""

        async def run():
            result = function(*args)
            return await result if asyncio.iscoroutine(result) else result

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result(60)

    def status(self):
        return self.call(self.table.status)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    async def _run(self, ready):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        async with AsyncExitStack() as stack:
            self.table, self.audio = await self._parts(stack)
            checks = lambda: [check_disk(self.settings)]  # noqa: E731
            async with serve_screen(self.table, self.audio, self.settings, checks):
                ready.set()
                await self._stopping.wait()


@contextmanager
def open_page(browser, address, *, script="", **options):
    """A page in a browser profile of its own. A script error or a CSP violation fails the test."""
    context = browser.new_context(**{"viewport": SMALL, **options})
    context.set_default_timeout(30_000)
    context.add_init_script(script)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.goto(address)
    try:
        yield page
    finally:
        context.close()
    assert not faults


def tap(page, name):
    page.get_by_role("button", name=name).first.click()


def wanted(page):
    return page.locator("#wanted:visible").inner_text()


def start_game(page, who="ゲストで遊ぶ"):
    for name in (who, RING_THEME, "はじめる"):
        tap(page, name)


def hold(page, selector):
    """Presses until the button has acted, as staff do."""
    page.hover(selector)
    page.mouse.down()
    page.wait_for_selector(".held", state="detached")
    page.mouse.up()
