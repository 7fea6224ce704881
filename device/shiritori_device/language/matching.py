"""The one matcher: what an utterance offers to the question that stands, and what is left over."""

import re
from collections.abc import Mapping
from itertools import groupby

from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading, tokens
from shiritori_core.words.lexicon import spelling_key
from shiritori_core.words.readings import with_kanji_numbers
from shiritori_device.language.meaning.mentions import is_everyday
from shiritori_device.language.meaning.sentence import PAUSE, Parsed
from shiritori_device.language.nouns import Noun
from shiritori_device.language.question import LONG_PHRASE, Question, gist_of, is_content
from shiritori_device.language.scores import Match
from shiritori_device.language.segments import Kind, Segment, segments_of
from shiritori_device.language.wrapping import (
    DOUBTED,
    QUOTED,
    SAYING_TAIL,
    WITHDRAWN,
    pieces_of,
)

LONGEST_ENDING = 10  # kana

_WORDS = (Kind.ANSWER, Kind.NEAR, Kind.OTHER, Kind.RARE)
_WRAPPING = (Kind.LEAD, Kind.TAIL, Kind.AFTERTHOUGHT, Kind.OPENING)
_ASKED = re.compile("(ない|ねえ|違う|ちがう|ちゃう)[?？]")


def match(said: str, question: Question, extra: Mapping[str, str]) -> Match:
    sentence = Parsed(pieces_of(with_kanji_numbers(_ASKED.sub(r"\1か", said))))
    if not sentence.text:
        return Match(rest=said)
    text, segments = sentence.text, segments_of(sentence, question, extra)
    runs = groupby(segments, lambda segment: segment.kind is Kind.PAUSE)
    clauses = [list(run) for is_pause, run in runs if not is_pause]
    offers = [
        segment
        for clause in clauses
        for segment in clause
        if segment.kind in _WORDS and _is_offered(segment, clause, text, question)
    ]
    answers = [segment for segment in offers if segment.kind is Kind.ANSWER]
    if question.many:
        is_explained = all(_holds_only(clause, answers) for clause in clauses)
        stands_alone = (
            bool(answers) and answers[0] in clauses[0] and _holds_only(clauses[0], answers)
        )
        rest = "" if is_explained and offers else said
        return Match(tuple(map(_noun, offers)), rest, is_a_guess=stands_alone)
    doubted = bool(answers) and DOUBTED.fullmatch(text, answers[-1].end) is not None
    if question.opening:
        ending = _ending(offers, clauses, text, question)._replace(doubted=doubted)
        return ending if ending.offered or ending.searching else Match(rest=said)
    if answers:
        left = [c for c in clauses if not (_holds_only(c, answers) or _gropes(c, text, question))]
        return Match((_noun(answers[-1]),), said if left else "", doubted=doubted)
    left = [clause for clause in clauses if not _gropes(clause, text, question)]
    offers = [offer for offer in offers if any(offer in clause for clause in left)]
    if offers:
        last, is_bare = offers[-1], all(_holds_only(clause, offers[-1:]) for clause in left)
        is_a_guess = is_bare and last.kind is Kind.OTHER and is_everyday(last.reading)
        return Match((_noun(last),), said, resembles=last.kind is Kind.NEAR, is_a_guess=is_a_guess)
    if len(left) == len(clauses):
        return Match(rest=said)
    return Match(rest=_text([c for c in left if not _holds_only(c, [])], text), searching=True)


def _is_offered(word: Segment, clause: list[Segment], text: str, question: Question) -> bool:
    """It is a whole word, is put forward, and isn't taken back."""
    at = clause.index(word)
    neighbours = [*clause[max(at - 1, 0) : at], *clause[at + 1 : at + 2]]
    if WITHDRAWN.match(text, word.end) and not DOUBTED.fullmatch(text, word.end):
        return False
    if question.opening:
        return _closes_a_saying(word, clause, text)
    if any(map(_joins, neighbours)) or (
        any(each.kind is Kind.ANSWER for each in neighbours) and word.kind is not Kind.ANSWER
    ):
        return False
    if all(each.kind in (*_WRAPPING, *_WORDS) for each in clause):
        return word.kind is not Kind.RARE or word.is_noun
    # In talk, other kanji mean another word: 時 is no crested ibis.
    is_spelt_so = kana.is_kana(word.written) or spelling_key(word.written) in question.spellings
    if question.many and not (is_spelt_so or _is_a_things_kanji(word)):
        return False
    return word.kind is Kind.ANSWER and (word.is_noun or len(word.reading) >= LONG_PHRASE - 1)


def _is_a_things_kanji(word: Segment) -> bool:
    """Of a word that its theme lists in kana. In katakana, とき is the bird and ハト is 鳩."""
    thing = tokens(kana.to_katakana(word.reading))
    return [each.lemma for each in tokens(word.written)] == [each.lemma for each in thing]


