import pytest

from shiritori_core.settings import Settings
from shiritori_device.hearing.recogniser import Recogniser


@pytest.fixture(scope="package")
def recogniser():
    return Recogniser(Settings(hearing_profile="standard"))
