import re
import resource
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from click.testing import CliRunner

from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.database import open_database
from shiritori_dashboard.accounts.access_log import recent_accesses
from shiritori_dashboard.cli import main
from support.dashboard import ADMIN, CARER, PASSWORD, add_staff, free_port, signed_in_client

NEW = "a brand new password"


def reset(*arguments, password=NEW):
    return CliRunner().invoke(main, ["reset-password", *arguments], input=f"{password}\n" * 2)


class Browser:
    def __init__(self, address):
        self._address = address
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def get(self, path, data=None):
        with self._opener.open(self._address + path, data, timeout=30) as response:
            return response.read().decode()

    def submit(self, path, **fields):
        token = re.search(r'name="csrf_token" value="(.*?)"', self.get(path))[1]
        return self.get(path, urlencode(fields | {"csrf_token": token}).encode())


@contextmanager
def serving(*launcher):
    command = [sys.executable, "-Bm", "shiritori_dashboard", "serve", "--port", str(free_port())]
    with subprocess.Popen([*launcher, *command], text=True, stdout=subprocess.PIPE) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def assert_usable_without_writing(address):
    browser = Browser(address)
    assert "記録を保存できません" in browser.submit("login", name=ADMIN, password=PASSWORD)
    assert "/alerts/a1/answer" in browser.get("live")


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's writes")
@pytest.mark.slow
def test_serve_prints_the_code_and_runs_and_restarts_on_a_disk_that_takes_no_more(settings):
    with closing(open_database(settings.database)) as db:
        save_alert(db, Alert(id="a1", reason="pain", raised_at=datetime.now(UTC)))
    with serving() as (process, address):
        code = process.stdout.readline().split()[-1]
        account = {"code": code, "name": ADMIN, "password": PASSWORD, "again": PASSWORD}
        assert "管理者を登録しました" in Browser(address).submit("first-run", **account)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))
        assert_usable_without_writing(address)

    open_database(settings.database).close()
    with serving("prlimit", "--fsize=0") as (_, address):
        assert_usable_without_writing(address)


def test_a_port_in_use_is_one_clear_line(settings):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["serve", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 1
    assert re.fullmatch(r"Error: Cannot serve the dashboard on 127.0.0.1:\d+: .*\n", result.output)


@pytest.mark.slow
def test_the_server_loads_no_dictionary_and_no_llm_client():
    script = "import sys, shiritori_dashboard.cli as cli; from shiritori_core.settings import *;"
    script += "sys.modules['shiritori_dashboard.app'].create_app(load_settings());"
    script += "print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "flask" in loaded
    assert not {"openai", "sudachipy", "pykakasi", "shiritori_device"} & set(loaded)


def test_a_lost_password_is_reset_at_the_device(app, client, db):
    assert reset().exit_code == 0
    assert recent_accesses(db, limit=1)[0].subject == "パスワードの再設定"
    assert client.get("/settings").status_code == 302
    assert signed_in_client(app, ADMIN, NEW).get("/settings").status_code == 200


def test_a_reset_says_what_it_lacks(db):
    assert "no administrator yet" in reset().output
    add_staff(db, ADMIN, admin=True)
    add_staff(db, CARER, admin=True)
    assert "Name the account" in reset().output
    assert f"Administrators: {CARER}, {ADMIN}" in reset("nobody").output
    assert "8 to 200 characters" in reset(CARER, password="short").output
    assert reset(CARER).exit_code == 0
