"""One word of a resident's list, and the cue that their questions start with."""

from base64 import b64decode
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_wtf.file import FileField
from wtforms import BooleanField, SelectChoice, SelectField, StringField
from wtforms.validators import DataRequired, Length

from shiritori_core.records.database import new_id
from shiritori_core.records.practice import (
    LONGEST_TEXT,
    LONGEST_WORD,
    MOST_WORDS,
    Cue,
    PracticeWord,
)
from shiritori_core.words import kana
from shiritori_dashboard.residents.practice import photos
from shiritori_dashboard.residents.roster.cells import tidy, tidy_kana
from shiritori_dashboard.web.dictionary_process import in_dictionary_process
from shiritori_dashboard.web.stale import EditForm

ACCEPTED = "image/*,.heic,.heif"


class WordForm(EditForm):
    photo = FileField(
        _l("写真"),
        render_kw={"accept": ACCEPTED, "data-max-mb": photos.MOST_MEGABYTES},
        description=_l("HEIC、JPEG、PNG で、25 MB まで。撮影場所などの情報は残しません。"),
    )
    without_photo = BooleanField(_l("写真を外す"))
    written = StringField(
        _l("言葉・お名前"), [DataRequired(), Length(max=LONGEST_WORD)], filters=[tidy]
    )
    reading = StringField(
        _l("読み（かな）"),
        [Length(max=LONGEST_WORD)],
        filters=[tidy_kana],
        description=_l("言葉がかなだけなら、空欄でかまいません。"),
    )
    question = StringField(
        _l("質問"),
        [Length(max=LONGEST_TEXT)],
        filters=[tidy],
        description=_l("例：娘さんのお名前は？　写真があれば、空欄でかまいません。"),
    )
    meaning = StringField(
        _l("はじめのヒント"),
        [Length(max=LONGEST_TEXT)],
        filters=[tidy],
        description=_l("例：横浜にお住まいのご長女です。空欄でもかまいません。"),
    )

    def checked_word(
        self,
        stored: PracticeWord | None,
        listed: Sequence[PracticeWord],
        photo: bytes | None,
        photo_fault: str | None,
    ) -> PracticeWord | None:
        """None when something is wrong, which is then said beside its field."""
        keeps_photo = stored and stored.has_photo and not self.without_photo.data
        word = PracticeWord(
            stored.id if stored else new_id(),
            self.written.data,
            (self.reading.data or tidy_kana(self.written.data)).replace(" ", ""),
            self.question.data,
            self.meaning.data,
            has_photo=bool(photo or photo_fault or keeps_photo),
        )
        if self.validate():
            self._check(word, [each for each in listed if each != stored])
        if photo_fault:
            self.photo.errors = [photo_fault]
        if not stored and len(listed) >= MOST_WORDS:
            message = _("言葉は%(most)d語までです。先にどれかを削除してください。", most=MOST_WORDS)
            self.written.errors = [message]
        return None if self.errors else word

    def _check(self, word: PracticeWord, others: Sequence[PracticeWord]) -> None:
        if not kana.is_reading(word.reading) or len(word.reading) > LONGEST_WORD:
            self.reading.errors = [_("読みは、かなで入力してください。")]
        elif kana.sound(word.reading) in (kana.sound(each.reading) for each in others):
            self.reading.errors = [_("同じ読みの言葉が、すでにあります。")]
        elif not word.can_be_asked:
            self.question.errors = [_("写真を選ぶか、質問を書いてください。")]
        for field in (self.question, self.meaning):
            if _gives_away(field.data, word):
                field.errors = [_("答えの言葉が入っています。別の言い方にしてください。")]


def _gives_away(text: str, word: PracticeWord) -> bool:
    """A kana or two is inside too many other words, as 花 is in 花びん."""
    forms = (kana.to_hiragana(form) for form in (word.written, word.reading))
    telling = (form for form in forms if len(form) > (2 if kana.is_kana(form) else 1))
    return any(form in kana.to_hiragana(text) for form in telling)


def sent_photo(upload: Any, held: str) -> bytes | None:
    """The one just chosen, or else the one that came back with a refused form, in Base64.

    Raises `Unusable`.
    """
    most = photos.MOST_MEGABYTES * 2**20
    if not (upload or held):
        return None
    try:
        sent = upload.read(most + 1) if upload else b64decode(held)
        if len(sent) > most:
            raise photos.Unusable(photos.TOO_LARGE)
        return in_dictionary_process(photos.stored_photo, sent)
    except (ValueError, BrokenProcessPool):
        raise photos.Unusable(photos.NO_PICTURE) from None


class CueForm(EditForm):
    first_cue = SelectField(
        _l("質問といっしょに出すヒント"),
        coerce=int,
        choices=[
            SelectChoice(Cue.NONE.value, _l("出さない")),
            SelectChoice(Cue.MEANING.value, _l("意味")),
            SelectChoice(Cue.FIRST_SOUND.value, _l("はじめの音")),
            SelectChoice(Cue.WRITTEN.value, _l("書いた文字")),
        ],
        description=_l("言葉が出ないことの多い方には、はじめからヒントを出せます。"),
    )
