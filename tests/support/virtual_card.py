"""A sound card made of PulseAudio null sinks, on a server of the test's own."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from shiritori_device.audio import RATE, from_pcm, to_pcm

RAW = ["--raw", "--format=s16le", "--channels=1", f"--rate={RATE}", "--latency-msec=50"]


class VirtualCard:
    """PortAudio calls both of its sides "pulse"."""

    def __init__(self, folder):
        self._socket = folder / "socket"
        self._log = folder / "log"
        self._server = None
        self.environment = {
            "HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "PULSE_SERVER": f"unix:{self._socket}",
            "PULSE_SOURCE": "mouth.monitor",
            "PULSE_SINK": "ear",
        }

    def plug_in(self):
        modules = [
            "module-null-sink sink_name=mouth rate=48000 norewinds=1",
            "module-null-sink sink_name=ear rate=48000 norewinds=1",
            f"module-native-protocol-unix socket={self._socket} auth-anonymous=1",
        ]
        options = [
            "-n",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            f"--log-target=file:{self._log}",
        ]
        self._server = subprocess.Popen(
            ["pulseaudio", *options, *(f"--load={module}" for module in modules)]
        )
        while subprocess.run(["pactl", "info"], capture_output=True).returncode:
            assert self._server.poll() is None, self._log.read_text()
            time.sleep(0.05)

    def unplug(self):
        self._server.kill()
        self._server.wait()

    def speak(self, samples):
        subprocess.run(["pacat", "--device=mouth", *RAW], input=to_pcm(samples), check=True)

    @contextmanager
    def listening(self):
        """Gives a function that returns what the speaker has played so far."""
        with tempfile.NamedTemporaryFile() as file:
            recorder = subprocess.Popen(["parec", "--device=ear.monitor", *RAW], stdout=file)
            try:
                yield lambda: from_pcm((pcm := Path(file.name).read_bytes())[: len(pcm) // 2 * 2])
            finally:
                recorder.kill()
                recorder.wait()


@contextmanager
def virtual_card():
    # A socket's path must be short, which pytest's temporary folders aren't.
    with tempfile.TemporaryDirectory() as folder:
        card = VirtualCard(Path(folder))
        with patch.dict(os.environ, card.environment):
            card.plug_in()
            try:
                yield card
            finally:
                card.unplug()
