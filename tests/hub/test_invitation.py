import ssl
import subprocess
import sys

import jaconv
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shiritori_core.protocol.invitation import Invitation
from shiritori_core.protocol.membership import JoinRefused

CERTIFICATE, ANOTHER = (ssl.DER_cert_to_PEM_cert(each) for each in (b"one", b"another"))
USUAL = Invitation("192.168.255.20", 8883, "00123456789", "004321")


@given(st.ip_addresses(v=4), st.integers(1, 65535))
def test_an_invitation_reads_back_for_any_address(host, port):
    invitation = Invitation.new(str(host), port, CERTIFICATE)
    assert Invitation.read(str(invitation)) == invitation


def test_it_is_24_digits_however_they_are_typed():
    digits = str(USUAL).replace("-", "")
    assert len(digits) == 24
    wide = jaconv.h2z(digits, digit=True)
    for typed in (digits, wide, f" '{USUAL}'\n", str(USUAL).replace("-", "ー")):
        assert Invitation.read(typed) == USUAL


def test_one_wrong_digit_or_two_swapped_are_noticed():
    digits = str(USUAL).replace("-", "")
    slips = {digits[:n] + wrong + digits[n + 1 :] for n in range(24) for wrong in "0123456789"}
    slips |= {digits[:n] + digits[n + 1] + digits[n] + digits[n + 2 :] for n in range(23)}
    for slip in (*slips - {digits}, "", "さくら", "1" * 5000):
        with pytest.raises(JoinRefused, match="not an invitation"):
            Invitation.read(slip)


def test_it_knows_its_own_hub():
    invitation = Invitation.new("10.0.0.1", 8883, CERTIFICATE)
    assert invitation.is_from(CERTIFICATE) and not invitation.is_from(ANOTHER)


@pytest.mark.slow
def test_a_lone_table_and_its_dashboard_load_no_mqtt_client():
    script = """
import asyncio, sys
import shiritori_dashboard.cli, shiritori_device.cli
from shiritori_core.settings import load_settings
from shiritori_dashboard.app import create_app
from shiritori_device.table import Table
from shiritori_device.voice import SilentVoice

async def run():
    async with Table(load_settings(), SilentVoice()):
        await asyncio.sleep(0)

create_app(load_settings())
asyncio.run(run())
sys.exit("paho" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
