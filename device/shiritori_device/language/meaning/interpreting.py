"""Turns a sentence into an utterance, by way of the classifier."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, islice

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from shiritori_core.words import kana
from shiritori_core.words.analyser import tokens
from shiritori_core.words.rules import starts_with
from shiritori_device.language.intents import plain_call
from shiritori_device.language.meaning.classifier import Opinion, load_classifier
from shiritori_device.language.meaning.labels import ANSWER, ANSWER_WITH_MEMORY, MEMORY
from shiritori_device.language.meaning.mentions import (
    everyday_words,
    fits,
    is_a_thing,
    is_everyday,
    mentions_in,
)
from shiritori_device.language.meaning.sentence import PAUSE, Sentence
from shiritori_device.language.meaning.weighing import Verdict, weigh
from shiritori_device.language.nouns import Noun
from shiritori_device.language.utterance import CALLS, Intent, Outcome, Utterance, outcome_of

LONGEST_SENTENCE = 70  # characters that the classifier reads at once
SHORTEST_CLAUSE, LONGEST_CLAUSE = 6, 22
SURE_OUT_OF_CONTEXT = 0.9
SHORT_CALL = 12  # characters; so few leave no room for a story round a plain call
LONGEST_UNKNOWN_WORD = 12
SHORTEST_TALK_IN_KANA = 8
# How probable another meaning must be to win over a known word, and over an unknown one.
SURE, LIKELY = 0.8, 0.5
EASE_OF_A_CALL = 0.6
_GRAMMAR = frozenset({"助詞", "助動詞"})
_LEADING_ON = ("接続助詞", "格助詞", "係助詞")
_PREDICATES = ("動詞", "形容詞")
_QUOTED = re.compile(
    "、?(?:っ?て|とは|っ?ち[ゃゅ]|と?いう|たあ|のいみ|[はて]、?(?:な[にん]|どんな|どういう))"
)


def interpret(
    pieces: list[str], whole: Noun, extra: Mapping[str, str], starts: tuple[str, ...], asked: bool
) -> Utterance:
    """`whole` is the utterance taken as one word, which it may yet be."""
    is_long = sum(map(len, pieces)) > 2 * LONGEST_UNKNOWN_WORD
    # A word said over and over means no more than it did the second time.
    pieces = [piece for _, run in groupby(pieces) for piece in islice(run, 2)]
    parts = [
        _interpret(sentence, whole, extra, starts, asked)
        for sentence in _cut(pieces, LONGEST_SENTENCE)
    ]
    if sum(map(len, pieces)) > 2 * LONGEST_CLAUSE:
        parts.extend(_buried_calls(pieces))
    utterance = min(parts, key=_rank)
    return Utterance(Outcome.NONE) if is_long and not utterance.known else utterance


def _buried_calls(pieces: list[str]) -> Iterator[Utterance]:
    """A long story drowns a few urgent words. Out of their context, they only earn a question."""
    clauses = (c for piece in dict.fromkeys(pieces) for c in _cut([piece], LONGEST_CLAUSE))
    for clause in clauses:
        if len(clause.text) < SHORTEST_CLAUSE or clause.words[-1].part[1] in _LEADING_ON:
            continue
        verdict = weigh(load_classifier().opinion(clause, []), (), asked=False)
        if verdict.intent in CALLS and verdict.probability > SURE_OUT_OF_CONTEXT:
            yield Utterance(Outcome.HELP, intent=verdict.intent, doubtful=True)


def _interpret(
    sentence: Sentence, whole: Noun, extra: Mapping[str, str], starts: tuple[str, ...], asked: bool
) -> Utterance:
    opinion = load_classifier().opinion(sentence, mentions_in(sentence, extra))
    verdict = _with_floor(weigh(opinion, starts, asked), sentence)
    intent, mention = verdict.intent, verdict.mention
    if whole.known and not _outweighs_a_word(verdict, SURE):
        is_better = mention and fits(mention.noun, starts) and not fits(whole, starts)
        return _word(mention.noun if mention and is_better else whole)
    memory = verdict.label in (MEMORY, ANSWER_WITH_MEMORY)
    is_answer = verdict.label in (ANSWER, ANSWER_WITH_MEMORY)
    if is_answer and (answer := _answer(verdict, opinion, sentence, extra, starts)):
        return answer
    is_meant = _outweighs_a_word(verdict, LIKELY) or (not is_answer and verdict.probability > SURE)
    if not is_meant and _looks_like_a_word(whole):
        return _word(whole)
    if intent:
        about = _word_asked_about(sentence, opinion) if intent is Intent.ASK_WORD else ""
        return Utterance(outcome_of(intent), intent=intent, doubtful=verdict.doubtful, about=about)
    is_unclear = verdict.label == ANSWER and verdict.probability > LIKELY
    return Utterance(Outcome.AGAIN if is_unclear else Outcome.NONE, memory=memory)


def _outweighs_a_word(verdict: Verdict, needed: float) -> bool:
    needed *= EASE_OF_A_CALL if verdict.intent in CALLS else 1
    return verdict.intent is not None and verdict.probability > needed


def _looks_like_a_word(whole: Noun) -> bool:
    """Talk has grammar. So has nonsense in kana, to the analyser, but it is seldom long."""
    if len(whole.written) > LONGEST_UNKNOWN_WORD:
        return False
    words = tokens(whole.written)
    parts = [word.part[0] for word in words]
    if parts == ["感動詞"] or not parts:
        return False
    if len(whole.written) < SHORTEST_TALK_IN_KANA and kana.is_kana(whole.written):
        return True
    has_grammar = not _GRAMMAR.isdisjoint(parts) or (len(parts) > 1 and parts[-1] in _PREDICATES)
    return not (has_grammar and all(word.listed for word in words))


def _answer(
    verdict: Verdict,
    opinion: Opinion,
    sentence: Sentence,
    extra: Mapping[str, str],
    starts: tuple[str, ...],
) -> Utterance | None:
    mention, memory = verdict.mention, verdict.label == ANSWER_WITH_MEMORY
    sound = kana.sound(opinion.offered_sound)
    # たんぽ is only a fragment of たんぽぼ.
    is_fragment = mention is not None and (
        mention.sound in sound and mention.sound != sound and opinion.offers[mention] < 0
    )
    is_fitting = mention is not None and (not starts or fits(mention.noun, starts))
    if mention and is_fitting and not is_fragment:
        return _word(mention.noun, memory)
    is_lone = sound == kana.sound(kana.to_hiragana(sentence.text))  # so it may be meant as it is
    near = None if is_lone else _nearest_word(sound, extra, starts)
    if near and not (mention and near in mention.noun.readings):
        return Utterance(Outcome.CONFIRM, (near,), text=near, memory=memory)
    if mention is None or (is_fragment and not near and not is_everyday(mention.sound)):
        return None
    # A noun that is only dwelt on never earns a wrong start.
    return _word(mention.noun, memory) if is_fitting or not memory else None


def _word(noun: Noun, memory: bool = False) -> Utterance:
    return Utterance(Outcome.WORD, noun.readings, noun.known, text=noun.written, memory=memory)


def _nearest_word(sound: str, extra: Mapping[str, str], starts: tuple[str, ...]) -> str | None:
    """An everyday word with the wanted kana that is a slip away from what was written."""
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


def _with_floor(verdict: Verdict, sentence: Sentence) -> Verdict:
    call = plain_call([sentence.text])
    if call is None:
        return verdict
    is_heard = verdict.intent in CALLS
    is_sure = len(sentence.text) <= SHORT_CALL or (is_heard and not verdict.doubtful)
    label = verdict.label if is_heard and call is not Intent.DESPAIR else call
    return Verdict(label, 1.0, doubtful=not is_sure)


def _word_asked_about(sentence: Sentence, opinion: Opinion) -> str:
    quoted = [
        mention.noun.written
        for mention in opinion.offers
        if _QUOTED.match(sentence.reading(mention.stop)) and is_a_thing(sentence, mention)
    ]
    return max(quoted, key=len, default="")


def _cut(pieces: list[str], longest: int) -> list[Sentence]:
    """Long talk is cut at its pauses. Where it has none, the parts overlap."""
    overlap = longest // 3
    parts: list[list[str]] = [[]]
    for piece in pieces:
        for at in range(0, max(len(piece) - overlap, 1), longest - overlap):
            run = piece[at : at + longest]
            if len(PAUSE.join([*parts[-1], run])) > longest:
                parts.append([])
            parts[-1].append(run)
    return [Sentence(list(part)) for part in dict.fromkeys(map(tuple, parts))]


def _rank(utterance: Utterance) -> tuple[int, bool]:
    """When one utterance holds two things, the first of these wins."""
    order = ("despair", "call", "finish", "no", "need", "sadness", "answer")
    means = utterance.means
    if means in order:
        return order.index(means), utterance.doubtful
    return len(order) + (utterance.intent is None), not utterance.memory
