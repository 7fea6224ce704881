"""Runs in the virtual machine, whose QEMU has no touch screen to offer.

It plugs one into the kernel and taps it at X Y, each a fraction of the glass.
"""

import fcntl
import struct
import subprocess
import sys
import time
from pathlib import Path

# From linux/uinput.h and linux/input-event-codes.h.
SET_EVENT, SET_KEY, SET_AXIS, SET_PROPERTY = 0x40045564, 0x40045565, 0x40045567, 0x4004556E
CREATE, KEY, AXIS, TOUCH, DIRECT = 0x5501, 1, 3, 0x14A, 1
SIZE = 1000

subprocess.run(["modprobe", "uinput"], check=True)
with Path("/dev/uinput").open("wb", buffering=0) as glass:
    abilities = [(SET_EVENT, KEY), (SET_EVENT, AXIS), (SET_KEY, TOUCH), (SET_PROPERTY, DIRECT)]
    for request, value in [*abilities, (SET_AXIS, 0), (SET_AXIS, 1)]:
        fcntl.ioctl(glass, request, value)
    glass.write(struct.pack("80s4HI2i1016x", b"Touch screen", 3, 1, 1, 1, 0, SIZE, SIZE))
    fcntl.ioctl(glass, CREATE)
    subprocess.run(["udevadm", "settle"], check=True)
    time.sleep(10)  # for Cage to open it; the test taps again if that wasn't enough
    x, y = (round(float(fraction) * SIZE) for fraction in sys.argv[1:])
    for events in ([(AXIS, 0, x), (AXIS, 1, y), (KEY, TOUCH, 1)], [(KEY, TOUCH, 0)]):
        glass.write(b"".join(struct.pack("16xHHi", *event) for event in [*events, (0, 0, 0)]))
        time.sleep(0.1)
    time.sleep(5)
