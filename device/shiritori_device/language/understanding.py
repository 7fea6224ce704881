"""Gathers the evidence on an utterance, and has the policy say what it means."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from shiritori_core.words import kana
from shiritori_core.words.analyser import tokens
from shiritori_core.words.formation import HONORIFICS
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import builtin_themes
from shiritori_device.language import policy
from shiritori_device.language.intents import LONGEST_UTTERANCE, plain_meaning
from shiritori_device.language.matching import match
from shiritori_device.language.meaning.mentions import fits, is_everyday
from shiritori_device.language.nouns import Noun, listed_noun, noun_in
from shiritori_device.language.question import Question
from shiritori_device.language.scores import SpeechScores, TextScores
from shiritori_device.language.speech_policy import decide_speech
from shiritori_device.language.utterance import CALLS, Expectation, Outcome, Utterance
from shiritori_device.language.wrapping import cores_of, pieces_of, without_asides

NO_EXTRA_WORDS: Mapping[str, str] = MappingProxyType({})
LONGEST_UNKNOWN_WORD = 12  # characters
SHORTEST_TALK_IN_KANA = 8
LONGEST_TO_REPEAT = 60  # Nobody is asked to say a whole speech again.
_PREDICATES = frozenset({"動詞", "形容詞", "助動詞", "助詞", "感動詞"})


def understand(
    text: str,
    extra: Mapping[str, str] = NO_EXTRA_WORDS,
    *,
    starts: tuple[str, ...] = (),
    asked: bool = False,
    question: Question | None = None,
) -> Utterance:
    """`extra` maps the written forms and readings of a staff theme's words to their readings.

    `starts` are the accepted openings, or none when any word will do. `asked` is true after a
    question that wants a yes or a no.
    """
    return understand_text(text, Expectation(starts, yes_or_no=asked, question=question), extra)


def understand_text(
    text: str, expectation: Expectation, extra: Mapping[str, str], *, is_talk: bool = True
) -> Utterance:
    """A word spelt on the board isn't talk, so nothing is inferred from it."""
    said = _within_bounds(text)
    utterance = policy.decide(_scores(said, expectation, extra, is_talk), expectation)
    if utterance.outcome is Outcome.AGAIN and len(said) > LONGEST_TO_REPEAT:
        utterance = policy.NOTHING
    return replace(utterance, text=utterance.text or said, said=said)


def understand_speech(scores: SpeechScores, expectation: Expectation) -> Utterance:
    written = None
    if scores.transcript:
        lexicon = load_lexicon()
        extra = {each: each for each in expectation.favoured if each not in lexicon}
        written = understand_text(scores.transcript, expectation, extra)
    return decide_speech(scores, written, expectation)


def _scores(
    said: str, expectation: Expectation, extra: Mapping[str, str], is_talk: bool
) -> TextScores:
    question = expectation.question
    matched = match(said, question, extra) if question else None
    rest = matched.rest if matched else said
    scores = TextScores(matched, plain_meaning(rest, extra))
    if question and matched and (matched.offered or matched.searching):
        is_answered = matched.offered and not question.many
        meanings = (plain_meaning(p, extra) for p in pieces_of(rest if is_answered else said))
        calls = (m for m in meanings if m and m.intent in CALLS and not policy.is_frog(m, question))
        scores = replace(scores, listed_within=next((call.intent for call in calls), None))
    pieces = pieces_of(rest)
    if scores.listed or not pieces:
        return scores
    noun = noun_in(rest, extra)
    is_a_theme = _names_a_theme(rest)  # The dialogue finds it. 家にある is no call.
    if is_a_theme or not is_talk or _is_lone(noun, pieces, extra, expectation.starts):
        return replace(scores, whole=noun if noun.known or not is_a_theme else None)
    # Imported here, so that a game of lone words never loads NumPy.
    from shiritori_device.language.meaning.scoring import sentence_scores

    return replace(
        scores,
        whole=noun if noun.known or _looks_like_a_word(noun, pieces) else None,
        sentences=tuple(sentence_scores(pieces, extra, expectation.starts)),
    )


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
    is_everyday_word = is_everyday(noun.readings[0]) or noun.readings[0] in extra.values()
    return not core.ending or (is_polite and (fits(noun, starts) if starts else is_everyday_word))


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


def _looks_like_a_word(whole: Noun, pieces: list[str]) -> bool:
    """Talk has grammar. So has nonsense in kana, to the analyser, but it is seldom long."""
    if max(len(whole.written), sum(map(len, pieces)) // 2) > LONGEST_UNKNOWN_WORD:
        return False
    words = tokens(whole.written)
    parts = [word.part[0] for word in words]
    if parts == ["感動詞"] or not parts:
        return False
    if len(whole.written) < SHORTEST_TALK_IN_KANA and kana.is_kana(whole.written):
        return True
    has_grammar = not {"助詞", "助動詞"}.isdisjoint(parts) or (
        len(parts) > 1 and parts[-1] in ("動詞", "形容詞")
    )
    return not (has_grammar and all(word.listed for word in words))
