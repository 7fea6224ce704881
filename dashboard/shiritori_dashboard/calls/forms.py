"""A form for each service. Each gives the fields that the sender takes, and shows no secret."""

import re
import unicodedata
from functools import partial
from typing import Any

from flask_babel import lazy_gettext as _l
from flask_wtf import FlaskForm
from wtforms import IntegerField, PasswordField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, NumberRange, Optional, Regexp

from shiritori_core.calls.outcomes import Destination

# What a field must match, and what is said if it doesn't.
_ONE = r"[\w.+'-]+@[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)+"
MAILBOX = _ONE, _l("メールアドレスの形になっていないものがあります。")
MAILBOXES = f"{_ONE}(, {_ONE})*", MAILBOX[1]
TOKEN = "[ -~]+", _l("半角の英数字と記号だけです。コピーして、貼り付け直してください。")
URL = "https?://[!-~]+", _l("https:// で始まるアドレスを入力してください。")
ROOM = r"\d+", _l("アドレスの「rid」に続く数字を入力してください。")
HOST = r"[\w.-]+", _l("smtp.example.jp のように、サーバー名だけを入力してください。")
TOPIC = r"[\w-]{1,64}", _l("半角の英数字と「-」「_」で、64文字までです。")
ADDRESS = ".+://.+", _l("例：json://192.168.1.20:8000/calls")


def _half_width(typed: str | None) -> str:
    return unicodedata.normalize("NFKC", typed or "").strip()


def _unbroken(typed: str | None) -> str:
    return "".join(_half_width(typed).split())


def _listed(typed: str | None) -> str:
    return ", ".join(re.findall(r"[^\s,;、]+", _half_width(typed)))


def _text(label: Any, shape: tuple[str, Any], note: Any = "", **options: Any) -> Any:
    kind, needed = options.pop("kind", StringField), options.pop("needed", DataRequired())
    checks = [needed, Length(max=2000), Regexp(f"(?:{shape[0]})$", re.ASCII, shape[1])]
    options = {"filters": [_unbroken], "render_kw": {"autocomplete": "new-password"}} | options
    return kind(label, checks, description=note, **options)


_secret = partial(_text, kind=PasswordField)


class ServiceForm(FlaskForm):  # type: ignore[misc]
    SERVER = ""  # of a service that has only one

    def destination(self) -> Destination:
        fields = {each.name: str(each.data) for each in self if each.name != "csrf_token"}
        return fields | {"server": self.SERVER} if self.SERVER else fields


class LineForm(ServiceForm):
    title, SERVER = "LINE", "https://api.line.me"
    token = _secret(
        _l("チャネルアクセストークン（長期）"),
        TOKEN,
        _l("LINE Developers の「Messaging API設定」で発行します。"),
    )


class LineWorksForm(ServiceForm):
    title = "LINE WORKS"
    webhook = _secret(
        "Webhook URL",
        URL,
        _l("「Webhookリスト」で、トークルームのチャンネル ID を入れて発行します。"),
    )


class ChatworkForm(ServiceForm):
    title, SERVER = "Chatwork", "https://api.chatwork.com"
    token = _secret(_l("API トークン"), TOKEN, _l("そのアカウントの「サービス連携」にあります。"))
    room = _text(
        _l("ルーム ID"),
        ROOM,
        _l("グループチャットのアドレスを、そのまま貼り付けられます。"),
        filters=[_unbroken, lambda typed: re.sub(r".*rid(\d+).*", r"\1", typed)],
    )


class MailForm(ServiceForm):
    title, TLS_PORT = _l("メール"), 465
    to = _text(
        _l("宛先"), MAILBOXES, _l("いくつもあるときは、「,」で区切ります。"), filters=[_listed]
    )
    sender = _text(_l("差出人のメールアドレス"), MAILBOX)
    server = _text(_l("送信サーバー（SMTP）"), HOST)
    port = IntegerField(_l("ポート"), [InputRequired(), NumberRange(1, 65535)], default=587)
    user = _text(
        _l("ユーザー名"), TOKEN, _l("差出人と同じなら、空のままにします。"), needed=Optional()
    )
    password = _secret(_l("パスワード"), TOKEN, needed=Optional(), filters=[_half_width])

    def destination(self) -> Destination:
        tls = "implicit" if self.port.data == self.TLS_PORT else "starttls"
        return super().destination() | {"tls": tls}


class NtfyForm(ServiceForm):
    title = "ntfy"
    topic = _text(
        _l("トピック名"),
        TOPIC,
        _l("合い言葉にあたります。保存したあとは表示しないので、控えておいてください。"),
    )
    server = _text(
        _l("サーバー"),
        URL,
        _l("施設のサーバーから iPhone に届けるには、upstream-base-url を設定します。"),
        default="https://ntfy.sh",
    )
    token = _secret(_l("アクセストークン（必要なときだけ）"), TOKEN, needed=Optional())


class AppriseForm(ServiceForm):
    title = _l("そのほか")
    address = _secret(_l("送り先のアドレス"), ADDRESS, ADDRESS[1], filters=[_half_width])


SERVICES: dict[str, type[ServiceForm]] = {
    "line": LineForm,
    "line_works": LineWorksForm,
    "chatwork": ChatworkForm,
    "mail": MailForm,
    "ntfy": NtfyForm,
    "apprise": AppriseForm,
}
