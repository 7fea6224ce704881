import pytest

from support.hub import Site


@pytest.fixture
def site(settings):
    with Site(settings) as running:
        yield running
