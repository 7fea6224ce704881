"""Turns examples into the rows of features that the two models are fitted on."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shiritori_core.words import kana
from shiritori_device.language.meaning.classifier import keys_of
from shiritori_device.language.meaning.mentions import (
    features_of,
    is_whole,
    mentions_in,
    unlisted_in,
)
from shiritori_device.language.meaning.sentence import PAUSE, Parsed
from training.meaning.corpus import is_a_misread_case
from training.meaning.examples import ANSWERS, Example

# Most mentions are chance runs of kana in talk, and a sample of those teaches as much.
SHARE_OF_TALK = 0.1
SHARE_OF_FRAGMENTS = 0.3
OFFERED = "offered"


class Row(NamedTuple):
    keys: NDArray[np.uint32]
    label: str


class Rows(NamedTuple):
    kinds: list[Row]
    offers: list[Row]


def rows_of(examples: Iterable[Example], random: Random) -> Rows:
    rows = Rows([], [])
    for example in examples:
        if not example.text or is_a_misread_case(example.text):
            continue
        sentence = Parsed(example.text.split(PAUSE))
        rows.kinds.append(Row(keys_of(sentence.features()), example.label))
        if example.label in ANSWERS or random.random() < SHARE_OF_TALK:
            rows.offers.extend(_offer_rows(example, sentence, random))
    return rows


def _offer_rows(example: Example, sentence: Parsed, random: Random) -> Iterator[Row]:
    mentions = list(mentions_in(sentence, {}))
    for mention in (*mentions, *unlisted_in(sentence, mentions)):
        span = (sentence.units[mention.first].start, sentence.units[mention.stop - 1].end)
        is_answer = kana.sound(example.reading) in map(kana.sound, mention.noun.readings)
        is_offered = bool(example.offered) and (is_answer or span in example.offered)
        is_rival = mention.sound[:1] == example.reading[:1] or is_whole(sentence, mention)
        if is_offered or is_rival or random.random() < SHARE_OF_FRAGMENTS:
            keys = keys_of(features_of(sentence, mention, mentions))
            yield Row(keys, OFFERED if is_offered else "")
