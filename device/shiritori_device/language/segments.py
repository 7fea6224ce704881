"""Cuts an utterance into answers, other words and wrapping, by the cheapest account of it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import accumulate, pairwise
from typing import NamedTuple

from shiritori_core.words import kana
from shiritori_core.words.analyser import NOUN_PARTS, Token
from shiritori_core.words.lexicon import load_lexicon, spelling_key
from shiritori_device.language.meaning.mentions import Mention, is_a_thing, is_everyday, mentions_in
from shiritori_device.language.meaning.sentence import PAUSE, Parsed
from shiritori_device.language.question import KANJI, Question, denies, gist_of, is_content
from shiritori_device.language.wrapping import LEAD, SAYING_TAIL, TAIL, is_aside

LONGEST_SEGMENT = 24  # characters


class Kind(Enum):
    """Each value is a cost, so two answers run together are likelier than one other noun."""

    PAUSE = 0.0
    LEAD = 0.3  # before a word: えーと, それは
    TAIL = 0.31  # after one: だわ, と
    OPENING = 0.5  # a run at a saying's ending: 木から
    ANSWER = 1.0
    AFTERTHOUGHT = 1.4  # a tail that follows a pause. かも alone is the duck
    OTHER = 2.1  # another word, or another saying's ending
    NEAR = 2.5
    RARE = 2.8  # a noun that kana may spell by chance
    TOKEN = 3.0  # whatever else the analyser sees
    LETTER = 4.0  # what is left of a token


class Segment(NamedTuple):
    kind: Kind
    start: int
    end: int
    written: str = ""
    reading: str = ""
    is_noun: bool = False  # to the analyser, with its ends where the analyser puts them

    @property
    def cost(self) -> float:
        """Of two accounts that are alike, the one with less tail has the longer word."""
        return self.kind.value + ((self.end - self.start) / 1000 if self.kind is Kind.TAIL else 0)


_TAKE_NO_TAIL = (Kind.PAUSE, Kind.LEAD, Kind.TAIL)
_TITLE = re.compile("さん|ちゃん|くん|君")
_NEVER_THINGS = ("代名詞", "感動詞", "接続詞")


def segments_of(sentence: Parsed, question: Question, extra: Mapping[str, str]) -> list[Segment]:
    starting: dict[int, list[Segment]] = defaultdict(list)
    for segment in _candidates(sentence, question, extra):
        starting[segment.start].append(segment)
    # The cheapest way to reach each place, with and without a word for a tail to follow.
    paths: dict[tuple[int, bool], tuple[float, list[Segment]]] = {(0, False): (0.0, [])}
    for place in range(len(sentence.text)):
        for after_word in (False, True):
            cost, path = paths.get((place, after_word), (float("inf"), []))
            for segment in starting[place]:
                key = segment.end, segment.kind not in _TAKE_NO_TAIL
                is_allowed = after_word or segment.kind is not Kind.TAIL
                total = cost + segment.cost
                if is_allowed and total < paths.get(key, (float("inf"),))[0]:
                    paths[key] = total, [*path, segment]
    whole = (path for (end, _), path in paths.items() if end == len(sentence.text))
    return min(whole, key=lambda path: path[0])[1]


def _candidates(
    sentence: Parsed, question: Question, extra: Mapping[str, str]
) -> Iterator[Segment]:
    text = sentence.text
    edges = [0, *accumulate(len(word.written) for word in sentence.words)]
    for word, (start, end) in zip(sentence.words, pairwise(edges), strict=True):
        yield Segment(Kind.TOKEN, start, end, word.written, word.reading, _is_noun([word]))
        if "人名" in word.part and not question.many:  # in 言葉の練習, another person's
            stop = title.end() if (title := _TITLE.match(text, end)) else end
            yield Segment(Kind.OTHER, start, stop, word.written, word.reading)
    for piece in re.finditer(f"[^{PAUSE}]+", text):
        if is_aside(piece[0]):
            yield Segment(Kind.LEAD, *piece.span())
        elif TAIL.fullmatch(piece[0]):
            yield Segment(Kind.AFTERTHOUGHT, *piece.span())
    for start, letter in enumerate(text):
        yield Segment(Kind.PAUSE if letter == PAUSE else Kind.LETTER, start, start + 1, letter)
        for end in range(start + 1, min(start + LONGEST_SEGMENT, len(text)) + 1):
            if PAUSE not in (letter, text[end - 1]):
                is_on_edges = start in edges and end in edges
                words = sentence.words[edges.index(start) : edges.index(end)] if is_on_edges else ()
                yield from _as_expected(sentence, question, start, end, words)
    for mention in mentions_in(sentence, extra):
        yield from _as_noun(sentence, mention, question)


def _as_expected(
    sentence: Parsed, question: Question, start: int, end: int, words: Sequence[Token]
) -> Iterator[Segment]:
    text = spoken = sentence.text[start:end]
    if LEAD.fullmatch(text):
        yield Segment(Kind.LEAD, start, end)
    if (SAYING_TAIL if question.opening else TAIL).fullmatch(text):
        yield Segment(Kind.TAIL, start, end)
    if question.many and not question.is_open and (PAUSE in text or _is_no_thing(words)):
        return
    text = text.replace(PAUSE, "")
    if len(text) == 1 and "ぁ" <= text <= "ゖ" and text != sentence.text:
        return  # A lone kana is a stammer or a particle.

    def found(kind: Kind, reading: str) -> Segment:
        return Segment(kind, start, end, text, reading, _is_noun(words))

    for reading in _readings(sentence, question, start, end):
        sound = kana.sound(reading)
        if question.named(reading):
            yield found(Kind.ANSWER, reading)
        elif sound in question.other_endings:
            yield found(Kind.OTHER, question.other_endings[sound].reading)
        elif question.is_near(reading) and _may_be_a_slip(spoken, words, question):
            is_run_on = question.answer.reading in reading and text != sentence.text
            if not is_run_on:  # らうさぎ is the very answer, after なら.
                yield found(Kind.NEAR, reading)
        if question.opening and len(sound) > 1 and _ends(question.opening.reading, sound):
            yield found(Kind.OPENING, reading)
    if question.opening and words and _rewords(sentence, question, end, words):
        yield found(Kind.ANSWER, question.answer.reading)


def _readings(sentence: Parsed, question: Question, start: int, end: int) -> list[str]:
    text = sentence.text[start:end].replace(PAUSE, "")
    if kana.is_reading(key := spelling_key(text)):
        return [key]
    units = [unit for unit in sentence.units if start <= unit.start < end]
    is_whole = bool(units) and (units[0].start, units[-1].end) == (start, end)
    analysed = "".join(unit.reading for unit in units).replace(PAUSE, "") if is_whole else ""
    mixed = question.in_kana(text)
    for unit in units if is_whole and mixed != key else ():  # 三文の得
        mixed = mixed.replace(sentence.text[unit.start : unit.end], unit.reading)
    readings = (question.spellings.get(key, ""), mixed, analysed)
    return list(filter(kana.is_reading, dict.fromkeys(readings)))


def _ends(opening: str, sound: str) -> bool:
    return kana.sound(opening).replace("わ", "は").endswith(sound.replace("わ", "は"))


def _rewords(sentence: Parsed, question: Question, end: int, words: Sequence[Token]) -> bool:
    """得を取る is 得取れ, but 落ち is no 落ちる when ん follows."""
    following = next((unit.word for unit in sentence.units if unit.start == end), None)
    is_cut_off = following is not None and denies(following)
    runs_on = _is_grammar(words[-1]) and "助詞" in words[-1].part and words[-1].lemma != "て"
    return gist_of(words) == question.gist and not (is_cut_off or runs_on)


def _may_be_a_slip(text: str, words: Sequence[Token], question: Question) -> bool:
    """A real word is another word, however like the answer it sounds: 柿七年, 痛い for いたち."""
    kanji = set("".join(KANJI.findall(text)))
    if PAUSE in text or (kanji and kanji == set(question.answer.written)):
        return False
    if question.opening:
        says_the_opposite = bool(words) and gist_of(words)[0] == question.gist[0]
        return kanji <= set(question.answer.written) and not says_the_opposite
    return not (len(words) == 1 and words[0].listed and words[0].part[0] != "名詞")


def _as_noun(sentence: Parsed, mention: Mention, question: Question) -> Iterator[Segment]:
    units = sentence.units[mention.first : mention.stop]
    noun, is_whole = mention.noun, units[0].opens_word and units[-1].closes_word
    is_noun = is_whole and _is_noun([unit.word for unit in units])
    reading = next(filter(question.named, noun.readings), None)
    entry = load_lexicon().entry(noun.readings[0])
    is_spelt_out = noun.written != spelling_key(noun.written) or not kana.is_kana(noun.written)
    first = units[0].word
    is_all_that_was_said = noun.written == sentence.text and len(noun.written) > 3
    words = list(dict.fromkeys(unit.word for unit in units)) if is_all_that_was_said else [first]
    is_no_thing = is_whole and _is_no_thing(words) and (question.many or is_spelt_out)
    if is_no_thing or (question.many and mention.source == "compound"):
        return
    follows_a_word = units[0].start > 0 and sentence.text[units[0].start - 1] != PAUSE
    if reading and (is_spelt_out or len(reading) > 1):
        kind = Kind.ANSWER
    elif follows_a_word and all(_is_grammar(unit.word) for unit in units):
        return  # 思ったら holds no cod.
    elif is_all_that_was_said and not question.is_near(noun.readings[0]):
        kind = Kind.OTHER  # はいせき is one word, and no はい before せき.
    elif not is_everyday(mention.sound) and (
        "数詞" in first.part or not is_a_thing(sentence, mention)
    ):
        return
    elif is_spelt_out or is_everyday(mention.sound) or entry is None or entry.common:
        kind = Kind.OTHER
    else:
        kind = Kind.RARE
    span = units[0].start, units[-1].end
    yield Segment(kind, *span, noun.written, reading or noun.readings[0], is_noun)


def _is_no_thing(words: Sequence[Token]) -> bool:
    """Some thing of a large theme sounds like nearly anything, as ナン does like 何."""
    return len(words) == 1 and words[0].part[0] in _NEVER_THINGS


def _is_grammar(word: Token) -> bool:
    return word.part[0] in ("助詞", "助動詞") and not is_content(word)


def _is_noun(words: Sequence[Token]) -> bool:
    return bool(words) and all(word.part[0] in NOUN_PARTS for word in words)
