"""Does the recogniser, listening to the device, get the word and the kana of 100 prompts?"""

import re
import sys
from collections import Counter
from random import Random

import numpy as np

from shiritori_core.settings import load_settings
from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.rules import next_kana
from shiritori_core.words.themes import FAMILIAR, plain_words
from shiritori_device.agent.vad import speech_in
from shiritori_device.audio import RATE, silence
from shiritori_device.hearing.models import model_folder
from shiritori_device.hearing.recogniser import Recogniser, threads
from shiritori_device.hearing.whisper import Whisper
from shiritori_device.language.speech import Ruby, VoiceStyle
from shiritori_device.language.utterance import Expectation
from shiritori_device.language.wording import fill
from shiritori_device.speaking.reader import Reader

PROMPTS = 100
PROMPT = "では、{word}。『{kana}』で始まる言葉をどうぞ。"
PROMPT_BY_ENDING = "では、{word}。{word}の『{kana}』で始まる言葉をどうぞ。"
ASKED_FOR = re.compile("(?:^|の)(.[ゃゅょ]?)ー?ではじ")
LEAST_RIGHT = 90


def main():
    settings, reader = load_settings(), Reader()
    recogniser, whisper = Recogniser(settings), Whisper(model_folder(settings, "small"), threads())
    playable = [word for word in plain_words() if next_kana(word.reading) != "ん"]
    familiar = [word for word in playable if word.familiarity >= FAMILIAR]
    words_right, kana_right, both_right, as_an_answer = 0, Counter(), Counter(), {}
    for word in Random(0).sample(familiar, PROMPTS):
        letter = next_kana(word.reading)
        slots = {"word": Ruby(word.written, word.reading), "kana": Ruby(letter, letter)}
        prompt = PROMPT_BY_ENDING if word.reading.endswith(letter) else PROMPT
        _, word_sound, *question = reader.read(fill(prompt, slots), VoiceStyle())
        # Like a resident, it knows the kana that the device's word must start with.
        heard = recogniser.hear(speech_in(word_sound), Expectation(starts=(word.reading[0],)))
        reading = next(iter(heard.utterance.readings), "")
        got_word = kana.sound(reading) == kana.sound(word.reading)
        if letter not in as_an_answer:
            as_an_answer[letter] = first_kana(recogniser, question[-1])
        kana_heard = {
            "In the whole question": kana_asked_for(whisper, np.concatenate(question)),
            "As the start of an answer": as_an_answer[letter],
        }
        words_right += got_word
        for method, got in kana_heard.items():
            kana_right[method] += got == letter
            both_right[method] += got == letter and got_word
        if not got_word or set(kana_heard.values()) != {letter}:
            print(word.reading, letter, "heard as", reading, *kana_heard.values(), file=sys.stderr)
    print("| The kana is heard | Word right | Kana right | Both |\n| --- | --- | --- | --- |")
    for method, right in kana_right.items():
        print(f"| {method} | {words_right} | {right} | {both_right[method]} |")
    return both_right["In the whole question"] >= LEAST_RIGHT


def kana_asked_for(whisper, question):
    """Whisper spells out the sentence, with no hint. All of it, if it asks for no one kana."""
    samples = np.concatenate([question, silence(0.2)])
    # Spelling takes twice the tokens that ordinary writing does.
    decoding = whisper.decode(whisper.encode(samples), 2 * len(samples) / RATE, 1, kana_only=True)
    text = kana.to_hiragana(decoding.texts[0])
    asked = ASKED_FOR.search(text)
    return kana.modern(asked[1]) if asked else text


def first_kana(recogniser, question):
    """The first mora of what it writes down, with no hint of which kana to expect."""
    text = recogniser.hear(speech_in(question), Expectation()).utterance.text
    reading = "".join(filter(str.isalpha, kana.to_hiragana(analysed_reading(text))))
    return kana.modern(next(iter(kana.morae(reading)), ""))


if __name__ == "__main__":
    sys.exit(not main())
