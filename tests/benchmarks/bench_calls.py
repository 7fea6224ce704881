"""How long a call for staff takes to show on an open dashboard page, in Chromium."""

import os
import random
import shutil
import socket
import tempfile
import threading
import time
from datetime import UTC, datetime
from statistics import median

from playwright.sync_api import sync_playwright

from shiritori_core.protocol.live import Action
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.database import new_id, open_database
from shiritori_core.settings import load_settings
from shiritori_dashboard.app import create_app
from shiritori_dashboard.commands.serve import listen
from support.dashboard import ADMIN, add_staff, free_port, sign_in
from support.screen import Device, silent_table

CALLS = 10
POLL_SECONDS = 1


def report(page, state, call):
    chance, delays = random.Random(0), []
    for _ in range(CALLS):
        page.wait_for_timeout(chance.uniform(0, 2000))
        began = time.monotonic()
        call()
        page.wait_for_function("() => document.querySelector('.call')")
        delays.append(time.monotonic() - began)
        with page.expect_navigation():
            page.click(".call button")
    worst = max(delays)
    print(f"| {state} | {median(delays):.1f} s | {worst:.1f} s | {worst / POLL_SECONDS:.1f}× |")


def main(home):
    os.environ.update(SHIRITORI_HOME=home, SHIRITORI_TABLE_PORT=str(free_port()))
    settings = load_settings()
    db = open_database(settings.database)
    add_staff(db, ADMIN, admin=True)
    server = listen(create_app(settings), "127.0.0.1", 0)
    threading.Thread(target=server.run, daemon=True).start()

    def call_in_the_records():
        save_alert(db, Alert(id=new_id(), reason="help", raised_at=datetime.now(UTC)))

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=f"http://127.0.0.1:{server.effective_port}")
        sign_in(page)
        page.goto("/settings")
        print("| The table is | Median | Longest | Longest ÷ polling interval |")
        print("| --- | --- | --- | --- |")
        with Device(settings, silent_table(settings)) as device:
            report(page, "Running", lambda: device.call(device.table.act, Action(kind="call")))
        report(page, "Stopped", call_in_the_records)
        with socket.create_server(("127.0.0.1", settings.table_port)):
            report(page, "Hung", call_in_the_records)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
