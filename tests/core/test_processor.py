"""A processor that lacks an instruction gets one plain line."""

import platform
import subprocess
import sys

import pytest

UNDEFINED = {"x86_64": "0f0b", "aarch64": "00000000"}  # on every processor of its kind
PROGRAM = """
import ctypes, mmap, sys
import {package}
page = mmap.mmap(-1, 4096, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
page.write(bytes.fromhex(sys.argv[1]))
address = ctypes.addressof(ctypes.c_char.from_buffer(page))
{call}
"""
HOLDING_THE_LOCK = "ctypes.PYFUNCTYPE(None)(address)()"
IN_A_LIBRARYS_THREAD = """
libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
libc.pthread_create(ctypes.byref(thread), None, ctypes.c_void_p(address), None)
libc.pthread_join(thread, None)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("package", "call"),
    [("shiritori_device.cli", IN_A_LIBRARYS_THREAD), ("shiritori_dashboard.cli", HOLDING_THE_LOCK)],
    ids=["table", "dashboard"],
)
def test_an_illegal_instruction_is_explained(package, call):
    program = PROGRAM.format(package=package, call=call)
    command = [sys.executable, "-c", program, UNDEFINED[platform.machine()]]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith("Error: This processor lacks an instruction")
