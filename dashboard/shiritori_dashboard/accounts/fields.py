"""Fields that several forms share."""

from flask_babel import lazy_gettext
from wtforms import PasswordField, StringField
from wtforms.validators import DataRequired, EqualTo, Length, Optional

from shiritori_dashboard.accounts import passwords
from shiritori_dashboard.accounts.staff import MAX_NAME


def single_spaced(text: str | None) -> str:
    return " ".join((text or "").split())


def staff_name_field() -> StringField:
    return StringField(
        lazy_gettext("職員の名前"),
        [DataRequired(), Length(max=MAX_NAME)],
        filters=[single_spaced],
        description=lazy_gettext("ログインと、対応した人の記録に使います。"),
        render_kw={"autocomplete": "off"},
    )


def password_field(label: str) -> PasswordField:
    return PasswordField(
        label,
        [DataRequired(), Length(max=passwords.MAX_LENGTH)],
        render_kw={"autocomplete": "current-password"},
    )


def new_password_field(*, optional: bool = False) -> PasswordField:
    advice = lazy_gettext("%(count)d文字以上にしてください。", count=passwords.MIN_LENGTH)
    return PasswordField(
        lazy_gettext("新しいパスワード"),
        [
            Optional() if optional else DataRequired(),
            Length(passwords.MIN_LENGTH, passwords.MAX_LENGTH),
        ],
        default="",
        description=advice,
        render_kw={"autocomplete": "new-password"},
    )


def password_again_field() -> PasswordField:
    return PasswordField(
        lazy_gettext("新しいパスワード（もう一度）"),
        [EqualTo("password", lazy_gettext("2つのパスワードが同じではありません。"))],
        default="",
        render_kw={"autocomplete": "new-password"},
    )
