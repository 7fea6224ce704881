"""Turns typed text or a transcript into what the player meant."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from shiritori_core.words.analyser import tokens
from shiritori_core.words.formation import HONORIFICS
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import builtin_themes
from shiritori_device.language.intents import LONGEST_UTTERANCE, plain_meaning
from shiritori_device.language.meaning.mentions import fits, is_a_thing, is_everyday, mentions_in
from shiritori_device.language.meaning.sentence import Sentence
from shiritori_device.language.nouns import Noun, listed_noun, noun_in
from shiritori_device.language.utterance import Outcome, Utterance, outcome_of
from shiritori_device.language.wrapping import cores_of, pieces_of, without_asides

NO_EXTRA_WORDS: Mapping[str, str] = MappingProxyType({})
_PREDICATES = frozenset({"動詞", "形容詞", "助動詞", "助詞", "感動詞"})


def understand(
    text: str,
    extra: Mapping[str, str] = NO_EXTRA_WORDS,
    *,
    starts: tuple[str, ...] = (),
    asked: bool = False,
) -> Utterance:
    """`extra` maps the written forms and readings of a staff theme's words to their readings.

    `starts` are the accepted openings, or none when any word will do. `asked` is true after a
    question that wants a yes or a no.
    """
    said = _within_bounds(text)
    if meaning := plain_meaning(said, extra):
        intent = meaning.intent
        return Utterance(outcome_of(intent), meaning.readings, intent=intent, text=said, said=said)
    pieces = pieces_of(said)
    if not pieces:
        return Utterance(Outcome.NONE, text=said, said=said)
    noun = noun_in(said, extra)
    is_a_theme = _names_a_theme(said)
    if _is_lone(noun, pieces, extra, starts) or (is_a_theme and noun.known):
        return Utterance(Outcome.WORD, noun.readings, text=noun.written, said=said)
    if is_a_theme:  # The dialogue finds it, if it is waiting for one. 家にある is no call.
        return Utterance(Outcome.NONE, text=said, said=said)
    # Imported here, so that a game of lone words never loads NumPy or the encoder.
    from shiritori_device.language.meaning.interpreting import interpret

    utterance = interpret(pieces, noun, extra, starts, asked)
    return replace(utterance, text=utterance.text or said, said=said)


def words_in(text: str, extra: Mapping[str, str] = NO_EXTRA_WORDS) -> list[Noun]:
    """Every noun offered in a run such as 「りんご、みかん、それからバナナもあるね」."""
    nouns: dict[tuple[str, ...], Noun] = {}
    for piece in without_asides(pieces_of(_within_bounds(text))):
        for noun in _nouns_of(piece, extra):
            nouns.setdefault(noun.readings, noun)
    return list(nouns.values())


def _within_bounds(text: str) -> str:
    """Of a flood of text, the beginning and the end are read."""
    if len(text) > LONGEST_UTTERANCE:
        half = LONGEST_UTTERANCE // 2
        text = f"{text[: half - 1]}…{text[-half:]}"
    return text.strip()


def _names_a_theme(said: str) -> bool:
    spoken = "".join(without_asides(pieces_of(said)))
    return any(spoken in (theme.name, *theme.aliases) for theme in builtin_themes().values())


def _is_lone(
    noun: Noun, pieces: list[str], extra: Mapping[str, str], starts: tuple[str, ...]
) -> bool:
    """Whether this is surely a noun and no more. 頭がいたい only looks like 頭蓋 with an ending."""
    spoken = "".join(without_asides(pieces) or pieces[-1:])
    core = next((core for core in cores_of(spoken) if core.text == noun.written), None)
    if core is None or not noun.known:
        return False
    if not listed_noun(core, extra):  # It may be a name or a compound, or only parse as one.
        has_hiragana = any("ぁ" <= letter <= "ん" for letter in core.text)
        return not core.ending and (not has_hiragana or (fits(noun, starts) and _is_titled(noun)))
    if _may_be_a_phrase(noun) and not fits(noun, starts):
        return False
    is_polite = core.as_answer and not core.ending.startswith("が")
    return not core.ending or (is_polite and (not starts or fits(noun, starts)))


def _is_titled(noun: Noun) -> bool:
    """A common noun with an honorific, as 大工さん is. A name with one may be a call."""
    *stem, last = tokens(noun.written)
    return last.written in HONORIFICS and {word.part[1] for word in stem} == {"普通名詞"}


def _may_be_a_phrase(noun: Noun) -> bool:
    """Some rare noun sounds like nearly any short phrase, as 死に体 does like しにたい."""
    entry = load_lexicon().entry(noun.readings[0])
    if is_everyday(noun.readings[0]) or (entry and entry.common):
        return False
    return tokens(noun.written)[-1].part[0] in _PREDICATES


def _nouns_of(piece: str, extra: Mapping[str, str]) -> list[Noun]:
    """The longest that the dictionaries list, from left to right."""
    sentence = Sentence([piece])
    found = mentions_in(sentence, extra)
    mentions = [m for m in found if m.source == "spelt" and is_a_thing(sentence, m)]
    nouns, reached = [], 0
    for mention in sorted(mentions, key=lambda mention: (mention.first, -mention.stop)):
        if mention.first >= reached:
            nouns.append(mention.noun)
            reached = mention.stop
    whole = noun_in(piece, extra)
    is_a_list = len(nouns) > 1 and all(is_everyday(noun.readings[0]) for noun in nouns)
    return (
        [whole]
        if whole.known and not is_a_list and (nouns or is_everyday(whole.readings[0]))
        else nouns
    )
