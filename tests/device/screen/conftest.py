import pytest
from playwright.sync_api import expect

from shiritori_core.settings import load_settings
from support.dashboard import app, free_port, served
from support.screen import Device, add_ring_theme, open_page, silent_table

__all__ = ["app", "served"]

expect.set_options(timeout=30_000)


@pytest.fixture
def settings(home, monkeypatch):
    monkeypatch.setenv("SHIRITORI_TABLE_URL", f"https://localhost:{free_port()}")
    monkeypatch.setenv("SHIRITORI_DASHBOARD_URL", "https://shiritori.local")
    return load_settings()


@pytest.fixture
def device(settings, db):
    """The real table and its server, with a voice that makes no sound."""
    add_ring_theme(db)
    with Device(settings, silent_table(settings)) as running:
        yield running


@pytest.fixture
def page(browser, device):
    with open_page(browser, device.address) as screen:
        yield screen
