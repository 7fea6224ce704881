"""Takes the manual's pictures from the real table and dashboard, with the demo's residents.

Run `PYTHONPATH=tests .venv/bin/python -m support.screenshots`, and look at each in docs/images.
"""

import io
import os
import shutil
import threading
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from shiritori_core.protocol.live import Action, StartRequest
from shiritori_core.records.database import open_database
from shiritori_core.settings import load_settings
from shiritori_dashboard.app import create_app
from shiritori_dashboard.commands.serve import listen
from shiritori_dashboard.demo.home import fill_home
from shiritori_device.voice import SilentVoice
from support.dashboard import ADMIN, add_staff, eventually, sign_in
from support.ports import free_ports
from support.screen import Device, hold, open_page, silent_table

IMAGES = Path(__file__).parents[2] / "docs/images"
DESKTOP = {"width": 1200, "height": 780}
# With sound allowed from the start, no page asks to be touched.
FLAGS = ["--disable-gpu", "--autoplay-policy=no-user-gesture-required"]
PHONE = {"width": 390, "height": 560}


class ListeningVoice(SilentVoice):
    """Makes no sound, but has the screen show that it listens, as the real voice does."""

    async def open(self, ear, audio):
        self.ear = ear
        return await super().open(ear, audio)

    async def say(self, speech, style):
        self.ear.show("listening")


def save(page_or_part, name):
    picture = Image.open(io.BytesIO(page_or_part.screenshot(animations="disabled")))
    palette = picture.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    palette.save(IMAGES / f"{name}.png", optimize=True)


def first_id(db, query):
    return db.execute(query).fetchone()[0]


def record_pages(page, db):
    page.goto("/")
    save(page, "dashboard")
    latest = """
        select id from sessions where kind = 'solo' and activity = 'shiritori'
        and id not in (select session_id from alerts) order by day desc
    """
    page.goto(f"/sessions/{first_id(db, latest)}")
    save(page, "session")
    resident = first_id(db, "select id from residents where roster_id = 'DEMO-001'")
    page.goto(f"/residents/{resident}")
    save(page, "resident")
    page.goto(f"/groups/{first_id(db, 'select id from groups')}")
    save(page, "group")
    return resident


def act(device, **action):
    prompt = device.status().session.prompt
    device.call(device.table.act, Action(**action))
    eventually(lambda: device.status().session.prompt > prompt)


def a_game(screen, phone, device, resident):
    expect(screen.get_by_role("button", name="ゲストで遊ぶ")).to_be_visible()
    save(screen, "start")
    device.call(device.table.start, StartRequest(players=[resident], theme="food"))
    eventually(lambda: device.status().session.wants == "question")
    act(device, kind="yes")
    for _ in range(2):
        act(device, kind="word", text=device.status().session.choices[0].reading)
    expect(screen.locator("#wanted")).to_have_text(device.status().session.wanted)
    screen.wait_for_timeout(12_000)  # The captions follow the voice's pace.
    save(screen, "table")
    hold(screen, "button:visible:has-text('職員用')")
    save(screen, "staff-panel")
    screen.click("#staff-close")
    act(device, kind="call")
    phone.set_viewport_size(PHONE)
    phone.goto("/")
    expect(phone.get_by_role("button", name="対応します").first).to_be_visible()
    save(phone, "call")


def main(home):
    table_port, dashboard_port = free_ports(2)
    os.environ["SHIRITORI_HOME"] = home
    os.environ["SHIRITORI_TABLE_PORT"] = str(table_port)
    os.environ["SHIRITORI_DASHBOARD_PORT"] = str(dashboard_port)
    settings = load_settings()
    db = open_database(settings.database)
    fill_home(db, 12, 120, datetime.now(settings.time_zone))
    add_staff(db, ADMIN, admin=True)
    server = listen(create_app(settings), "127.0.0.1", dashboard_port)
    threading.Thread(target=server.run, daemon=True).start()
    table = silent_table(settings, ListeningVoice)
    with Device(settings, table) as device, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(base_url=f"http://127.0.0.1:{dashboard_port}", viewport=DESKTOP)
        page.set_default_timeout(120_000)
        expect.set_options(timeout=30_000)
        sign_in(page)
        resident = record_pages(page, db)
        with open_page(browser, device.address) as screen:
            a_game(screen, page, device, resident)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(folder)
