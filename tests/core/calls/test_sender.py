"""The sender's own work, in this process, against real servers on loopback."""

import email
import email.policy

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from shiritori_core.calls import sender
from shiritori_core.calls.notifier import notice_of
from shiritori_core.calls.rounds import Round
from support.call_ways import inbox
from support.dashboard import free_port

__all__ = ["inbox"]

NOTICE = notice_of(Round("2階 <東>", is_repeat=False))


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
        ("http://127.0.0.1/calls", "malformed"),
        ("staff@example.jp", "malformed"),
        ("json://", "malformed"),
    ],
)
def test_only_an_address_that_notifies_is_taken(address, objection):
    assert sender.objection(address) == objection


def test_apprise_knows_every_scheme_that_is_offered():
    from apprise.plugins import N_MGR

    assert [scheme for scheme in sender.SCHEMES if scheme not in N_MGR] == []


def test_ntfy_gets_the_notice_on_its_topic(inbox):
    assert sender.send(f"ntfy://{inbox.host}/yobidashi", NOTICE) == "sent"
    (notice,) = inbox.notices
    assert (notice["topic"], notice["title"], notice["message"]) == ("yobidashi", *NOTICE)


@pytest.mark.parametrize(("status", "word"), [(401, "denied"), (403, "denied"), (500, "rejected")])
def test_a_refusal_is_named(inbox, status, word):
    inbox.status = status
    assert sender.send(inbox.address, NOTICE) == word
    assert len(inbox.notices) == 1


def test_a_server_that_hangs_is_unreachable(inbox):
    inbox.answering.clear()
    assert sender.send(f"{inbox.address}?rto=0.2", NOTICE) == "unreachable"


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_mail_arrives_in_japanese_and_a_wrong_password_is_named():
    mails = []

    class Mailbox:
        async def handle_DATA(self, _server, _session, envelope):
            mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    def log_in(*arguments):
        return AuthResult(success=arguments[-1].password == b"p/w", handled=False)

    server = Controller(
        Mailbox(), "127.0.0.1", free_port(), authenticator=log_in, auth_require_tls=False
    )
    address = f"mailto://table:{{}}@127.0.0.1:{server.port}?from=a@example.jp&to=b@example.jp"
    server.start()
    try:
        assert sender.send(address.format("wrong"), NOTICE) == "denied"
        assert sender.send(address.format("p%2Fw"), NOTICE) == "sent"
    finally:
        server.stop()
    (mail,) = mails
    assert (mail["To"], mail["Subject"]) == ("b@example.jp", NOTICE[0])
    assert "2階 <東>" in mail.get_body(["plain"]).get_content()
