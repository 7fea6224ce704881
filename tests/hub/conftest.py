import pytest

from shiritori_core.protocol import connection
from shiritori_dashboard.hub import hub
from shiritori_device.sync import link
from support.hub import Site


@pytest.fixture
def site(settings, monkeypatch):
    """Everything looks and tries again sooner than in a home, so that tests wait less."""
    monkeypatch.setattr(connection, "SHORTEST_PAUSE", 0.02)
    monkeypatch.setattr(hub, "BEACON_EVERY", 0.2)
    monkeypatch.setattr(link, "POLL_EVERY", 0.1)
    with Site(settings) as running:
        yield running
