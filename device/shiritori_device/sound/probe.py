"""Listens for a second and chimes, then prints what it found. Run as a process of its own.

The running table restarts PortAudio every few seconds to look for its card, which no stream in
the same process survives; and a card that hangs can be given up on.
"""

import json
from contextlib import suppress

from shiritori_core.errors import Refusal
from shiritori_core.settings import load_settings
from shiritori_device.sound.card import microphone_level, play_test_sound


def main() -> None:
    settings = load_settings()
    level, played = None, False
    with suppress(Refusal):
        level = microphone_level(settings)
    with suppress(Refusal):
        play_test_sound(settings)
        played = True
    print(json.dumps([level, played]))


if __name__ == "__main__":
    main()
