"""The forms of staff's accounts."""

from collections.abc import Callable

from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_wtf import FlaskForm
from wtforms import BooleanField, Field, PasswordField, StringField
from wtforms.validators import DataRequired, EqualTo, Length, Optional

from shiritori_dashboard.accounts.access import guesses
from shiritori_dashboard.accounts.passwords import MAX_LENGTH, MIN_LENGTH
from shiritori_dashboard.accounts.staff import MAX_NAME
from shiritori_dashboard.web.stale import EditForm


def single_spaced(text: str | None) -> str:
    return " ".join((text or "").split())


def _password(label: str) -> PasswordField:
    checks = [DataRequired(), Length(max=MAX_LENGTH)]
    return PasswordField(label, checks, render_kw={"autocomplete": "current-password"})


def _new_password(presence: DataRequired | Optional) -> PasswordField:
    return PasswordField(
        _l("新しいパスワード"),
        [presence, Length(MIN_LENGTH, MAX_LENGTH)],
        default="",
        description=_l("%(count)d文字以上にしてください。", count=MIN_LENGTH),
        render_kw={"autocomplete": "new-password"},
    )


class _SecretForm(FlaskForm):  # type: ignore[misc]
    status = 200

    def proves(self, field: Field, secret: str, is_right: Callable[[], bool], wrong: str) -> bool:
        """Counts a guess at `secret`, and says beside `field` why it failed."""
        if wait := guesses().seconds_to_wait(secret):
            self.status = 429
            wrong = _(
                "続けて合いませんでした。%(seconds)d秒待ってからお試しください。", seconds=wait
            )
        elif is_right():
            guesses().forget(secret)
            return True
        field.errors.append(wrong)
        return False


class LoginForm(_SecretForm):
    name = StringField(
        _l("職員の名前"),
        [DataRequired(), Length(max=2 * MAX_NAME)],
        render_kw={"autocomplete": "username", "autocapitalize": "none"},
    )
    password = _password(_l("パスワード"))


class _NewPasswordForm(_SecretForm):
    password = _new_password(DataRequired())
    again = PasswordField(
        _l("新しいパスワード（もう一度）"),
        [EqualTo("password", _l("2つのパスワードが同じではありません。"))],
        default="",
        render_kw={"autocomplete": "new-password"},
    )


class PasswordForm(_NewPasswordForm):
    current = _password(_l("いまのパスワード"))


class NewStaffForm(_NewPasswordForm):
    name = StringField(
        _l("職員の名前"),
        [DataRequired(), Length(max=MAX_NAME)],
        filters=[single_spaced],
        description=_l("ログインと、対応した人の記録に使います。"),
        render_kw={"autocomplete": "off"},
    )
    admin = BooleanField(
        _l("管理者にする"), description=_l("管理者は、職員の追加やデータの削除もできます。")
    )


class FirstRunForm(NewStaffForm):
    code = StringField(
        _l("確認コード"),
        [DataRequired(), Length(max=40)],
        description=_l("テーブルの画面と、起動したときの表示にある8けたの数字です。"),
        render_kw={"inputmode": "numeric", "autocomplete": "off"},
    )


class StaffForm(EditForm, NewStaffForm):
    password = _new_password(Optional())
    active = BooleanField(
        _l("ログインできる"), description=_l("退職した職員は、チェックを外します。履歴は残ります。")
    )
