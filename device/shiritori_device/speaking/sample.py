"""Says a word and some sentences for the dashboard: JSON comes in, and a WAV file goes out."""

import json
import sys
import wave
from io import BytesIO

from shiritori_device.audio import RATE, to_pcm
from shiritori_device.language.speech import Ruby, Speech, VoiceStyle
from shiritori_device.speaking.reader import Reader


def main() -> None:
    asked = json.load(sys.stdin)
    sentences = ((text,) for text in asked["sentences"] if text)
    speech: Speech = ((Ruby(asked["written"], asked["reading"]), "。"), *sentences)
    style = VoiceStyle(asked["speed"], asked["pitch"], volume=1)
    with wave.open(sound := BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(map(to_pcm, Reader().read(speech, style))))
    sys.stdout.buffer.write(sound.getvalue())


if __name__ == "__main__":
    main()
