"""Samples as LiveKit carries them."""

from livekit import rtc

from shiritori_device.audio import RATE, Samples, from_pcm, to_pcm


def to_frame(samples: Samples) -> rtc.AudioFrame:
    return rtc.AudioFrame(to_pcm(samples), RATE, 1, len(samples))


def to_samples(frame: rtc.AudioFrame) -> Samples:
    """Of a whole recording, in mono at any rate."""
    resampler = rtc.AudioResampler(frame.sample_rate, RATE)
    return from_pcm(b"".join(bytes(f.data) for f in (*resampler.push(frame), *resampler.flush())))
