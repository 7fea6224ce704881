"""WebRTC's echo canceller, which LiveKit ships."""

from livekit import rtc

from shiritori_device.agent.frames import to_frame
from shiritori_device.audio import Samples, from_pcm
from shiritori_device.sound.canceller import Suppress


def echo_suppressor() -> Suppress:
    webrtc = rtc.AudioProcessingModule(echo_cancellation=True)

    def suppress(played: Samples, heard: Samples) -> Samples:
        frame = to_frame(heard)
        webrtc.process_reverse_stream(to_frame(played))
        webrtc.process_stream(frame)
        return from_pcm(frame.data)

    return suppress