def _joins(neighbour: Segment) -> bool:
    """Whether it makes a longer word of the one beside it: 犬小屋."""
    is_noun = neighbour.kind is Kind.TOKEN and neighbour.is_noun
    return is_noun or neighbour.kind in (Kind.OTHER, Kind.RARE, Kind.NEAR, Kind.LETTER)


def _closes_a_saying(word: Segment, clause: list[Segment], text: str) -> bool:
    before, after = clause[: clause.index(word)], (word.end, clause[-1].end)
    is_long = word.kind is Kind.ANSWER and len(word.reading) >= LONG_PHRASE
    is_led_in = all(each.kind in (*_WRAPPING, word.kind) for each in before)
    return (is_long or is_led_in) and bool(
        SAYING_TAIL.fullmatch(text, *after) or QUOTED.match(text, *after)
    )


def _ending(
    offers: list[Segment], clauses: list[list[Segment]], text: str, question: Question
) -> Match:
    """A saying's own words are taken out of what is left, since 木から落ちる sounds like a call."""
    answers = [offer for offer in offers if offer.kind is Kind.ANSWER]
    ending = next(reversed(answers or offers), None)
    left = [
        clause
        for clause in clauses
        if not (_gropes(clause, text, question) or _holds_only(clause, []))
    ]
    is_a_saying = ending and kana.sound(ending.reading) in question.other_endings
    if ending and (answers or is_a_saying):
        said = answers or [ending]
        rest = _text([[s for s in clause if s not in said and s.kind not in _WRAPPING]
                      for clause in left if not _holds_only(clause, said)], text)  # fmt: skip
        return Match((_noun(ending),), rest)
    if ending and any(ending in clause for clause in left):
        return Match((_noun(ending),), _text(left, text), resembles=ending.kind is Kind.NEAR)
    searching = any(_gropes(clause, text, question) for clause in clauses)
    return _other_ending(left, text, question)._replace(searching=searching)


def _other_ending(clauses: list[list[Segment]], text: str, question: Question) -> Match:
    """A short phrase that has a word of the ending, or is as bare as a saying, is an attempt."""
    rest, last = _text(clauses, text), clauses[-1] if clauses else []
    inner = [segment for segment in last if segment.kind not in _WRAPPING]
    if not inner:
        return Match(rest=rest)
    written = text[inner[0].start : last[-1].end]
    reading, words = analysed_reading(written), list(tokens(written))
    said, meant = gist_of(words)[0], question.gist[0]
    # After the only word of an ending, anything may come. Before it, 椅子から makes a call.
    is_alike = said[:1] == meant[:1] or (len(said) == len(meant) and said[-1:] == meant[-1:])
    resembles = is_alike or any(segment.kind is Kind.OPENING for segment in last)
    shares_a_word = not set(said).isdisjoint(meant)
    is_bare = (
        len(clauses) == 1
        and (words[0].part[0] in ("名詞", "接頭辞") or len(words) == len(meant) == 1)
        and "副詞可能" not in words[0].part
        and (is_content(words[-1]) or words[-1].lemma in ("有る", "ない", "ず"))
    )
    is_short = kana.is_reading(reading) and len(reading) <= LONGEST_ENDING
    if is_short and (resembles or shares_a_word or is_bare):
        return Match((Noun(written, (reading,), known=True),), rest, resembles=resembles)
    return Match(rest=rest)


def _holds_only(clause: list[Segment], words: list[Segment]) -> bool:
    return all(segment in words or segment.kind in _WRAPPING for segment in clause)


def _gropes(clause: list[Segment], text: str, question: Question) -> bool:
    """The answer's first sounds, or words of the question said over."""
    kinds = {segment.kind for segment in clause}
    if Kind.OPENING in kinds and kinds <= set(_WRAPPING):
        return True
    inner = [segment for segment in clause if segment.kind is not Kind.LEAD] or clause
    written = text[inner[0].start : inner[-1].end]
    if len(written) > 1 and written in question.clue and kinds - set(_WRAPPING):
        return True
    sound = kana.sound(kana.to_hiragana(written)).removesuffix("なんとか").rstrip("っ")
    answer = kana.sound(question.answer.reading)
    openings = "|".join(re.escape(answer[:size]) for size in range(1, len(answer)))
    is_a_slip = Kind.NEAR in kinds and len(sound) >= LONG_PHRASE - 1
    return bool(openings and re.fullmatch(rf"(?:({openings})\1*)?", sound)) and not is_a_slip


def _noun(segment: Segment) -> Noun:
    return Noun(segment.written, (segment.reading,), known=segment.kind is not Kind.NEAR)


def _text(clauses: list[list[Segment]], text: str) -> str:
    return PAUSE.join(text[clause[0].start : clause[-1].end] for clause in clauses if clause)
