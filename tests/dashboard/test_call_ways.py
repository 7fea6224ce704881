"""The page for the notifier and the contact."""

import base64
import html
import os
import re
import ssl
import subprocess

import pytest

from shiritori_core.calls.channels import notifier
from shiritori_core.calls.outcomes import destination, note_outcome
from shiritori_core.settings import load_settings
from shiritori_core.settings_file import save_settings
from shiritori_dashboard.calls import forms
from support.call_ways import inbox, mail_server, pins

__all__ = ["inbox", "mail_server", "pins"]

PAGE = "/settings/calls"


def post(client, path="", **data):
    return client.post(PAGE + path, data=data, follow_redirects=True).text


def seen_on(client, name):
    fields = map(html.unescape, re.findall(r'name="seen" value="(.*?)"', client.get(PAGE).text))
    return next(field for field in fields if name in field)


@pytest.mark.slow
def test_saving_sends_a_test_and_the_password_is_on_no_page(client, inbox, settings, db, caplog):
    password = "hi'mi\\tsu ${HOME}"
    page = post(client, address=f" ｊｓｏｎ：//staff:{password}@{inbox.host}/calls　")
    assert "テストの通知を送りました" in page and "送り先：そのほか" in page
    assert inbox.messages == [notifier.TEST[1]]
    assert (
        base64.b64decode(inbox.requests[0].headers["Authorization"].split()[1]).decode()
        == f"staff:{password}"
    )
    assert (settings.home / "notices.json").stat().st_mode & 0o777 == 0o600

    inbox.status = 401
    pages = [
        post(client, "/notifier/test"),
        *(client.get(p).text for p in ("/", "/settings/checkup")),
    ]
    assert all("パスワードかトークンが違います" in each for each in pages)
    everything = "".join([page, *pages, caplog.text, *db.conn.iterdump()])
    assert "staff:hi" not in everything and inbox.host not in everything


@pytest.mark.slow
def test_each_service_gets_the_request_that_it_documents(client, inbox, monkeypatch, db, caplog):
    for form in (forms.LineForm, forms.ChatworkForm):
        monkeypatch.setattr(form, "SERVER", inbox.origin)
    title, text = notifier.TEST
    token, room = "himitsu+/a//b==", "https://www.chatwork.com/#!rid１２３-456"
    inbox.pages = {
        "/v2/bot/message/quota": {"type": "limited", "value": 200},
        "/v2/bot/message/quota/consumption": {"totalUsage": 12},
    }
    pages = [
        post(client, "/line", token=f" {token[:5]}\n{token[5:]}　"),
        post(client, "/line_works", webhook=f"{inbox.origin}/message/himitsu"),
        post(client, "/chatwork", token=token, room=room),
        post(client, "/ntfy", server=inbox.origin, topic="himitsu", token=token),
    ]
    assert "200通のうち188通" in pages[0]
    assert all("テストの通知を送りました" in page for page in pages)
    logins = [
        each.headers["Authorization"] or each.headers["X-ChatWorkToken"] for each in inbox.requests
    ]
    assert logins == [f"Bearer {token}", None, token, f"Bearer {token}"]
    assert [
        (each.path, body) for each, body in zip(inbox.requests, inbox.notices, strict=True)
    ] == [
        ("/v2/bot/message/broadcast", {"messages": [{"type": "text", "text": f"{title}\n{text}"}]}),
        ("/message/himitsu", {"title": title, "body": {"text": text}}),
        ("/v2/rooms/123/messages", {"body": f"[toall]\n{title}\n{text}", "self_unread": "1"}),
        ("/", {"topic": "himitsu", "title": title, "message": text, "priority": 5}),
    ]

    inbox.status = 401
    pages.append(post(client, "/line", token="himitsu-slip"))
    assert "トークンが違います" in pages[-1] and destination(load_settings())["service"] == "ntfy"
    pages += [client.get(f"{PAGE}/{service}").text for service in forms.SERVICES]
    assert "himitsu" not in "".join([*pages, caplog.text, *db.conn.iterdump()])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("tls", ["tls_context", "ssl_context"], ids=["587", "465"])
