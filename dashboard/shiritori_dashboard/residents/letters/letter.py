"""A month's letter for a resident's family. It holds no scores."""

from calendar import SUNDAY, Calendar
from collections import Counter
from datetime import date
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from sqlite_utils import Database

from shiritori_core.records.residents import Resident
from shiritori_core.words import kana
from shiritori_core.words.avoid import is_avoided
from shiritori_core.words.readings import listed_readings
from shiritori_core.words.themes import (
    Word,
    builtin_themes,
    is_unsuitable,
    plain_words,
    seasonal_theme,
)
from shiritori_dashboard.residents.letters.edits import home_name, letter_edits
from shiritori_dashboard.sessions.measures.periods import whole_month
from shiritori_dashboard.sessions.measures.reading import own_words
from shiritori_dashboard.sessions.measures.visits import Selection, Visit, played
from shiritori_dashboard.web.dictionary_process import in_dictionary_process
from shiritori_dashboard.web.wording import ACTIVITIES

# With these limits the fullest letter still fits one A4 page.
MOST_WORDS = 16
MOST_WORD_LETTERS = 70
MOST_THEMES = 4

Readings = dict[str, tuple[str, ...]]
OF_WORDS = ("shiritori", "gathering", "riddles")  # Not half a saying, or a private word.

# A letter arrives in the month after the one that it tells of, so each speaks of both.
GREETINGS = (
    "寒さのなかにも、日が少しずつ長くなってまいりました。",
    "梅の便りが聞かれ、春が待ち遠しいころとなりました。",
    "日ざしがやわらぎ、花の便りがうれしいころとなりました。",
    "若葉が目にまぶしいころとなりました。",
    "木々の緑が、日ごとに深まってまいりました。",
    "雨の晴れ間に、夏の気配を感じるころとなりました。",
    "蝉の声がにぎやかなころとなりました。",
    "暑さのなかにも、朝夕は秋の気配を感じるころとなりました。",
    "空が高く、過ごしやすいころとなりました。",
    "木々が色づき、秋が深まってまいりました。",
    "朝夕の冷えこみに、冬の訪れを感じるころとなりました。",
    "寒さが身にしみ、温かいお茶がうれしいころとなりました。",
)


class Letter(NamedTuple):
    resident: Resident
    month: date  # its first day
    days: set[int]
    in_company: bool
    activities: list[str]  # by name, the most played first
    themes: list[str]
    words: list[Word]
    left_out: list[Word]
    line: str
    home: str

    @property
    def greeting(self) -> str:
        return GREETINGS[self.month.month - 1]

    @property
    def season(self) -> str:
        return seasonal_theme(self.month)

    @property
    def weeks(self) -> list[list[int]]:
        return Calendar(SUNDAY).monthdayscalendar(self.month.year, self.month.month)


def month_visits(db: Database, resident: Resident, month: date) -> list[Visit]:
    if resident.consent == "refused":
        return []
    first, last = whole_month(month)
    return list(played(db, Selection(resident.id, first_day=first, last_day=last)))


def write_letters(db: Database, residents: list[Resident], month: date) -> list[Letter]:
    """For those of them who played that month."""
    readings = _readings(frozenset(word for resident in residents for word in resident.avoid))
    found = (_letter(db, resident, month, readings) for resident in residents)
    return [letter for letter in found if letter.days]


def _letter(db: Database, resident: Resident, month: date, readings: Readings) -> Letter:
    visits, edits = month_visits(db, resident, month), letter_edits(db, resident.id, month)
    avoided = [form for word in resident.avoid for form in (word, *readings[word])]
    words = _harmless_words(db, visits, avoided)
    kept = [word for word in words if word.reading not in edits.left_out][:MOST_WORDS]
    lengths = accumulate(len(word.written) for word in kept)
    activities = Counter(activity for visit in visits for activity in visit.pastimes)
    themes = Counter(theme for visit in visits for theme in visit.themes)
    return Letter(
        resident,
        month,
        days={visit.session.day.day for visit in visits},
        in_company=any(visit.session.kind != "solo" for visit in visits),
        activities=[ACTIVITIES[activity] for activity, _ in activities.most_common()],
        themes=[name for name, _ in themes.most_common(MOST_THEMES)],
        words=kept[: sum(length <= MOST_WORD_LETTERS for length in lengths)],
        left_out=[word for word in words if word.reading in edits.left_out],
        line=edits.line,
        home=home_name(db),
    )


@cache
def _vetted(theme_id: str | None) -> dict[str, Word]:
    """The words that the device itself may say, by sound."""
    words = builtin_themes()[theme_id].words if theme_id else plain_words()
    return {kana.sound(word.reading): word for word in words if word.playable}


@lru_cache(maxsize=8)
def _readings(words: frozenset[str]) -> Readings:
    """Only a word with kanji needs the dictionary, which is kept out of the server's memory."""
    folded: Readings = {word: (kana.to_hiragana(word),) for word in words}
    with_kanji = [word for word in words if not kana.is_reading(folded[word][0])]
    return folded | in_dictionary_process(_look_up, with_kanji) if with_kanji else folded


def _look_up(words: list[str]) -> Readings:
    return {word: listed_readings(word) for word in words}


def _harmless_words(db: Database, visits: list[Visit], avoided: list[str]) -> list[Word]:
    """The most often said first. The theme decides whether あめ is written 雨 or 飴."""
    spelt: dict[str, Word] = {}
    said: Counter[str] = Counter()
    for visit in (visit for visit in visits if not visit.session.excluded):
        for turn in (turn for activity in OF_WORDS for turn in own_words(db, visit, activity)):
            gathered = turn.posed if turn.activity == "gathering" else None
            theme_id = gathered.reading if gathered else visit.session.theme_id
            theme_id = theme_id if theme_id in builtin_themes() else None
            sound = kana.sound(turn.reading or "")
            word = _vetted(theme_id).get(sound) or _vetted(None).get(sound)
            if word and not any(
                is_unsuitable(written, word.reading) or is_avoided(avoided, written, word.reading)
                for written in (word.written, turn.written)
            ):
                spelt.setdefault(sound, word)
                said[sound] += 1
    return [spelt[sound] for sound, _ in said.most_common()]
