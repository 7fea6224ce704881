"""The voice as a LiveKit plugin."""

import re
from collections.abc import Awaitable, Callable, Iterator

import numpy as np
from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, APIConnectOptions, tts, utils

from shiritori_device.agent.frames import to_frame
from shiritori_device.audio import BLOCK, QUIET, RATE, Samples
from shiritori_device.language.speech import Ruby, Sentence, Speech, VoiceStyle

# LiveKit passes plain text, so a word's reading travels in Unicode's own marks for ruby.
_RUBY = re.compile("\ufff9(.*?)\ufffa(.*?)\ufffb")
_MARKS = str.maketrans("", "", "\ufff9\ufffa\ufffb\n")

Read = Callable[[Speech, VoiceStyle], Iterator[Samples]]
Synthesised = Callable[[Iterator[Samples]], Awaitable[Samples | None]]


def as_text(speech: Speech) -> str:
    """A line for each sentence."""

    def marked(part: str | Ruby) -> str:
        if isinstance(part, str):
            return part.translate(_MARKS)
        return f"\ufff9{marked(part.written)}\ufffa{marked(part.reading)}\ufffb"

    return "\n".join("".join(map(marked, sentence)) for sentence in speech)


def as_speech(text: str) -> Speech:
    def sentence(line: str) -> Sentence:
        first, *rest = _RUBY.split(line)
        parts: list[str | Ruby] = [first]
        for written, reading, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            parts += [Ruby(written, reading), after]
        return tuple(filter(None, parts))

    return tuple(map(sentence, text.split("\n")))


class TableTTS(tts.TTS[None]):
    """Sends each clause as soon as it is made."""

    def __init__(self, read: Read, synthesised: Synthesised) -> None:
        capabilities = tts.TTSCapabilities(streaming=False)
        super().__init__(capabilities=capabilities, sample_rate=RATE, num_channels=1)
        self.style = VoiceStyle()
        self.synthesised = synthesised
        self._read = read

    def synthesize(
        self, text: str, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS
    ) -> tts.ChunkedStream:
        return _Clauses(self, text, self._read(as_speech(text), self.style), conn_options)


class _Clauses(tts.ChunkedStream):
    def __init__(
        self, plugin: TableTTS, text: str, pieces: Iterator[Samples], options: APIConnectOptions
    ) -> None:
        super().__init__(tts=plugin, input_text=text, conn_options=options)
        self._pieces = pieces
        self._synthesised = plugin.synthesised

    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        output_emitter.initialize(
            request_id=utils.shortuuid(), sample_rate=RATE, num_channels=1, mime_type="audio/pcm"
        )
        while (piece := await self._synthesised(self._pieces)) is not None:
            output_emitter.push_frame(to_frame(np.pad(piece, (0, -len(piece) % BLOCK))))
        # Given no sound at all, as after a failure, LiveKit would log the text.
        output_emitter.push_frame(to_frame(QUIET))
