"""What staff write about a session: a note or, for a group, everybody's mood and note at once."""

from collections.abc import Mapping
from typing import Any, cast

from flask_babel import gettext as _
from sqlite_utils import Database
from wtforms import Field, SelectChoice, SelectField, TextAreaField
from wtforms.validators import Length

from shiritori_dashboard.sessions.history import Impression, amend_session, annotate_player
from shiritori_dashboard.sessions.measures.reading import SessionReading
from shiritori_dashboard.web import wording
from shiritori_dashboard.web.choices import choices
from shiritori_dashboard.web.stale import EditForm, changed_since_seen

MOST_NOTE_LETTERS = 1000


class NoteForm(EditForm):
    """`mood` and `note` are the whole session's, and `mood-2` and `note-2` are one seat's."""

    def __init__(self, reading: SessionReading) -> None:
        self.session = reading.session
        self.people = [] if self.session.kind == "solo" else reading.written_of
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
        amend_session(db, self.session.id, **self._written(""))
        for visit in self.people:
            impression = visit.in_group._replace(**self._written(f"-{visit.position}"))
            annotate_player(db, self.session.id, visit.position, impression)

    def _written(self, suffix: str) -> dict[str, Any]:
        blanks = Impression._field_defaults.items()
        return {
            key: self[key + suffix].data or blank for key, blank in blanks if key + suffix in self
        }


def note_form(reading: SessionReading, more: Mapping[str, Field] | None = None) -> NoteForm:
    """Alone, a resident's mood has a form of its own."""
    session, fields = reading.session, dict(more or {})
    stored = {"": Impression(session.mood, session.note)}
    if session.kind != "solo":
        stored |= {f"-{each.position}": each.in_group for each in reading.written_of}
    for suffix, (mood, note, *_ratings) in stored.items():
        if session.kind != "solo":
            unset = SelectChoice("", _("みなさんと同じ") if suffix else _("書かない"))
            moods = [unset, *choices(wording.MOODS)]
            fields[f"mood{suffix}"] = SelectField(_("ご様子"), choices=moods, default=mood or "")
        if suffix or not reading.withheld:
            limit = [Length(max=MOST_NOTE_LETTERS)]
            fields[f"note{suffix}"] = TextAreaField(_("メモ"), limit, [_tidy], default=note)
    return cast(NoteForm, type("WithItsFields", (NoteForm,), fields)(reading))


def _tidy(note: str | None) -> str:
    return "\n".join((note or "").strip().splitlines())
