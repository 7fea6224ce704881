"""Where the rest of the records may name a resident, for the administrator to keep or strike."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.erasing.names import NameFinder, name_pieces
from shiritori_core.records.residents import Resident
from shiritori_core.words.name_forms import plain_name

REMOVED = "（削除）"

# Every column that can hold what somebody typed or said. In prose a surname alone may be a mention;
# among words it is 秋田 the place.
PROSE = (
    ("sessions", "note"),
    ("impressions", "note"),
    ("alerts", "said"),
    ("letters", "line"),
    ("goals", "goal"),
    ("flag_answers", "note"),
    ("themes", "name"),
    ("themes", "name_reading"),
    ("theme_judgements", "theme_name"),
    ("theme_words", "clue"),
    ("practice_words", "question"),
    ("practice_words", "meaning"),
    ("sessions", "theme_name"),
    ("tablets", "name"),
    ("groups", "name"),
    ("hub_tables", "name"),
)
WORDS = (
    ("turns", "heard"),
    ("turns", "reading"),
    ("corrections", "reading"),
    ("letters", "left_out"),
    ("residents", "avoid"),
    ("theme_words", "written"),
    ("theme_words", "reading"),
    ("theme_words", "sound"),
    ("theme_judgements", "reading"),
    ("practice_words", "written"),
    ("practice_words", "reading"),
)
# No page shows these, so there is nothing to ask.
UNSEEN = (("contexts", "state"), ("shared", "body"))

# The seat of whoever really spoke a turn, after any correction.
SPEAKER = """coalesce((
    select position from corrections where turn_id = turns.id and kind = 'speaker'
    order by seq desc limit 1), turns.position)"""
THEIR_SESSIONS = "select session_id from participants where resident_id = :id"
THEIR_SEATS = "select session_id, position from participants where resident_id = :id"
THEIRS_ALONE = f"""select id from sessions where id in ({THEIR_SESSIONS}) and not exists (
    select 1 from participants where session_id = sessions.id and resident_id != :id)"""
THEIR_TURNS = f"""select turns.id from participants join turns using (session_id)
    where resident_id = :id and {SPEAKER} = participants.position"""
# What goes with the resident anyway.
THEIR_OWN = {
    "sessions": f"id in ({THEIRS_ALONE})",
    "impressions": f"(session_id, position) in ({THEIR_SEATS})",
    "turns": f"id in ({THEIR_TURNS})",
    "corrections": f"turn_id in ({THEIR_TURNS})",
    "alerts": "resident_id is :id",
    "letters": "resident_id = :id",
    "goals": "resident_id = :id",
    "flag_answers": "resident_id = :id",
    "practice_words": "resident_id = :id",
    "residents": "id = :id",
}

# What is written about somebody: the column that tells one such note from another with the same
# words, and whose it is.
_SEATED = "select resident_id from participants where session_id = :owner"
NOTES = {
    ("sessions", "note"): ("id", _SEATED),
    ("impressions", "note"): (
        "session_id",
        f"""{_SEATED} and position in (
            select position from impressions where session_id = :owner and note = :text)""",
    ),
    ("letters", "line"): ("resident_id", ":owner"),
    ("goals", "goal"): ("resident_id", ":owner"),
    ("flag_answers", "note"): ("resident_id", ":owner"),
}
_NO_NOTE = ("''", "null")

Decisions = Mapping[str, bool]  # whether to strike, by a mention's key


class Mention(NamedTuple):
    table: str
    column: str
    text: str
    owner: str  # the ID of a note's session or resident, and empty for any other text
    start: int
    end: int
    likely: bool  # to mean the resident, and not a place or somebody else
    whose: tuple[str, ...]  # the names of those whom the note is about

    @property
    def key(self) -> str:
        """The same wherever the text is repeated, as a theme's name is in its sessions."""
        note = self.owner and self.table + self.owner
        return hashlib.sha256(f"{note}{self.start} {self.text}".encode()).hexdigest()[:16]


def mentions_to_review(db: Database, resident: Resident) -> list[Mention]:
    distinct: dict[str, Mention] = {}
    for mention in _mentions(db, resident, PROSE + WORDS):
        distinct.setdefault(mention.key, mention)
    return list(distinct.values())


def strike_mentions(db: Database, resident: Resident, decisions: Decisions) -> None:
    """One that wasn't reviewed, as in an old copy of the records, goes if it is likely."""
    struck = [
        mention
        for mention in _mentions(db, resident, PROSE + WORDS + UNSEEN)
        if decisions.get(mention.key, mention.likely)
    ]
    if struck:  # These figures repeat a theme's name, and are worked out again.
        db.execute("delete from tallies where exercises != '[]'")
    with _editable_turns(db):
        for (table, column, text, owner), mentions in groupby(struck, lambda each: each[:4]):
            left = text
            for mention in reversed(list(mentions)):
                left = left[: mention.start] + REMOVED + left[mention.end :]
            where = f"{column} = ? and {NOTES.get((table, column), _NO_NOTE)[0]} = ?"
            db.execute(
                f"update or replace {table} set {column} = ? where {where}", [left, text, owner]
            )
    # Where their name was another resident's word to practise, its photo is of them.
    db.execute("delete from practice_words where instr(written || reading, ?)", [REMOVED])


def _mentions(
    db: Database, resident: Resident, columns: tuple[tuple[str, str], ...]
) -> Iterator[Mention]:
    def texts(query: str) -> list[str]:
        return [text for (text,) in db.execute(query, {"id": resident.id})]

    others = texts(
        """select name from residents where id != :id
        union select kana from residents where id != :id union select name from staff"""
    )
    finder = NameFinder(resident, others)
    # The table's turn repeats a theme's name or clue when it poses it.
    prose = set(texts("select heard from turns where kind = 'posed' and activity = 'gathering'"))
    for table, column in columns:
        kept = f"{column} != '' and not ({THEIR_OWN.get(table, 'false')})"
        owners, whose = NOTES.get((table, column), _NO_NOTE)
        query = f"select distinct {column}, {owners} from {table} where {kept}"
        for text, owner in db.execute(query, {"id": resident.id}).fetchall():
            if (table, column) in PROSE:
                prose.add(text)
            for start, end, kind in finder.matches(text):
                if kind == "whole" or text in prose:
                    likely = kind in ("whole", "titled") or (
                        kind == "shared" and _alone_answers_to(db, resident, owner, text[start:end])
                    )
                    query = f"select name from residents where id in ({whose}) order by kana"
                    names = db.execute(query, {"owner": owner, "text": text})
                    about = tuple(name for (name,) in names)
                    yield Mention(table, column, text, owner, start, end, likely, about)


def _alone_answers_to(db: Database, resident: Resident, session_id: str, written: str) -> bool:
    """Of those at the table. With his wife beside him, 佐藤さん may be either."""
    query = f"select id, name, kana from residents where id in ({_SEATED})"
    answering = [
        key
        for key, name, kana in db.execute(query, {"owner": session_id})
        if plain_name(written) in name_pieces(name) | name_pieces(kana)
    ]
    return answering == [resident.id]


@contextmanager
def _editable_turns(db: Database) -> Iterator[None]:
    """Within a transaction, so that nobody else ever sees the turns unguarded."""
    guard = db.table("turns").triggers_dict["turns_are_append_only"]
    db.execute("drop trigger turns_are_append_only")
    yield
    db.execute(guard)
