"""Staff's own themes, beside the built-in ones, and remembered theme judgements."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.records.database import new_id, writing
from shiritori_core.words import kana
from shiritori_core.words.analyser import analysed_reading
from shiritori_core.words.readings import LONGEST_WORD
from shiritori_core.words.themes import (
    FAMILIAR,
    Theme,
    Word,
    builtin_themes,
    is_unsuitable,
    like_builtin,
)

LONGEST_NAME = 40
MOST_THEMES = 200
MOST_WORDS = 10_000  # in one theme
# The words that every game knows are kept, listed and edited as one more of the home's themes.
HOME_WORDS = "home"
HOME_WORDS_NAME = "この施設の言葉（どのお題でも）"  # No typed name keeps its full-width brackets.


def all_themes(db: Database) -> dict[str, Theme]:
    return {**builtin_themes(), **own_themes(db)}


def playable_themes(db: Database) -> dict[str, Theme]:
    """A theme without words would turn down every answer."""
    themes = all_themes(db)
    return {
        key: _with_words_of(themes.get(_additions_to(key)), theme)
        for key, theme in themes.items()
        if theme.words and not is_taught_words(key)
    }


def is_taught_words(theme_id: str) -> bool:
    """Such a list is kept and edited as a theme, but is never played as one."""
    return theme_id.partition("-")[0] == HOME_WORDS


def teach_theme(db: Database, theme_id: str, written: str, reading: str) -> None:
    """The theme accepts the word from now on. One that has been deleted learns nothing."""
    with writing(db):
        if builtin := builtin_themes().get(theme_id):
            theme_id, name = _additions_to(theme_id), f"この施設の言葉（{builtin.name}）"
            _keep_list(db, theme_id, name)
        if db.table("themes").count_where("id = ?", [theme_id]):
            add_words(db, theme_id, [Word(written, reading, FAMILIAR, playable=False)])


def _keep_list(db: Database, theme_id: str, name: str) -> None:
    db.table("themes").insert({"id": theme_id, "name": name, "name_reading": ""}, ignore=True)


def _additions_to(theme_id: str) -> str:
    return f"{HOME_WORDS}-{theme_id}"


def _with_words_of(additions: Theme | None, theme: Theme) -> Theme:
    if additions is None:
        return theme
    unsaid = (replace(word, playable=False) for word in additions.words)
    return replace(theme, words=(*theme.words, *unsaid))


def home_words(db: Database) -> Theme:
    """Every game accepts these, whatever its theme. The device never plays them."""
    return _theme(db, HOME_WORDS, HOME_WORDS_NAME, "")


def add_home_word(db: Database, written: str, reading: str) -> bool:
    """False if a word with that sound is there already."""
    with writing(db):
        _keep_list(db, HOME_WORDS, HOME_WORDS_NAME)
        return add_words(db, HOME_WORDS, [Word(written, reading, FAMILIAR, playable=False)]) > 0


def own_themes(db: Database) -> dict[str, Theme]:
    rows = db.execute("select id, name, name_reading from themes order by rowid").fetchall()
    return {row[0]: _theme(db, *row) for row in rows}


def get_theme(db: Database, theme_id: str) -> Theme:
    if theme_id in builtin_themes():
        return builtin_themes()[theme_id]
    return _theme(db, theme_id, *_names(db, theme_id))


def create_theme(db: Database, name: str, words: Iterable[Word] = ()) -> str:
    theme_id = new_id()
    with writing(db):
        if db.table("themes").count >= MOST_THEMES:
            raise Refusal(f"お題は{MOST_THEMES}個までです。使わないものを削除してください。")
        db.table("themes").insert({"id": theme_id, **_free_name(db, name)})
        add_words(db, theme_id, words)
    return theme_id


def copy_theme(db: Database, source_id: str, name: str) -> str:
    return create_theme(db, name, get_theme(db, source_id).words)


def rename_theme(db: Database, theme_id: str, name: str) -> None:
    with writing(db):
        _forget_judgements(db, theme_id)
        db.table("themes").update(theme_id, _free_name(db, name, theme_id))


def delete_theme(db: Database, theme_id: str) -> None:
    """Past sessions keep the theme's name."""
    with writing(db):
        _forget_judgements(db, theme_id)
        db.table("themes").delete(theme_id)


