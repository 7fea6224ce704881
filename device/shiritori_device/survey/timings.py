"""How long this board takes to hear, understand and speak. It hears only its own voice."""

import time
from collections.abc import Callable, Iterable
from statistics import median
from typing import TypeVar

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings
from shiritori_device.checks import TIMING_WORD
from shiritori_device.hearing.recogniser import Recogniser
from shiritori_device.language.speech import VoiceStyle
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Expectation
from shiritori_device.speaking.reader import Reader
from shiritori_device.speaking.synthesiser import synthesise

Item = TypeVar("Item")

# Each is used once, so that no cache answers for it.
WORDS = (TIMING_WORD, "たまご", "にわとり")
SPOKEN = ("昔は畑で野菜を作っていました", "もう一度言ってください", "外は雨が降っていますね")
TYPED = ("子どものころは川で泳いだものだよ", "お茶を一杯もらえるかしら", "何も思いつかないねえ")
REPLIES = ("よく思いつきましたね。", "次の言葉をどうぞ。", "ゆっくり考えてくださいね。")


def timings(settings: Settings) -> dict[str, object]:
    """Medians of three."""
    understand(SPOKEN[0])  # loads the classifier
    synthesise(TIMING_WORD)
    reader = Reader()
    return {
        "hearing": _hearing(settings),
        "understanding_a_sentence": _median(understand, TYPED),
        "speaking_a_clause": _median(
            lambda text: [*reader.read(((text,),), VoiceStyle())], REPLIES
        ),
    }


def _hearing(settings: Settings) -> object:
    started = time.perf_counter()
    try:
        recogniser = Recogniser(settings, spare_cores=1)  # as the table has it
    except Refusal:
        return "skipped: the models are missing or damaged"
    loading = round(time.perf_counter() - started, 1)
    words, sentences = ([synthesise(text) for text in texts] for texts in (WORDS, SPOKEN))
    heard = []
    return {
        "loading": loading,
        "word": _median(lambda word: heard.append(recogniser.hear(word, Expectation())), words),
        "hard_word": _median(recogniser.transcriber.transcript, words),
        "sentence": _median(lambda said: recogniser.hear(said, Expectation()), sentences),
        "words_right_of_3": sum(
            word in attempt.utterance.readings for word, attempt in zip(WORDS, heard, strict=True)
        ),
    }


def _median(work: Callable[[Item], object], items: Iterable[Item]) -> float:
    seconds = []
    for item in items:
        started = time.perf_counter()
        work(item)
        seconds.append(time.perf_counter() - started)
    return round(median(seconds), 3)