def test_mail_is_encrypted_and_each_slip_is_named(client, mail_server, tmp_path, monkeypatch, tls):
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=mail -keyout key -out certificate"
    subprocess.run(
        [*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True
    )
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    server = mail_server(**{tls: context})
    if tls == "ssl_context":
        monkeypatch.setattr(forms.MailForm, "TLS_PORT", server.port)
    fields = {"server": "127.0.0.1", "port": server.port, "sender": "table@example.jp"}
    fields |= {"password": "p@ss:w/rd", "to": "ａ＠example.jp、b@example.jp"}

    assert "暗号化してつなげません" in post(client, "/mail", **fields)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
    for slip, named in (
        ({"to": "a@example.jp, b.example.jp"}, "メールアドレスの形になっていない"),
        ({"password": "wrong"}, "パスワードかトークンが違います"),
        ({"to": "typo@example.jp"}, "宛先のメールアドレスを断られました"),
        ({"to": "typo@example.jp a@example.jp"}, "一部の宛先"),
        ({}, "前回の通知は送れました"),
    ):
        assert named in post(client, "/mail", **fields | slip)
    mail = server.mails[-1]
    assert (mail["To"], mail["Subject"]) == ("a@example.jp, b@example.jp", notifier.TEST[0])


@pytest.mark.slow
def test_a_local_scheme_is_refused_and_not_shown_back(client):
    page = post(client, address="syslog://himitsu")
    assert "この種類の送り先は使えません" in page and "himitsu" not in page
    assert destination(load_settings()) == {}


def test_a_failure_is_shown_to_every_carer_until_the_notifier_is_off(
    client, carer_client, settings
):
    save_settings(settings, ("notify_url", "json://127.0.0.1/calls"))
    note_outcome(settings, "notifier", "unreachable")
    assert "呼び出しの通知を送れませんでした" in carer_client.get("/").text
    assert carer_client.get(PAGE).status_code == 403
    assert "通知は使っていません" in post(client, "/notifier/off")
    assert "呼び出しの通知" not in carer_client.get("/").text


def test_an_old_page_does_not_erase_a_newer_address(client, settings):
    save_settings(settings, ("notify_url", "json://127.0.0.1/old"))
    seen = seen_on(client, "address")
    save_settings(settings, ("notify_url", "json://127.0.0.1/newer"))
    assert "ほかの画面で先に" in post(client, "/notifier/off", seen=seen)
    assert load_settings().notify_url


@pytest.mark.slow
def test_the_contact_is_chosen_and_tested_once_for_a_double_tap(client, pins, device):
    seen = seen_on(client, "pin")
    assert "接点をテストする" in post(client, "/contact", pin="23", seen=seen)
    assert "ほかの画面で先に" in post(client, "/contact", pin="", seen=seen)
    assert load_settings().contact_pin == 23 and pins.changes == []
    for _ in range(2):
        assert "1秒間閉じました" in post(client, "/contact/test", form_id="one")
    assert [change[:2] for change in pins.changes] == [("GPIO23", 1), ("GPIO23", 0)]
    assert device.status().alerts == []


@pytest.mark.parametrize("pin", ["4", "14", "28", "-1", "x"])
def test_a_pin_that_is_high_at_power_on_or_is_none_is_refused(client, pin):
    assert "一覧にある端子" in post(client, "/contact", pin=pin)


def test_an_outcome_that_stays_the_same_is_not_written_again(settings):
    note_outcome(settings, "notifier", "sent")
    os.utime(mark := settings.home / "notifier-outcome.sent", (1, 1))
    note_outcome(settings, "notifier", "sent")
    assert mark.stat().st_mtime == 1
    note_outcome(settings, "notifier", "busy")
    assert [each.suffix for each in settings.home.glob("notifier-outcome.*")] == [".busy"]
