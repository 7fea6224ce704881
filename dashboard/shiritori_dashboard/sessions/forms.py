"""What staff write about a session: a note or, for a group, everybody's mood and note at once."""

from collections.abc import Mapping
from typing import Any

from flask_babel import gettext as _
from flask_babel import lazy_gettext
from sqlite_utils import Database
from wtforms import Field, SelectChoice, SelectField, TextAreaField
from wtforms.validators import Length

from shiritori_dashboard.sessions.history import Impression, annotate_player, annotate_session
from shiritori_dashboard.sessions.measures.reading import SessionReading
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.choices import choices
from shiritori_dashboard.web.stale import EditForm, changed_since_seen

MOST_NOTE_LETTERS = 1000


def _note_field(**options: Any) -> TextAreaField:
    return TextAreaField(
        lazy_gettext("メモ"),
        [Length(max=MOST_NOTE_LETTERS)],
        filters=[lambda text: "\n".join((text or "").strip().splitlines())],
        **options,
    )


class NoteForm(EditForm):
    note = _note_field()


class GroupForm(EditForm):
    """`mood` and `note` are the whole group's, and `mood-2` and `note-2` are one seat's."""

    def __init__(self, reading: SessionReading) -> None:
        self.session = reading.session
        self.people = reading.written_of
        super().__init__()
        self.stored["seats"] = [f"{visit.position}:{visit.resident_id}" for visit in self.people]

    def validate(self, *args: Any, **kwargs: Any) -> bool:
        """What was written of one person mustn't go unseen to whoever has been given the seat."""
        valid = super().validate(*args, **kwargs)
        if changed_since_seen("seats", self.stored["seats"]):
            self.form_errors.append(
                _("参加者が変わりました。お名前を確かめて、もう一度保存してください。")
            )
        return valid and not self.form_errors

    def save(self, db: Database) -> None:
        note = self["note"].data if "note" in self else None
        annotate_session(db, self.session.id, self["mood"].data or None, note)
        for visit in self.people:
            written = visit.in_group._asdict()
            for name in written:
                if (field := f"{name}-{visit.position}") in self:
                    written[name] = self[field].data or Impression._field_defaults[name]
            annotate_player(db, self.session.id, visit.position, Impression(**written))


def group_form(reading: SessionReading, more: Mapping[str, Field] | None = None) -> GroupForm:
    stored = {"": Impression(reading.session.mood, reading.session.note)}
    stored |= {f"-{visit.position}": visit.in_group for visit in reading.written_of}

    class WithItsFields(GroupForm):
        pass

    for suffix, (mood, note, *_ratings) in stored.items():
        unset = SelectChoice("", _("みなさんと同じ") if suffix else _("書かない"))
        moods = SelectField(
            _("ご様子"), choices=[unset, *choices(wording.MOODS)], default=mood or ""
        )
        setattr(WithItsFields, f"mood{suffix}", moods)
        if suffix or not reading.withheld:
            setattr(WithItsFields, f"note{suffix}", _note_field(default=note))
    for name, field in (more or {}).items():
        setattr(WithItsFields, name, field)
    return WithItsFields(reading)
