"""Turns typed text or a transcript into what the player meant."""

from collections.abc import Mapping
from types import MappingProxyType

from shiritori_core.words import kana
from shiritori_core.words.analyser import tokens
from shiritori_device.language.intents import LONGEST_UTTERANCE, meaning_of
from shiritori_device.language.nouns import Noun, noun_in
from shiritori_device.language.utterance import Outcome, Utterance, outcome_of
from shiritori_device.language.wrapping import pieces_of, without_asides

LONGEST_UNKNOWN_WORD = 12  # characters; anything longer that no dictionary has is talk
SHORTEST_TALK_IN_KANA = 8
NO_EXTRA_WORDS: Mapping[str, str] = MappingProxyType({})
_GRAMMAR = frozenset({"助詞", "助動詞"})
_PREDICATES = ("動詞", "形容詞")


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
    text = text[:LONGEST_UTTERANCE].strip()
    if meaning := meaning_of(text, extra):
        intent = meaning.intent
        return Utterance(outcome_of(intent), meaning.readings, intent=intent, text=text, said=text)
    noun = noun_in(text, extra)
    if noun.known or (noun.written and not _is_talk("".join(without_asides(pieces_of(text))))):
        return Utterance(Outcome.WORD, noun.readings, noun.known, text=noun.written, said=text)
    return Utterance(Outcome.NONE, text=text, said=text)


def words_in(text: str, extra: Mapping[str, str] = NO_EXTRA_WORDS) -> list[Noun]:
    """Every noun offered in a run such as 「りんご、みかん、それからバナナもあるね」."""
    nouns: dict[tuple[str, ...], Noun] = {}
    for piece in without_asides(pieces_of(text[:LONGEST_UTTERANCE])):
        whole = noun_in(piece, extra)
        parts = [word.written for word in tokens(piece) if word.part[0] == "名詞"]
        for noun in [whole] if whole.known else [noun_in(part, extra) for part in parts]:
            if noun.known:
                nouns.setdefault(noun.readings, noun)
    return list(nouns.values())


def _is_talk(text: str) -> bool:
    """Talk has grammar. So has nonsense in kana, to the analyser, but it is seldom long."""
    if len(text) > LONGEST_UNKNOWN_WORD:
        return True
    parts = [word.part[0] for word in tokens(text)]
    if parts == ["感動詞"]:
        return True
    if len(text) < SHORTEST_TALK_IN_KANA and kana.is_reading(kana.to_hiragana(text)):
        return False
    has_grammar = not _GRAMMAR.isdisjoint(parts) or (len(parts) > 1 and parts[-1] in _PREDICATES)
    return has_grammar and all(word.listed for word in tokens(text))
