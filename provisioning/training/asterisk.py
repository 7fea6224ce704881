"""Asterisk's telephone prompts and music, which stand in for a television."""

from pathlib import Path

import av

from shiritori_device.audio import Samples, from_pcm

NOT_SPEECH = ("beep", "tone", "silence", "monkeys")


def prompt_files(asterisk: Path) -> list[Path]:
    prompts = (asterisk / "sounds").glob("*_*_*/*.g722")
    return sorted(p for p in prompts if not any(no in p.name for no in NOT_SPEECH))


def music_files(asterisk: Path) -> list[Path]:
    return sorted((asterisk / "moh").glob("*.g722"))


def read_g722(path: Path) -> Samples:
    with av.open(str(path), format="g722") as container:
        return from_pcm(b"".join(f.to_ndarray().tobytes() for f in container.decode(audio=0)))
