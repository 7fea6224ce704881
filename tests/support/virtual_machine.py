"""A root, booted under systemd in QEMU. It has one emulated core and no network device."""

import json
import socket
import subprocess
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from uuid import uuid4

import av

from support.roots import FOLDER, run

PATIENCE = 1200  # seconds, for emulation on a busy machine
MOST_IN_A_SCRIPT = 60_000  # bytes, since Linux takes no argument over 128 KiB

KERNEL_OPTIONS = [
    "root=/dev/vda rw console=ttyS0 quiet systemd.wants=agent.service",
    # With fixed addresses, QEMU translates each library once and not for every process.
    "norandmaps mitigations=off init_on_alloc=0",
    "systemd.setenv=SHIRITORI_HEARING_PROFILE=light",
    # Debian 12's QEMU misreads one of the AVX2 instructions in NumPy's sorting.
    "systemd.setenv=NPY_DISABLE_CPU_FEATURES=X86_V3",
]

# Runs each script that arrives on a virtual serial port.
AGENT = """
import json, subprocess, time
port = open("/dev/virtio-ports/agent", "r+b", buffering=0)
lines = open(port.fileno(), closefd=False)
while True:
    if not (line := lines.readline()):
        time.sleep(0.2)
        continue
    number, script = json.loads(line)
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], capture_output=True,
                          text=True, errors="replace", stdin=subprocess.DEVNULL)
    reply = json.dumps([number, done.returncode, done.stdout, done.stderr]).encode() + b"\\n"
    while reply:
        reply = reply[port.write(reply):]
"""
AGENT_UNIT = """[Unit]
StartLimitIntervalSec=0
[Service]
ExecStart=/usr/bin/python3 /root/agent.py
Environment=LANG=C.UTF-8 HOME=/root
Restart=always
RestartSec=2
"""


def eventually(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(3)
    return found


class VirtualMachine:
    def __init__(self, root):
        self.root, self.folder = root, FOLDER / "machine"
        self.sound = self.folder / "speaker.wav"
        self._qemu = None

    def make_disk(self):
        run("rm", "-rf", self.folder)
        self.folder.mkdir()
        (self.root / "/root/agent.py").write_text(AGENT)
        (self.root / "/etc/systemd/system/agent.service").write_text(AGENT_UNIT)
        run("mke2fs", "-q", "-t", "ext4", "-d", self.root.path, self.folder / "disk", "12G")

    def power_on(self):
        options = {
            # KVM may open, and still not work, on a host that is itself virtual.
            "-accel": "tcg",
            "-cpu": "max,la57=off,smap=off,smep=off,pku=off",  # these only slow emulation
            # Time passes by instructions, so the units' own limits hold however busy the host is.
            "-icount": "shift=0",
            "-m": "4G",
            "-nic": "none",
            "-display": "none",
            "-kernel": self.root / "/vmlinuz",
            "-initrd": self.root / "/initrd.img",
            "-append": " ".join(KERNEL_OPTIONS),
            "-drive": "file=disk,format=raw,if=virtio",
            "-serial": "file:console.log",
            "-qmp": "unix:monitor,server=on,wait=off",
            "-chardev": "socket,id=agent,path=agent,server=on,wait=off",
            "-audiodev": f"wav,id=speaker,path={self.sound}",
        }
        devices = ["VGA,xres=800,yres=480", "qemu-xhci", "virtio-serial"]
        devices += ["virtserialport,chardev=agent,name=agent"]
        command = ["qemu-system-x86_64", "-audiodev", "none,id=silence"]
        command += [part for pair in options.items() for part in pair]
        command += [part for device in devices for part in ("-device", device)]
        self._qemu = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL)
        eventually(self._answers)

    def cut_power(self):
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def sh(self, script):
        status, output, errors = self.attempt(script)
        assert status == 0, f"{script}\n{output[-3000:]}\n{errors[-3000:]}"
        return output.strip()

    def put(self, path, content):
        self.sh(f": >{path}")
        for start in range(0, len(content), MOST_IN_A_SCRIPT):
            part = b64encode(content[start : start + MOST_IN_A_SCRIPT]).decode()
            self.sh(f"base64 --decode <<<{part} >>{path}")

    def succeeds(self, script):
        return self.attempt(script)[0] == 0

    def attempt(self, script, seconds=PATIENCE):
        number = uuid4().hex
        with self._connected("agent", seconds) as agent:
            print(json.dumps([number, script]), file=agent, flush=True)
            return next(json.loads(line)[1:] for line in agent if number in line)

    def monitor(self, command, **arguments):
        with self._connected("monitor", 60) as monitor:
            for request in (
                {"execute": "qmp_capabilities"},
                {"execute": command, "arguments": arguments},
            ):
                print(json.dumps(request), file=monitor, flush=True)
                reply = next(r for r in map(json.loads, monitor) if {"return", "error"} & set(r))
                assert "error" not in reply, reply

    def screenshot(self, name):
        """Rows of RGB pixels. The picture is also kept, for a person to look at."""
        path = self.folder / f"{name}.png"
        self.monitor("screendump", filename=str(path), format="png")
        with av.open(path) as picture:
            return next(picture.decode()).to_ndarray(format="rgb24")

    def _answers(self):
        assert self._qemu.poll() is None, "QEMU has stopped."
        with suppress(OSError):
            return self.attempt("true", seconds=10)

    @contextmanager
    def _connected(self, name, seconds):
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(seconds)
            link.connect(str(self.folder / name))
            with link.makefile("rw") as lines:
                yield lines
