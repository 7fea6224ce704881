"""Scores talk with the classifier: how like each meaning it is, and which noun it offers."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, islice

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from shiritori_core.words import kana
from shiritori_core.words.rules import starts_with
from shiritori_device.language.intents import plain_call
from shiritori_device.language.meaning.classifier import Opinion, load_classifier
from shiritori_device.language.meaning.mentions import (
    Mention,
    everyday_words,
    fits,
    is_a_thing,
    is_everyday,
    mentions_in,
)
from shiritori_device.language.meaning.sentence import PAUSE, Parsed
from shiritori_device.language.question import KANJI
from shiritori_device.language.scores import SentenceScores

LONGEST_SENTENCE = 70  # characters that the classifier reads at once
SHORTEST_CLAUSE, LONGEST_CLAUSE = 6, 22
# Log-odds of being offered. A noun seldom has the wanted kana by chance, so that one needs less.
OFFERED_AND_FITTING = -4.0
OFFERED = -1.5
MOST_EVIDENCE = 5.0
_LEADING_ON = ("接続助詞", "格助詞", "係助詞")
_QUOTED = re.compile(
    "、?(?:っ?て|とは|っ?ち[ゃゅ]|と?いう|たあ|のいみ|[はて]、?(?:な[にん]|どんな|どういう))"
)


def sentence_scores(
    pieces: list[str], extra: Mapping[str, str], starts: tuple[str, ...]
) -> Iterator[SentenceScores]:
    # A word said over and over means no more than it did the second time.
    pieces = [piece for _, run in groupby(pieces) for piece in islice(run, 2)]
    for sentence in _cut(pieces, LONGEST_SENTENCE):
        yield _scored(sentence, extra, starts)
    if sum(map(len, pieces)) > 2 * LONGEST_CLAUSE:  # A long story drowns a few urgent words.
        for clause in (c for piece in dict.fromkeys(pieces) for c in _cut([piece], LONGEST_CLAUSE)):
            if len(clause.text) >= SHORTEST_CLAUSE and clause.words[-1].part[1] not in _LEADING_ON:
                kinds = load_classifier().opinion(clause, []).kinds
                yield SentenceScores(kinds, len(clause.text), out_of_context=True)


def _scored(sentence: Parsed, extra: Mapping[str, str], starts: tuple[str, ...]) -> SentenceScores:
    opinion = load_classifier().opinion(sentence, list(mentions_in(sentence, extra)))
    mention, evidence = _offered(opinion, starts)
    sound = kana.sound(opinion.offered_sound)
    # たんぽ is only a fragment of たんぽぼ.
    is_fragment = mention is not None and (
        mention.sound in sound and mention.sound != sound and opinion.offers[mention] < 0
    )
    is_fitting = mention is not None and (not starts or fits(mention.noun, starts))
    is_lone = sound == kana.sound(kana.to_hiragana(sentence.text))  # so it may be meant as it is
    is_settled = is_lone or is_everyday(sound) or (is_fitting and not is_fragment)
    near = None if is_settled else _nearest_word(sound, extra, starts)
    if mention and is_fragment and not near and not is_everyday(mention.sound):
        mention = None
    return SentenceScores(
        opinion.kinds,
        len(sentence.text),
        kanji=sum(map(len, KANJI.findall(sentence.text))),
        offered=mention.noun if mention else None,
        evidence=evidence,
        near=None if mention and near in mention.noun.readings else near,
        floor=plain_call([sentence.text]),
        about=_word_asked_about(sentence, opinion),
    )


def _offered(opinion: Opinion, starts: tuple[str, ...]) -> tuple[Mention | None, float]:
    """The noun, and the log-odds that it adds to the sentence's being an answer."""
    offers = opinion.offers
    fitting = max((m for m in offers if fits(m.noun, starts)), key=offers.__getitem__, default=None)
    best = max(offers, key=offers.__getitem__, default=None)
    if fitting and best and offers[fitting] > OFFERED_AND_FITTING:
        is_fragment = fitting.overlaps(best) and offers[best] > max(offers[fitting] + 3, OFFERED)
        if not is_fragment:
            return fitting, min(offers[fitting] - OFFERED_AND_FITTING, MOST_EVIDENCE)
    return best if best and offers[best] > OFFERED else None, -2.0 if starts else 0.0


def _nearest_word(sound: str, extra: Mapping[str, str], starts: tuple[str, ...]) -> str | None:
    """An everyday word with the wanted kana that is a slip away from what was written."""
    if not (sound and starts):
        return None
    words = {**everyday_words(), **{kana.sound(reading): reading for reading in extra.values()}}
    fitting = [key for key in words if any(starts_with(key, start) for start in starts)]
    slips = min(len(sound) // 3, 2)
    # A changed kana is a likelier slip than an added or a dropped one.
    found = process.extractOne(
        sound,
        fitting,
        scorer=Levenshtein.distance,
        scorer_kwargs={"weights": (3, 3, 2)},
        score_cutoff=3 * slips,
    )
    return words[found[0]] if found else None


def _word_asked_about(sentence: Parsed, opinion: Opinion) -> str:
    quoted = [
        mention.noun.written
        for mention in opinion.offers
        if _QUOTED.match(sentence.reading(mention.stop)) and is_a_thing(sentence, mention)
    ]
    return max(quoted, key=len, default="")


def _cut(pieces: list[str], longest: int) -> list[Parsed]:
    """Long talk is cut at its pauses. Where it has none, the parts overlap."""
    overlap = longest // 3
    parts: list[list[str]] = [[]]
    for piece in pieces:
        for at in range(0, max(len(piece) - overlap, 1), longest - overlap):
            run = piece[at : at + longest]
            if len(PAUSE.join([*parts[-1], run])) > longest:
                parts.append([])
            parts[-1].append(run)
    return [Parsed(list(part)) for part in dict.fromkeys(map(tuple, parts))]
