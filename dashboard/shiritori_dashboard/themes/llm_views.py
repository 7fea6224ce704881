"""The optional LLM. Its key is kept in the settings file, and so stays out of backups."""

import re
import unicodedata

from flask import Blueprint, current_app, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from flask_wtf import FlaskForm
from pydantic import HttpUrl, SecretStr
from werkzeug import Response
from wtforms import Field, PasswordField, StringField, ValidationError
from wtforms.validators import DataRequired, Length

from shiritori_core.settings import load_settings
from shiritori_core.settings_file import is_fixed, save_settings
from shiritori_dashboard.accounts.access import admin_required
from shiritori_dashboard.accounts.audit import audit
from shiritori_dashboard.web.context import settings
from shiritori_dashboard.web.dictionary_process import in_dictionary_process, llm_fault
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.stale import EditForm

blueprint = Blueprint("llm", __name__, url_prefix="/settings/llm")

# The address comes last, so that the LLM is on only once the rest is in place.
NAMES = ("llm_key", "llm_model", "llm_url")
FAULTS = {
    "unreachable": N_("サーバーにつながりません。アドレス、電源、証明書を確かめてください。"),
    "silent": N_(
        "サーバーから応答がありません。モデルが大きすぎないかを確かめて、もう一度試してください。"
    ),
    "key": N_("API キーが受け付けられませんでした。キーを確かめてください。"),
    "missing": N_(
        "モデルが見つかりません。モデル名と、アドレスの終わり（多くは /v1）を確かめてください。"
    ),
    "quota": N_("利用の上限に達しています。契約や残高を確かめてください。"),
    "moved": N_(
        "サーバーが別のアドレスを案内しています。http と https の違いなどを確かめてください。"
    ),
    "error": N_("サーバーがエラーを返しました。モデル名と、サーバーのログを確かめてください。"),
    "thinks": N_(
        "このモデルは考える時間が長く、答えまで届きません。思考（thinking）を切れるモデルを選んでください。"
    ),
    "unreadable": N_("OpenAI 互換の返事を読み取れません。アドレスとモデル名を確かめてください。"),
}
# The field to look at. For any other fault it is the address.
BLAMED = {"key": "key", "quota": "key", "missing": "model", "error": "model", "thinks": "model"}
SLOW = N_(
    "つながりましたが、返事が遅く、言葉遊びの最中には間に合いません。小さいモデルをおすすめします。"
)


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
    fixed = is_fixed(*NAMES)
    if not fixed and form.validate_on_submit():
        # A saved key is never sent to an address for which it wasn't entered.
        kept = now.llm_key if form.url.data == now.llm_url else None
        key = SecretStr(form.key.data) if form.key.data else kept
        asked = {"llm_url": form.url.data, "llm_model": form.model.data}
        fault = in_dictionary_process(llm_fault, now.model_copy(update=asked | {"llm_key": key}))
        if fault not in FAULTS:
            done = _(SLOW) if fault else _("つながりました。次の言葉遊びから使われます。")
            secret = key.get_secret_value() if key else ""
            return _save(done, "warning" if fault else "message", **asked, llm_key=secret)
        cause = _(FAULTS[fault])
        form[BLAMED.get(fault, "url")].errors.append(cause)
        flash(_("つながらなかったため、設定は変えていません。%(why)s", why=cause), "error")
    return render_template("themes/llm.html", form=form, settings=now, fixed=fixed)


@blueprint.post("/off")
@admin_required
def switch_off() -> Response:
    return _save(_("保存しました。次の言葉遊びから使われます。"), "message")


def _save(done: str, kind: str, **values: str) -> Response:
    if is_fixed(*NAMES):
        return redirect(url_for(".edit"))
    try:
        changes = [(name, values.get(name)) for name in NAMES]
        save_settings(settings(), ("llm_url", None), *changes)
    except OSError as error:
        flash(_("設定ファイルに書き込めませんでした。%(why)s", why=error.strerror), "error")
    else:
        audit("changed", N_("LLM の設定"))
        flash(done, kind)
    fresh = load_settings().model_dump(include=set(NAMES))
    current_app.config["SETTINGS"] = settings().model_copy(update=fresh)
    return redirect(url_for(".edit"))
