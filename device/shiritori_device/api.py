"""The public Python API. Every other module is internal."""

from shiritori_core.errors import Refusal
from shiritori_core.words import kana
from shiritori_core.words.lexicon import spelling_key
from shiritori_core.words.rules import DEFAULT_RULES, next_kana
from shiritori_core.words.themes import builtin_themes
from shiritori_device.activities.shiritori import referee
from shiritori_device.activities.shiritori.referee import Judgement, Verdict
from shiritori_device.language.intents import LONGEST_UTTERANCE
from shiritori_device.language.nouns import noun_in

__all__ = ["Judgement", "Refusal", "Verdict", "judge"]


def judge(said: str, *, after: str | None = None, theme: str | None = None) -> Judgement:
    """Judges one word, in any script, under the default rules.

    `after` is the word before, which counts as used. `theme` is a built-in theme's ID.
    Raises `Refusal` for empty or overlong text, an unknown theme, or an `after` that can't be
    read or followed.
    """
    if not said.strip():
        raise Refusal("There is no word to judge.")
    if max(len(said), len(after or "")) > LONGEST_UTTERANCE:
        raise Refusal(f"A word can have at most {LONGEST_UTTERANCE:,} characters.")
    themes = builtin_themes()
    if theme and theme != "none" and theme not in themes:
        raise Refusal(f"Unknown theme {theme!r}. Choose from: {', '.join(themes)}, none.")
    in_theme = themes[theme].membership if theme and theme in themes else lambda _: None
    previous = _readings_to_follow(after.strip()) if after and after.strip() else []
    noun = noun_in(said, {})
    return referee.kindest(
        [
            referee.judge(
                noun.readings,
                known=noun.known,
                wanted=wanted,
                used={kana.sound(reading) for reading in previous},
                rules=DEFAULT_RULES,
                in_theme=in_theme,
            )
            for wanted in [next_kana(reading) for reading in previous] or [""]
        ]
    )


def _readings_to_follow(word: str) -> list[str]:
    """The word before needn't be a known one, and plain kana is taken exactly as given."""
    as_given = spelling_key(word)
    readings = (as_given,) if kana.is_reading(as_given) else noun_in(word, {}).readings
    if not readings:
        raise Refusal(f"Cannot read the previous word {word!r}. Write it in kana.")
    if open_ended := [reading for reading in readings if next_kana(reading) != "ん"]:
        return open_ended
    raise Refusal(f"The previous word {word!r} ends in ん, so no word can follow it.")
