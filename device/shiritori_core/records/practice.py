"""The words that staff chose for one resident to practise."""

import re
from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass, replace
from enum import IntEnum

from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.words import kana
from shiritori_core.words.name_forms import without_honorific
from shiritori_core.words.themes import FAMILIAR, Word, like_builtin

MOST_WORDS = 30
LONGEST_WORD, LONGEST_TEXT = 20, 50  # characters, which the screen has room for
LARGEST_PHOTO = 40_000  # bytes, so that a whole list fits one message to a hub
_ASKS_FOR_A_NAME = re.compile("名前|なまえ|どなた|誰|だれ")


class Cue(IntEnum):
    """The cueing hierarchy of word-finding therapy, from the least help to the most."""

    NONE = 0
    MEANING = 1
    FIRST_SOUND = 2
    WRITTEN = 3
    TOGETHER = 4


@dataclass(frozen=True)
class PracticeWord:
    id: str
    written: str
    reading: str
    question: str = ""
    meaning: str = ""  # the first cue
    has_photo: bool = False

    @property
    def word(self) -> Word:
        """With a theme's clue and picture, unless it may be a name, such as さくら."""
        bare = without_honorific(self.reading)
        own = Word(self.written, self.reading, FAMILIAR, self.meaning, other_names=(bare,))
        listed = like_builtin(replace(own, clue=""))
        only_sounds_alike = self._is_explained and kana.is_kana(self.written) and not listed.picture
        if only_sounds_alike or _ASKS_FOR_A_NAME.search(self.question):
            return own
        return replace(listed, clue=self.meaning or listed.clue)

    @property
    def can_be_asked(self) -> bool:
        return self._is_explained or bool(self.word.picture or self.word.clue)

    @property
    def _is_explained(self) -> bool:
        return self.has_photo or bool(self.question)


def practice_words(db: Database, resident_id: str) -> list[PracticeWord]:
    rows = db.query(
        """select id, written, reading, question, meaning, photo != '' as has_photo
        from practice_words where resident_id = ? order by seq, id""",
        [resident_id],
    )
    return [replace(PracticeWord(**row), has_photo=bool(row["has_photo"])) for row in rows]


def save_word(db: Database, resident_id: str, word: PracticeWord, photo: bytes | None) -> None:
    """Without a new `photo`, a word that `has_photo` keeps the one that it had."""
    values = {"resident_id": resident_id, "photo": b64encode(photo or b"").decode()}
    with writing(db):
        db.execute(
            """insert into practice_words values (:id, :resident_id,
                (select coalesce(max(seq), 0) + 1 from practice_words
                where resident_id = :resident_id),
                :written, :reading, :question, :meaning, :photo)
            on conflict (id) do update set written = :written, reading = :reading,
                question = :question, meaning = :meaning,
                photo = iif(:has_photo and :photo = '', photo, :photo)
            where resident_id = :resident_id""",
            asdict(word) | values,
        )


def delete_word(db: Database, resident_id: str, word_id: str) -> None:
    with writing(db):
        query = "delete from practice_words where resident_id = ? and id = ?"
        db.execute(query, [resident_id, word_id])


def photo_of(db: Database, resident_id: str, word_id: str) -> bytes | None:
    query = "select photo from practice_words where resident_id = ? and id = ? and photo != ''"
    row = db.execute(query, [resident_id, word_id]).fetchone()
    return b64decode(row[0]) if row else None


def first_cue(db: Database, resident_id: str) -> Cue:
    query = "select first_cue from practice_settings where resident_id = ?"
    row = db.execute(query, [resident_id]).fetchone()
    return Cue(row[0]) if row else Cue.NONE


def set_first_cue(db: Database, resident_id: str, cue: Cue) -> None:
    with writing(db):
        db.execute("replace into practice_settings values (?, ?)", [resident_id, int(cue)])
