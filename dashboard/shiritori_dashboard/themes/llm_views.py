"""The optional LLM. Its key is kept in the settings file, and so stays out of backups."""

import os
import re
import unicodedata

from dotenv import dotenv_values, set_key, unset_key
from flask import Blueprint, current_app, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from pydantic import HttpUrl
from werkzeug import Response
from wtforms import Field, PasswordField, StringField, ValidationError
from wtforms.validators import DataRequired, Length

from shiritori_core.settings import PREFIX, load_settings
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import settings
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm

blueprint = Blueprint("llm", __name__, url_prefix="/settings/llm")

# The address comes last, so that the LLM is on only once the rest is in place.
VARIABLES = {name: f"{PREFIX}{name.upper()}" for name in ("llm_key", "llm_model", "llm_url")}


def _half_width(text: str | None) -> str:
    return unicodedata.normalize("NFKC", text or "").strip()


def _fits_the_file(_form: FlaskForm, field: Field) -> None:
    """The settings file would read a backslash or `${…}` as something else."""
    if re.search(r"[^!-~]|[\\']|\$\{", field.data):
        raise ValidationError(_("半角の英数字と記号で、空白や引用符を入れずに入力してください。"))


class LlmForm(EditForm):
    url = StringField(
        lazy_gettext("アドレス"),
        [DataRequired(), Length(max=500), _fits_the_file],
        filters=[_half_width],
        description=lazy_gettext("OpenAI 互換のサーバーです。例：https://api.openai.com/v1"),
        render_kw={"inputmode": "url", "autocomplete": "off"},
    )
    model = StringField(
        lazy_gettext("モデル名"),
        [DataRequired(), Length(max=200), _fits_the_file],
        filters=[_half_width],
        render_kw={"autocomplete": "off"},
    )
    key = PasswordField(
        lazy_gettext("API キー"),
        [Length(max=2000), _fits_the_file],
        filters=[_half_width],
        description=lazy_gettext("アドレスが同じなら、空のままで保存済みのキーを使います。"),
        render_kw={"autocomplete": "new-password"},
    )

    def validate_url(self, url: StringField) -> None:
        try:
            address = HttpUrl(url.data)
        except ValueError:
            address = None
        if address is None or "://" not in url.data:
            raise ValidationError(_("http:// か https:// で始まるアドレスを入力してください。"))
        if address.username or address.password:
            raise ValidationError(_("キーはアドレスに入れず、下の欄に入力してください。"))


@blueprint.route("", methods=["GET", "POST"])
@admin_required
def edit() -> ResponseReturnValue:
    now = settings()
    form = LlmForm(url=now.llm_url, model=now.llm_model)
    if not form.validate_on_submit():
        return render_template("themes/llm.html", form=form, settings=now, fixed=_is_fixed())
    # A saved key is never sent to an address for which it wasn't entered.
    kept = now.llm_key.get_secret_value() if now.llm_key and form.url.data == now.llm_url else ""
    return _save(llm_url=form.url.data, llm_model=form.model.data, llm_key=form.key.data or kept)


@blueprint.post("/off")
@admin_required
def switch_off() -> Response:
    return _save()


def _is_fixed() -> bool:
    """The environment outranks the file."""
    return any(os.environ.get(variable) for variable in VARIABLES.values())


def _save(**values: str) -> Response:
    if _is_fixed():
        return redirect(url_for(".edit"))
    try:
        _write(values)
    except OSError as error:
        flash(_("設定ファイルに書き込めませんでした。%(why)s", why=error.strerror), "error")
    else:
        audit("changed", N_("LLM の設定"))
        flash(_("保存しました。次のしりとりから使われます。"))
    fresh = load_settings().model_dump(include=set(VARIABLES))
    current_app.config["SETTINGS"] = settings().model_copy(update=fresh)
    return redirect(url_for(".edit"))


def _write(values: dict[str, str]) -> None:
    path = settings().file
    path.touch()
    path.chmod(0o600)
    saved = dotenv_values(path)
    for variable in reversed(VARIABLES.values()):
        if variable in saved:
            unset_key(path, variable)
    for name, variable in VARIABLES.items():
        if values.get(name):
            set_key(path, variable, values[name])
