"""Does the recogniser, listening to the device, get the word and the kana of 100 prompts?"""

import sys
from random import Random

import numpy as np

from shiritori_core.settings import load_settings
from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import FAMILIAR, plain_words
from shiritori_device.agent.vad import speech_in
from shiritori_device.game.speech import Ruby, VoiceStyle
from shiritori_device.game.utterance import Expectation
from shiritori_device.game.wording import fill
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.speaking.reader import Reader

PROMPTS = 100
PROMPT = "では、{word}。『{kana}』で始まる言葉をどうぞ。"
LEAST_RIGHT = 90


def main():
    recogniser, reader = Recogniser(load_settings()), Reader()
    playable = [word for word in plain_words() if next_kana(word.reading) != "ん"]
    familiar = [word for word in playable if word.familiarity >= FAMILIAR]
    words_right = kana_right = both_right = 0
    kana_heard = {}
    for word in Random(0).sample(familiar, PROMPTS):
        letter = next_kana(word.reading)
        slots = {"word": Ruby(word.written, word.reading), "kana": Ruby(letter, letter)}
        _, word_sound, *question = reader.read(fill(PROMPT, slots), VoiceStyle())
        # Like a resident, it knows the kana that the device's word must start with.
        heard = recogniser.hear(speech_in(word_sound), Expectation(starts=(word.reading[0],)))
        reading = next(iter(heard.utterance.readings), "")
        if letter not in kana_heard:
            kana_heard[letter] = first_kana(recogniser, np.concatenate(question))
        got_word, got_kana = (
            kana.sound(reading) == kana.sound(word.reading),
            kana_heard[letter] == letter,
        )
        words_right += got_word
        kana_right += got_kana
        both_right += got_word and got_kana
        if not (got_word and got_kana):
            print(word.reading, letter, "heard as", reading, kana_heard[letter], file=sys.stderr)
    print("| Prompts | Word right | Kana right | Both |\n| --- | --- | --- | --- |")
    print(f"| {PROMPTS} | {words_right} | {kana_right} | {both_right} |")
    return both_right >= LEAST_RIGHT


def first_kana(recogniser, question):
    """The first mora of what it writes down, with no hint of which kana to expect."""
    text = recogniser.hear(speech_in(question), Expectation()).utterance.text
    reading = "".join(filter(str.isalpha, kana.to_hiragana(analysed_reading(text))))
    return kana.modern(next(iter(kana.morae(reading)), ""))


if __name__ == "__main__":
    sys.exit(not main())
