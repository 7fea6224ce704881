"""WebRTC's echo canceller, which LiveKit ships."""

import atexit
import time
from functools import cache

from livekit import rtc

from shiritori_device.agent.frames import to_frame
from shiritori_device.audio import Samples, from_pcm
from shiritori_device.sound.canceller import Suppress

LAST_CALLBACK_SECONDS = 0.2


@cache
def _wait_for_livekit_at_exit() -> None:
    """Its Rust thread aborts the process if it is still calling Python when the interpreter ends.

    This is registered before LiveKit's own handler, and so runs after that has stopped new calls.
    """
    atexit.register(time.sleep, LAST_CALLBACK_SECONDS)


def echo_suppressor() -> Suppress:
    _wait_for_livekit_at_exit()
    webrtc = rtc.AudioProcessingModule(echo_cancellation=True)

    def suppress(played: Samples, heard: Samples) -> Samples:
        frame = to_frame(heard)
        webrtc.process_reverse_stream(to_frame(played))
        webrtc.process_stream(frame)
        return from_pcm(frame.data)

    return suppress