def add_words(db: Database, theme_id: str, words: Iterable[Word]) -> int:
    """Returns how many were new. Words that sound the same are the same word."""
    with writing(db):
        _names(db, theme_id)
        added = sum(_insert(db, theme_id, word) for word in words)
        if db.table("theme_words").count_where("theme_id = ?", [theme_id]) > MOST_WORDS:
            raise Refusal(f"1つのお題に入れられる言葉は{MOST_WORDS:,}語までです。")
    return added


def remove_words(db: Database, theme_id: str, readings: Iterable[str]) -> None:
    with writing(db):
        _names(db, theme_id)
        db.conn.executemany(
            "delete from theme_words where theme_id = ? and sound = ?",
            [(theme_id, kana.sound(reading)) for reading in readings],
        )


def correct_reading(db: Database, theme_id: str, old_reading: str, new_reading: str) -> None:
    reading = "".join(kana.to_hiragana(new_reading).split())
    with writing(db):
        _names(db, theme_id)
        words = {kana.sound(word.reading): word for word in get_theme(db, theme_id).words}
        if (old := words.pop(kana.sound(old_reading), None)) is None:
            raise Refusal("その言葉はこのお題にありません。ページを読み込み直してください。")
        if other := words.get(kana.sound(reading)):
            raise Refusal(f"同じ読みの「{other.written}」がすでにあります。")
        if reading != old.reading:
            # The clue led to the old reading, and the word may have been silenced for it.
            playable = old.playable or is_unsuitable("", old.reading)
            remove_words(db, theme_id, [old.reading])
            _insert(db, theme_id, Word(old.written, reading, old.familiarity, "", playable))


def remembered_judgements(db: Database, theme_name: str) -> dict[str, bool]:
    rows = db.table("theme_judgements").rows_where("theme_name = ?", [theme_name])
    return {row["reading"]: bool(row["member"]) for row in rows}


def remember_judgement(db: Database, theme_name: str, reading: str, member: bool) -> None:
    row = {"theme_name": theme_name, "reading": reading, "member": member}
    with writing(db):
        db.table("theme_judgements").insert(row, replace=True)


def _theme(db: Database, theme_id: str, name: str, name_reading: str) -> Theme:
    rows = db.execute(
        "select written, reading, familiarity, clue, playable from theme_words"
        " where theme_id = ? order by reading",
        [theme_id],
    )
    words = tuple(
        like_builtin(Word(written, reading, familiarity, clue, bool(playable)))
        for written, reading, familiarity, clue, playable in rows
    )
    aliases = (name_reading,) if name_reading else ()
    return Theme(theme_id, name, name, aliases, words, general=frozenset(aliases))


def _names(db: Database, theme_id: str) -> tuple[str, str]:
    """An own theme's name and its reading. Any other ID is refused."""
    if theme_id in builtin_themes():
        raise Refusal("最初から入っているお題は変更できません。コピーしてから編集してください。")
    row = db.execute("select name, name_reading from themes where id = ?", [theme_id]).fetchone()
    if row is None:
        raise Refusal(f"お題 {theme_id!r} は見つかりません。")
    return row[0], row[1]


def _free_name(db: Database, name: str, own_id: str = "") -> dict[str, str]:
    name = " ".join(unicodedata.normalize("NFKC", name).split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise Refusal(f"お題の名前を{LONGEST_NAME}文字以内で入力してください。")
    taken = [row[0] for row in db.execute("select name from themes where id != ?", [own_id])]
    if name in (*taken, *(theme.name for theme in builtin_themes().values())):
        raise Refusal(f"「{name}」というお題はすでにあります。別の名前にしてください。")
    reading = analysed_reading(name).replace(" ", "")
    return {"name": name, "name_reading": reading if kana.is_reading(reading) else ""}


def _insert(db: Database, theme_id: str, word: Word) -> int:
    if not 0 < len(word.written) <= LONGEST_WORD or len(word.reading) > LONGEST_WORD:
        raise Refusal(f"言葉と読みは{LONGEST_WORD}文字以内で入力してください。")
    if not kana.is_reading(word.reading):
        raise Refusal(f"「{word.written}」の読みは、ひらがなかカタカナで入力してください。")
    playable = word.playable and not is_unsuitable(word.written, word.reading)
    sound = kana.sound(word.reading)
    return db.execute(
        "insert or ignore into theme_words values (?, ?, ?, ?, ?, ?, ?)",
        [theme_id, sound, word.written, word.reading, word.familiarity, word.clue, playable],
    ).rowcount


def _forget_judgements(db: Database, theme_id: str) -> None:
    name, _ = _names(db, theme_id)
    db.table("theme_judgements").delete_where("theme_name = ?", [name])
