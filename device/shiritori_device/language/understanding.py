"""Turns typed text or a transcript into what the player meant."""

from collections.abc import Mapping
from types import MappingProxyType

from shiritori_core.words import kana
from shiritori_core.words.analyser import tokens
from shiritori_device.language.intents import LONGEST_UTTERANCE, meaning_of
from shiritori_device.language.nouns import noun_in
from shiritori_device.language.utterance import CALLS, Intent, Outcome, Utterance
from shiritori_device.language.wrapping import pieces_of, without_asides

LONGEST_UNKNOWN_WORD = 12  # characters; anything longer that no dictionary has is talk
SHORTEST_TALK_IN_KANA = 8
_GRAMMAR = frozenset({"助詞", "助動詞"})
_PREDICATES = ("動詞", "形容詞")


def understand(text: str, extra: Mapping[str, str] = MappingProxyType({})) -> Utterance:
    """`extra` maps the written forms and readings of a staff theme's words to their readings."""
    text = text[:LONGEST_UTTERANCE].strip()
    meaning = meaning_of(text, extra)
    if meaning and meaning.intent is not Intent.THINKING:
        outcome = Outcome.HELP if meaning.intent in CALLS else Outcome.COMMAND
        return Utterance(outcome, meaning.readings, intent=meaning.intent, text=text)
    if meaning:
        return Utterance(Outcome.NONE, intent=Intent.THINKING, text=text)
    noun = noun_in(text, extra)
    if noun.known or (noun.written and not _is_talk("".join(without_asides(pieces_of(text))))):
        return Utterance(Outcome.WORD, noun.readings, noun.known, text=noun.written)
    return Utterance(Outcome.NONE, text=text)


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
