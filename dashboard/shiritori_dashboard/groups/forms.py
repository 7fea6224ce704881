"""What staff say of a group: who is in it, and how it stands today."""

from collections.abc import Sequence

from flask_babel import gettext as _
from flask_babel import lazy_gettext
from wtforms import SelectChoice, SelectField, SelectMultipleField, StringField
from wtforms.validators import DataRequired, Length, ValidationError

from shiritori_core.course.lessons import lessons
from shiritori_core.protocol.live import MAX_NAMED_PLAYERS
from shiritori_core.records.groups import FEWEST_MEMBERS, LONGEST_NAME, Group
from shiritori_core.records.residents import Resident
from shiritori_dashboard.residents.roster.cells import tidy
from shiritori_dashboard.web.context import today
from shiritori_dashboard.web.stale import EditForm


class MembersForm(EditForm):
    name = StringField(
        lazy_gettext("グループの名前"),
        [DataRequired(), Length(max=LONGEST_NAME)],
        filters=[tidy],
        description=lazy_gettext("はじめのあいさつで読み上げます。たとえば「ひまわり会」。"),
    )
    members = SelectMultipleField(default=(), choices=[], validate_choice=False)

    def __init__(
        self, group: Group | None, residents: Sequence[Resident], taken: Sequence[str]
    ) -> None:
        super().__init__(obj=group)
        self._residents, self._taken = residents, taken

    @property
    def chosen(self) -> list[str]:
        """Without anyone who has left the home since the page was drawn."""
        return [each.id for each in self._residents if each.id in self.members.data]

    def validate_name(self, field: StringField) -> None:
        if field.data in self._taken:
            raise ValidationError(_("同じ名前のグループがあります。"))

    def validate_members(self, _field: SelectMultipleField) -> None:
        if not FEWEST_MEMBERS <= len(self.chosen) <= MAX_NAMED_PLAYERS:
            raise ValidationError(
                _(
                    "%(fewest)d人から%(most)d人までを選んでください。",
                    fewest=FEWEST_MEMBERS,
                    most=MAX_NAMED_PLAYERS,
                )
            )


class TodayForm(EditForm):
    lesson = SelectField(lazy_gettext("今日の回"), coerce=int)
    away = SelectMultipleField(choices=[], validate_choice=False)

    def __init__(self, group: Group) -> None:
        super().__init__(lesson=group.lesson, away=group.away(today()))
        self._group = group
        self.lesson.choices = [
            SelectChoice(
                each.number, _("第%(number)d回「%(title)s」", number=each.number, title=each.title)
            )
            for each in lessons()
        ]

    def validate_away(self, field: SelectMultipleField) -> None:
        if not set(self._group.members) - set(field.data):
            raise ValidationError(_("参加する方がいません。"))

    def changed_group(self) -> Group:
        members = {key: today() if key in self.away.data else None for key in self._group.members}
        return self._group.model_copy(update={"lesson": self.lesson.data, "members": members})
