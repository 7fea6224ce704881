"""What the sender makes of a service's reply, against real servers on loopback."""

import pytest

from shiritori_core.calls.channels import notifier, sender
from shiritori_core.calls.ledger import Round
from support.call_ways import inbox, mail_server
from support.ports import free_ports

__all__ = ["inbox", "mail_server"]

NOTICE = notifier.notice_of(Round("notices", None, False, {"a": 1}), "2階 <東> [To:1]")


def by_address(address):
    return {"service": "apprise", "address": address}


def by_ntfy(origin):
    return {"service": "ntfy", "server": origin, "topic": "yobidashi", "token": ""}


@pytest.mark.parametrize(
    ("address", "objection"),
    [
        ("ntfy://127.0.0.1/yobidashi?priority=high", None),
        ("NTFY://127.0.0.1/yobidashi", None),
        ("https://ntfy.sh/yobidashi", None),
        ("ntfys://ntfy.sh/yobidashi", None),
        ("mailtos://USER:PASSWORD@mail.example.jp?from=table@example.jp&to=staff@example.jp", None),
        ("json://127.0.0.1:8000/calls", None),
        ("ntfy://127.0.0.1", "no_topic"),
        ("ntfy://server", "no_topic"),
        *(
            (f"{scheme}://localhost/x", "unsupported")
            for scheme in ("syslog", "dbus", "gnome", "macosx", "windows", "cups", "file", "what")
        ),
        ("discord://1234567890/abcdefghij?template=notes.json", "unsupported"),
        ("mailto://127.0.0.1?from=a@example.jp&PGPPRV=key.asc", "unsupported"),
        ("http://127.0.0.1/calls", "unusable"),
        ("staff@example.jp", "unusable"),
        ("json://", "unusable"),
    ],
)
def test_only_an_address_that_notifies_is_taken(address, objection):
    assert sender._objection(address) == objection


def test_apprise_knows_every_scheme_that_is_offered():
    from apprise.plugins import N_MGR

    assert [scheme for scheme in sender.SCHEMES if scheme not in N_MGR] == []


def test_an_ntfy_address_gets_the_notice_on_its_topic(inbox):
    assert sender.send(by_address(f"ntfy://{inbox.host}/yobidashi"), NOTICE).finding == "sent"
    (notice,) = inbox.notices
    assert (notice["topic"], notice["title"], notice["message"]) == ("yobidashi", *NOTICE[:2])


@pytest.mark.parametrize(
    ("status", "body", "finding"),
    [
        (400, "", "rejected"),
        (401, "", "denied"),
        (403, "", "forbidden"),
        (404, "", "not_found"),
        (429, '{"error": "limit reached: too many requests"}', "busy"),
        (429, '{"message": "You have reached your monthly limit."}', "quota"),
        (429, '{"error": "limit reached: daily message quota reached"}', "quota"),
        (503, "", "busy"),
    ],
)
def test_a_refusal_is_named(inbox, status, body, finding):
    inbox.replies = [(status, {"Retry-After": "7"}, body)] * 2
    assert sender.send(by_ntfy(inbox.origin), NOTICE)[:2] == (finding, 7)
    assert sender.send(by_address(inbox.address), NOTICE).finding == finding


@pytest.mark.slow
@pytest.mark.parametrize(("status", "finding"), [(301, "redirected"), (308, "sent")])
def test_only_a_redirect_that_keeps_the_body_is_followed(inbox, status, finding):
    for to in (by_ntfy(inbox.origin), by_address(f"{inbox.address}?redirect=yes")):
        inbox.replies = [(status, {"Location": "/moved"}, "")]
        assert notifier.send_test(to).finding == finding
        assert (inbox.requests[-1].path == "/moved") == (finding == "sent")


def test_a_web_page_and_a_server_that_hangs_or_is_gone_are_no_success(inbox):
    inbox.replies = [(200, {}, "\n<!doctype html><title>Wi-Fi</title>")]
    assert sender.send(by_ntfy(inbox.origin), NOTICE).finding == "redirected"
    gone = by_ntfy(f"http://127.0.0.1:{free_ports(1)[0]}")
    assert sender.send(gone, NOTICE).finding == "unreachable"
    inbox.answering.clear()
    assert sender.send(by_address(f"{inbox.address}?rto=0.2"), NOTICE).finding == "unreachable"


def test_a_try_that_line_had_already_taken_is_delivered(inbox):
    inbox.status, to = 409, {"service": "line", "server": inbox.origin, "token": "t"}
    assert sender.send(to, NOTICE).finding == "sent"
    assert inbox.requests[0].headers["X-Line-Retry-Key"] == NOTICE.key


def test_a_table_s_name_is_no_chatwork_tag(inbox):
    sender.send({"service": "chatwork", "server": inbox.origin, "token": "t", "room": "1"}, NOTICE)
    assert "「2階 <東> ［To:1]」" in inbox.notices[0]["body"]


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_a_mail_address_sends_japanese_and_a_wrong_password_is_named(mail_server):
    server = mail_server()
    address = f"mailto://table:{{}}@127.0.0.1:{server.port}?from=a@example.jp&to=b@example.jp"
    assert sender.send(by_address(address.format("wrong")), NOTICE).finding == "denied"
    assert sender.send(by_address(address.format("p%40ss%3Aw%2Frd")), NOTICE).finding == "sent"
    (mail,) = server.mails
    assert (mail["To"], mail["Subject"]) == ("b@example.jp", NOTICE.title)
    assert "2階 <東>" in mail.get_body(["plain"]).get_content()
