"""A question named from outside a session, and what its activity would make of an answer."""

from shiritori_core.errors import Refusal
from shiritori_core.words import kana
from shiritori_core.words.lexicon import load_lexicon
from shiritori_core.words.themes import Word, builtin_themes, every_word
from shiritori_device.activities.gathering.activity import offered, question_on
from shiritori_device.activities.proverbs.activity import question_of
from shiritori_device.activities.quiz import Puzzle, verdict_on
from shiritori_device.language.question import Question
from shiritori_device.language.sayings import proverbs
from shiritori_device.language.utterance import Utterance


def question_posed(activity: str, posed: str) -> Question:
    if activity == "gathering":
        if (theme := builtin_themes().get(posed.lower())) is None:
            raise Refusal(f"posed must be a theme: {', '.join(builtin_themes())}.")
        return question_on(theme)
    reading = kana.to_hiragana(posed)
    if not kana.is_reading(reading):
        raise Refusal(f"posed must be a reading in kana, not {posed[:20]!r}.")
    if activity != "proverbs":
        return Question.with_answer(_word(reading))
    for proverb in proverbs():
        if kana.sound(proverb.opening.reading) == kana.sound(reading):
            return question_of(Puzzle(*proverb))
    raise Refusal(f"No saying opens with {reading[:20]}.")


def judgement(question: Question, said: Utterance) -> dict[str, str | int | None]:
    """What the table would first ask about is no finished attempt."""
    is_attempt = not (said.intent or said.asks)
    if not question.many:
        return {"verdict": verdict_on(question, said) if is_attempt else None}
    words = offered(said, question.answers) if is_attempt else []
    return {"count": len({question.named(word.reading) for word in words} - {None})}


def _word(reading: str) -> Word:
    """The themes' own, for its other names and its clue."""
    listed = (word for word in every_word() if kana.sound(word.reading) == kana.sound(reading))
    entry = load_lexicon().entry(reading)
    unlisted = Word(entry.written if entry else reading, reading, 5)
    return max(listed, key=lambda w: (w.is_riddle, w.familiarity, w.written), default=unlisted)
