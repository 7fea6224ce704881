"""Fields that several forms share."""

from flask_babel import lazy_gettext
from wtforms import PasswordField, StringField
from wtforms.validators import DataRequired, EqualTo, Length

from shiritori_core.records.staff import MAX_NAME
from shiritori_dashboard import passwords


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


def new_password_field() -> PasswordField:
    return PasswordField(
        lazy_gettext("新しいパスワード"),
        [DataRequired(), Length(passwords.MIN_LENGTH, passwords.MAX_LENGTH)],
        description=lazy_gettext("%(count)d文字以上にしてください。", count=passwords.MIN_LENGTH),
        render_kw={"autocomplete": "new-password"},
    )


def password_again_field() -> PasswordField:
    return PasswordField(
        lazy_gettext("新しいパスワード（もう一度）"),
        [EqualTo("password", lazy_gettext("2つのパスワードが同じではありません。"))],
        render_kw={"autocomplete": "new-password"},
    )
