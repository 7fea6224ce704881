"""Recordings as the recogniser wants them: mono, 16 kHz, float32."""

from pathlib import Path

import av

from shiritori_core.errors import Refusal
from shiritori_device.audio import RATE, Samples, from_pcm

LONGEST_RECORDING_SECONDS = 60


def read_audio(path: Path, longest: int = LONGEST_RECORDING_SECONDS) -> Samples:
    try:
        # Given a name, FFmpeg would also follow addresses and playlists.
        with path.open("rb") as file:
            if not file.peek(1):
                raise Refusal(f"{path} is empty")
            with av.open(file, "r", options={"protocol_whitelist": "none"}) as container:
                return _decode(container, path, longest)
    except av.FFmpegError:
        raise Refusal(f"{path} is damaged, or is not audio") from None
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot read {path}: {getattr(error, 'strerror', error)}") from None


def _decode(container: av.container.InputContainer, path: Path, longest: int) -> Samples:
    if not container.streams.audio:
        raise Refusal(f"{path} holds no audio")
    resampler = av.AudioResampler("s16", "mono", RATE)  # whole numbers mix down with no gain
    blocks = []
    seconds = 0.0
    for frame in container.decode(audio=0):
        seconds += frame.samples / frame.sample_rate
        if round(seconds) > longest:
            raise Refusal(f"{path} is longer than the limit of {longest} seconds")
        blocks += resampler.resample(frame)
    blocks += resampler.resample(None)
    if not blocks:
        raise Refusal(f"{path} holds no audio")
    return from_pcm(b"".join(block.to_ndarray().tobytes() for block in blocks))
