"""Does the recogniser, listening to the device, get the word and the kana of 100 prompts?"""

import re
import sys
from random import Random

import numpy as np

from shiritori_core.settings import load_settings
from shiritori_core.words import kana
from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import FAMILIAR, plain_words
from shiritori_device.agent.vad import speech_in
from shiritori_device.audio import silence
from shiritori_device.hearing.encoder import levelled
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.language.speech import Ruby, VoiceStyle
from shiritori_device.language.utterance import Expectation
from shiritori_device.language.wording import fill
from shiritori_device.speaking.reader import Reader

PROMPTS = 100
PROMPT = "では、{word}。『{kana}』で始まる言葉をどうぞ。"
PROMPT_BY_ENDING = "では、{word}。{word}の『{kana}』で始まる言葉をどうぞ。"
ASKED_FOR = re.compile("(?:^|の)(.[ゃゅょ]?)ー?ではじ")
# A few kana have no token of their own: these are their first two bytes, or their last.
KANA_OR_END = re.compile(r"ã[ģĤĥ]|[¡-¬®-¿Ģ-Ń]|<\|endoftext\|>")
LEAST_RIGHT = 90


def spelt_out(whisper, samples):
    """In kana alone, since Whisper would make a word of a lone one. It gets no hint."""
    tokens = whisper.hf_tokenizer
    others = [
        number
        for token, number in tokens.get_vocab().items()
        if not (kana.is_kana(tokens.decode([number])) or KANA_OR_END.fullmatch(token))
    ]
    segments, _ = whisper.transcribe(
        levelled(samples),
        beam_size=1,
        temperature=0,
        without_timestamps=True,
        suppress_tokens=others,
        max_new_tokens=120,
    )
    return kana.to_hiragana("".join(each.text for each in segments))


def main():
    recogniser, reader = Recogniser(load_settings()), Reader()
    playable = [word for word in plain_words() if next_kana(word.reading) != "ん"]
    familiar = [word for word in playable if word.familiarity >= FAMILIAR]
    marks = []
    for word in Random(0).sample(familiar, PROMPTS):
        letter = next_kana(word.reading)
        slots = {"word": Ruby(word.written, word.reading), "kana": Ruby(letter, letter)}
        prompt = PROMPT_BY_ENDING if word.reading.endswith(letter) else PROMPT
        _, word_sound, *question = reader.read(fill(prompt, slots), VoiceStyle())
        # Like a resident, it knows the kana that the device's word must start with.
        heard = recogniser.hear(speech_in(word_sound), Expectation(starts=(word.reading[0],)))
        reading = next(iter(heard.utterance.readings), "")
        sounded = spelt_out(recogniser.transcriber, np.concatenate([*question, silence(0.2)]))
        asked = ASKED_FOR.search(sounded)
        marks.append(
            (
                kana.sound(reading) == kana.sound(word.reading),
                bool(asked) and kana.modern(asked[1]) == letter,
            )
        )
        if not all(marks[-1]):
            print(word.reading, letter, "heard as", reading, sounded, file=sys.stderr)
    words, letters = np.sum(marks, axis=0)
    both = sum(map(all, marks))
    print(f"Of {PROMPTS} prompts: {words} words right, {letters} kana right, {both} with both.")
    return both >= LEAST_RIGHT


if __name__ == "__main__":
    sys.exit(not main())
