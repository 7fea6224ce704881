"""A session's rows as they stand: under their own question, and with staff's corrections."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from sqlite_utils import Database

from shiritori_core.activities import QUIZZES
from shiritori_core.records.sessions import Turn
from shiritori_core.words import kana
from shiritori_core.words.themes import FAMILIAR, Theme, Word, builtin_themes, plain_words
from shiritori_dashboard.sessions.sayings import usual_spelling

SURE = 0.8  # a confirmed word has confidence 1
_COLUMNS = ", ".join(field.name for field in fields(Turn))


@dataclass
class ReviewedTurn:
    id: str
    recorded: Turn
    reading: str | None
    position: int | None
    retracted: bool = False
    corrected: bool = False
    corrected_by: str | None = None
    word_given: bool = False  # staff have said which word it was, or have ticked it
    said_before: bool = False  # it was one of the player's own words earlier in this activity
    posed: "ReviewedTurn | None" = None  # the riddle, saying or theme that it answers

    @property
    def kind(self) -> str:
        return self.recorded.kind

    @property
    def activity(self) -> str:
        return self.recorded.activity

    @property
    def written(self) -> str:
        as_heard = self.reading == self.recorded.reading
        written = (as_heard and self.recorded.heard) or self.reading or ""
        return usual_spelling(written) if self.activity == "proverbs" else written

    @property
    def is_answer(self) -> bool:
        """A resident's try at a word, which staff may correct."""
        return self.recorded.speaker == "resident" and self.kind in ("word", "unheard")

    @property
    def verdict(self) -> str | None:
        """Judged again where staff gave the word, or where any noun once passed for a riddle's."""
        if not (self.is_answer and (self.word_given or self.recorded.accepted)):
            return self.recorded.verdict
        if self.posed and self.activity in QUIZZES:
            other = "another_ending" if self.activity == "proverbs" else "another_word"
            return "ok" if self._answers(self.posed.reading or "") else other
        return "ok" if self.word_given else self.recorded.verdict

    def _answers(self, answer: str) -> bool:
        said, meant = kana.sound(self.reading or ""), kana.sound(answer)
        if self.activity == "proverbs":  # The whole saying, or only its key word.
            return meant in said or (len(said) > 1 and meant.startswith(said))
        return said == meant or _theme_of(answer).member(self.reading or "") is not None

    @property
    def thing(self) -> str:
        """The same for two words that count as one: in 言葉集め, なす and なすび."""
        gathering = self.posed if self.activity == "gathering" else None
        theme = builtin_themes().get(gathering.reading or "") if gathering else None
        word = theme and theme.member(self.reading or "")
        return kana.sound(word.reading if word else self.reading or "")

    @property
    def is_word(self) -> bool:
        """One of the resident's words. Gentle shiritori also takes one that has been said."""
        taken = self.is_answer and (self.recorded.accepted or self.word_given)
        return (
            taken and not self.retracted and (self.activity not in QUIZZES or self.verdict == "ok")
        )

    @property
    def is_unlisted(self) -> bool:
        """A noun that 言葉集め's theme lacks. It counts only if staff tick it."""
        return self.verdict == "unlisted" and not self.retracted

    @property
    def heard_surely(self) -> bool:
        recorded = self.recorded
        unspoken = self.kind == "word" and recorded.via not in ("voice", None)
        return self.word_given or unspoken or (recorded.confidence or 0) >= SURE

    @property
    def is_doubtful(self) -> bool:
        """The table may have missed a good answer here."""
        return self.is_answer and not self.is_word and (self.retracted or not self.heard_surely)

    @property
    def was_misheard(self) -> bool:
        return self.is_doubtful or self.reading != self.recorded.reading

    @property
    def as_it_stands(self) -> str:
        return f"{self.reading} {self.position}"

    @property
    def in_chain(self) -> bool:
        """The table went on from it."""
        return not self.retracted and (self.recorded.accepted or self.kind == "covered")


@lru_cache(maxsize=256)
def _theme_of(answer: str) -> Theme:
    """Of that one word, so that it knows the word's other names and pet forms."""
    word = next((each for each in plain_words() if each.reading == answer), None)
    return Theme("", "", "", (), (word or Word(answer, answer, FAMILIAR),))


def reviewed(
    rows: Iterable[tuple[str, Turn]], corrections: Iterable[tuple[Any, ...]] = ()
) -> list[ReviewedTurn]:
    """From each turn's ID and the turn, and their corrections in order."""
    turns = {key: ReviewedTurn(key, turn, turn.reading, turn.position) for key, turn in rows}
    for turn_id, kind, reading, position, staff in corrections:
        turn = turns.get(turn_id)
        if turn is None:  # played and taken back between the two queries
            continue
        turn.corrected, turn.corrected_by = True, staff
        if kind == "retracted":
            turn.retracted = True
        elif kind == "reading":
            turn.reading, turn.word_given = reading, True
        else:
            turn.position = position
    # Taking an answer back withdraws the question after it, and its own stands again.
    standing: dict[str, ReviewedTurn] = {}
    words: set[tuple[object, ...]] = set()
    for turn in turns.values():
        if turn.kind != "posed":
            turn.posed = standing.get(turn.activity)
        elif not turn.retracted:
            standing[turn.activity] = turn
        word = turn.activity, turn.position, turn.reading
        turn.said_before = word in words
        if turn.is_word:
            words.add(word)
    return list(turns.values())


def reviewed_turns(db: Database, session_id: str) -> list[ReviewedTurn]:
    rows = db.execute(
        f"select id, {_COLUMNS} from turns where session_id = ? order by seq", [session_id]
    ).fetchall()
    corrections = db.execute(
        """select turn_id, c.kind, c.reading, c.position, staff
        from turns join corrections c on turn_id = turns.id
        where session_id = ? order by c.seq""",
        [session_id],
    )
    return reviewed(((row[0], Turn(*row[1:])) for row in rows), corrections)
