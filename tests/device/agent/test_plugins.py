"""The STT and the TTS by themselves, as any LiveKit program would use them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from livekit import rtc
from livekit.agents.stt import SpeechEventType

from shiritori_device.agent.frames import to_frame
from shiritori_device.agent.listener import Listener
from shiritori_device.agent.stt import TableSTT
from shiritori_device.agent.tts import TableTTS, as_speech, as_text
from shiritori_device.audio import RATE, silence
from shiritori_device.language.speech import Ruby
from shiritori_device.sound.line import Line
from support.scripted import Ear, Hisser, Script, said


def plugin(ear):
    async def recognise(*heard):
        return Script("さくら").hear(*heard)

    return TableSTT(Listener(Line(microphone=True), ear, recognise, lambda: None), recognise)


async def test_the_stream_gives_a_start_a_transcript_and_an_end():
    ear = Ear()
    async with plugin(ear).stream() as stream:
        stream.push_frame(to_frame(np.concatenate([silence(1), said("さくら"), silence(2)])))
        start, final, end = [await anext(stream) for _ in range(3)]
    assert (start.type, end.type) == (
        SpeechEventType.START_OF_SPEECH,
        SpeechEventType.END_OF_SPEECH,
    )
    assert final.alternatives[0].text == "さくら" and not ear.open


async def test_a_whole_recording_is_recognised_at_any_rate():
    resampler = rtc.AudioResampler(RATE, 48_000)
    frames = [*resampler.push(to_frame(said("さくら"))), *resampler.flush()]
    assert (await plugin(Ear()).recognize(frames)).alternatives[0].text == "さくら"


async def test_plain_text_is_synthesised():
    async def synthesised(pieces):
        return next(pieces, None)

    frame = await TableTTS(Hisser().read, synthesised).synthesize("こんにちは、皆様").collect()
    assert 1 <= frame.duration < 1.05


TEXT = st.text("あ桜《》<>|*# \\", min_size=1)


@given(
    st.lists(st.tuples(TEXT, st.builds(Ruby, TEXT, TEXT), st.builds(Ruby, TEXT, TEXT)), min_size=1)
)
def test_readings_survive_the_trip_as_text(sentences):
    assert as_speech(as_text(tuple(sentences))) == tuple(sentences)


def test_a_name_cannot_forge_a_reading():
    assert as_speech(as_text((("\ufff9山\ufffaかわ\ufffb\n",),))) == (("山かわ",),)
