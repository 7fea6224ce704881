"""Other sites and unpaired tablets, in Chromium. The tablet comes through a real Caddy."""

import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from yarl import URL

from shiritori_core.records import tablets
from support.screen import open_page, start_game

TRY_THE_TABLE = """async (table) => {
    const read = await fetch(`${table}/api/status`, { credentials: "include" }).then(
        (response) => response.text(), () => null);
    const post = { method: "POST", body: "{}", mode: "no-cors", credentials: "include" };
    await fetch(`${table}/api/start`, post).catch(() => null);
    const opens = (path) => new Promise((done) => {
        const socket = new WebSocket(table.replace("http", "ws") + path);
        socket.onopen = () => done(true);
        socket.onerror = () => done(false);
    });
    return [read !== null, await opens("/screen/live"), await opens("/screen/sound")];
}"""


def test_the_bare_address_says_what_to_do(browser, device):
    with open_page(browser, device.origin) as page:
        expect(page.locator("main")).to_contain_text("make run")
        assert device.address.partition("key=")[2] not in page.content()
        page.goto(device.address)
        page.goto(device.origin)
        expect(page.locator("#guest")).to_be_visible()


def test_another_site_in_the_same_browser_can_neither_read_nor_drive(page, device, neighbour):
    other = page.context.new_page()
    other.goto(neighbour)
    assert other.evaluate(TRY_THE_TABLE, device.origin) == [False, False, False]
    assert device.status().session is None

    # The same script does all of it from the table's own page.
    assert page.evaluate(TRY_THE_TABLE, device.origin) == [True, True, True]
    assert device.status().session is not None


@pytest.fixture
def neighbour(tmp_path):
    """A site on another local port: the hardest case, as it is sent the table's cookie too."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def https(settings, tmp_path):
    assert shutil.which("caddy"), "Caddy is missing: `make test` installs it"
    (tmp_path / "Caddyfile").write_text(f"""{{
        admin off
        skip_install_trust
        auto_https disable_redirects
    }}
    {settings.table_url} {{
        bind 127.0.0.1
        tls internal
        reverse_proxy 127.0.0.1:{settings.table_port}
    }}""")
    folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    with subprocess.Popen(["caddy", "run"], cwd=tmp_path, env=os.environ | folders) as caddy:
        try:
            wait_for_certificate(URL(settings.table_url).port)
            yield settings.table_url
        finally:
            caddy.kill()


def wait_for_certificate(port):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    for _ in range(300):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as plain:
            return context.wrap_socket(plain, server_hostname="localhost").close()
        time.sleep(0.1)
    raise TimeoutError("Caddy didn't start")


def test_a_tablet_works_only_while_it_is_paired(browser, device, db, https):
    with open_page(browser, https, ignore_https_errors=True) as page:
        assert page.evaluate(TRY_THE_TABLE, https)[1:] == [False, False]
        assert device.status().session is None
        page.fill("#code", "0000")
        page.click("button")
        expect(page.get_by_role("alert")).to_contain_text("使えません")

        page.goto(f"{https}/?code={tablets.offer_code(db, '食堂')}")
        page.click("button")
        expect(page.locator("#dashboard-qr img")).to_be_visible()
        expect(page.locator("#first-run")).to_be_hidden()
        start_game(page)
        expect(page.locator("#answers")).to_be_visible()

        tablets.unpair(db, tablets.list_tablets(db)[0].id)
        expect(page.locator("h1").first).to_have_text("このタブレットを登録します")
