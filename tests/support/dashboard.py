"""Fixtures and helpers for the dashboard's tests."""

import re
import threading
import time
from datetime import datetime
from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe
from flask.testing import FlaskClient
from jinja2 import FileSystemBytecodeCache
from waitress import wasyncore
from werkzeug.security import generate_password_hash

from shiritori_core.records.themes import copy_theme
from shiritori_dashboard.accounts.staff import Staff, save_staff
from shiritori_dashboard.app import create_app
from shiritori_dashboard.commands.serve import listen
from shiritori_dashboard.demo import home as demo
from support.ports import free_ports

ADMIN = "管理 花子"
CARER = "介護 太郎"
PASSWORD = "a long password"
PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}


def free_port():
    return free_ports(1)[0]


@cache
def _quick_hash():
    return generate_password_hash(PASSWORD, "pbkdf2:sha256:1")


def add_staff(db, name, *, admin=False):
    return save_staff(db, Staff(name=name, password_hash=_quick_hash(), admin=admin))


def eventually(found, seconds=20):
    """The first true value of `found()`."""
    deadline = time.monotonic() + seconds
    while not (value := found()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def fill_home(db, settings, residents=3, days=20):
    demo.fill_home(db, residents, days, datetime.now(settings.time_zone))
    copy_theme(db, "fruit", "庭の果物")


def every_route(app, db):
    """(endpoint, method, path), with IDs from the records, or with unknown ones for no `db`."""
    values = {"filename": "logo.svg", "position": 0}
    tables = {"resident": "residents", "session": "sessions", "theme": "themes", "staff": "staff"}
    for name, table in tables.items() if db else ():
        values[f"{name}_id"] = next(db[table].rows, {"id": "unknown"})["id"]
    for row in db["groups"].rows if db else ():
        values["group_id"] = row["id"]
    addresses = app.url_map.bind("localhost")
    routes = []
    for rule in app.url_map.iter_rules():
        arguments = {name: values.get(name, "unknown") for name in rule.arguments}
        for first_choice, name in re.findall(r"<any\((\w+).*?\):(\w+)>", rule.rule):
            arguments[name] = first_choice
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            routes.append(
                (rule.endpoint, method, addresses.build(rule.endpoint, arguments, method))
            )
    return routes


class FormClient(FlaskClient):
    """Sends the CSRF token with each POST, as a page's form would."""

    def token(self):
        page = self.get("/no-such-page")
        if "csrf_token" not in page.text:
            page = self.get("/login", follow_redirects=True)
        return page.text.split('name="csrf_token" value="')[1].split('"')[0]

    def post(self, *args, **kwargs):
        kwargs.setdefault("headers", {"X-CSRFToken": self.token()})
        return super().post(*args, **kwargs)


def signed_in_client(app, name, password=PASSWORD):
    client = app.test_client()
    assert client.post("/login", data={"name": name, "password": password}).status_code == 302
    return client


def sign_in(page, name=ADMIN, password=PASSWORD):
    page.goto("/login")
    page.fill("#name", name)
    page.fill("#password", password)
    page.click("main button.primary")
    page.wait_for_selector("nav.tabs")


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    assert not serious, f"{page.url}: {serious}"


@pytest.fixture
def app(settings, db, tmp_path_factory):
    application = create_app(settings)
    # Compiling the templates afresh would be most of each test's time.
    compiled = str(tmp_path_factory.getbasetemp())
    application.jinja_env.bytecode_cache = FileSystemBytecodeCache(compiled)
    application.testing = True
    application.test_client_class = FormClient
    return application


@pytest.fixture
def admin(db):
    return add_staff(db, ADMIN, admin=True)


@pytest.fixture
def client(app, admin):
    """Signed in as the administrator."""
    return signed_in_client(app, ADMIN)


@pytest.fixture
def carer_client(app, admin, db):
    """Signed in as staff who are no administrator."""
    add_staff(db, CARER)
    return signed_in_client(app, CARER)


@pytest.fixture
def device(settings, db):
    """The real table and its server, with a silent voice."""
    from support.screen import Device, silent_table  # Slow to import, and few tests need it.

    with Device(settings, silent_table(settings)) as running:
        yield running


@pytest.fixture
def served(app):
    """The address of the dashboard, on its real server."""
    server = listen(app, "127.0.0.1", 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
    thread.join(5)


@pytest.fixture
def visitor(browser, served):
    """A Chromium page that isn't signed in. A script error or a CSP violation fails the test."""
    context = browser.new_context(base_url=served, viewport=DESKTOP)
    tab = context.new_page()
    faults = []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield tab
    context.close()
    assert not faults


@pytest.fixture
def page(visitor, admin):
    """A Chromium page, signed in as the administrator. It takes paths: `page.goto("/")`."""
    sign_in(visitor)
    return visitor
