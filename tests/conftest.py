import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from shiritori_core.settings import load_settings
from shiritori_dashboard.accounts import passwords
from shiritori_dashboard.upkeep.backups import passphrases
from shiritori_dashboard.web import dictionary_process
from support.debian import stand_ins_for_test_packages
from support.ports import free_ports, refuse_other_ports

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

KEPT_VARIABLES = {"SHIRITORI_MODELS", "SHIRITORI_SPEECH", "SHIRITORI_TALK"}
SLOW_FIXTURES = {"site", "launch_chromium", "recogniser", "speech", "https"}
SLOW_MARKS = {"long", "real_scrypt"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        marks = {mark.name for mark in item.iter_markers()}
        if SLOW_FIXTURES & set(item.fixturenames) or SLOW_MARKS & marks:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True, scope="session")
def only_own_ports():
    with pytest.MonkeyPatch.context() as patch:
        refuse_other_ports(patch)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home, its ports, or the settings of whoever runs it."""
    for name in os.environ.keys() - KEPT_VARIABLES:
        if name.startswith("SHIRITORI_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SHIRITORI_HOME", str(tmp_path / "home"))
    for name, port in zip(("TABLE", "DASHBOARD"), free_ports(2), strict=True):
        monkeypatch.setenv(f"SHIRITORI_{name}_PORT", str(port))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def cheap_key_stretching(request, monkeypatch):
    """Hashing a password or a passphrase is slow on purpose. `real_scrypt` tests keep it so."""
    if not request.node.get_closest_marker("real_scrypt"):
        monkeypatch.setattr(passwords, "METHOD", "scrypt:256:8:1")
        monkeypatch.setattr(passphrases, "COST", 4)


@pytest.fixture(autouse=True)
def dictionaries_in_this_process(request, monkeypatch):
    """The dashboard starts a process for each look-up. Only `slow` tests wait for that."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(
            dictionary_process, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1)
        )


@pytest.fixture(scope="session")
def missing_programs(tmp_path_factory):
    return stand_ins_for_test_packages(tmp_path_factory.mktemp("missing"))


@pytest.fixture(autouse=True)
def only_what_setup_installs(request, monkeypatch, missing_programs):
    """`make quick` must pass after `make setup` alone, whatever else this machine has."""
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setenv("PATH", str(missing_programs), prepend=os.pathsep)


@pytest.fixture
def settings(home):
    return load_settings()


@pytest.fixture
def db(settings):
    from shiritori_core.records.database import open_database

    database = open_database(settings.database)
    yield database
    database.close()


@pytest.fixture(scope="session")
def speech():
    folder = os.environ.get("SHIRITORI_SPEECH")
    if not folder or not (Path(folder) / "index.tsv").exists():
        pytest.skip("needs real recordings: set SHIRITORI_SPEECH to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def real_talk():
    folder = os.environ.get("SHIRITORI_TALK")
    if not folder or not (Path(folder) / "trial.txt").exists():
        pytest.skip("needs real conversation: set SHIRITORI_TALK to its folder")
    return Path(folder).resolve()


@pytest.fixture(scope="module")
def launch_chromium():
    """Playwright's own event loop blocks async tests, so a module has one kind or the other."""
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    assert executable, "Chromium is missing: `make test` installs it"
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=executable, args=["--disable-gpu", "--disable-quic", *flags]
        )


@pytest.fixture(scope="module")
def browser(launch_chromium):
    chromium = launch_chromium()
    yield chromium
    chromium.close()
