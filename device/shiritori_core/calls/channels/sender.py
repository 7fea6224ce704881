"""A program that sends notices through one service, and ends. It reads and prints JSON.

So the libraries' memory is only borrowed, a server that hangs can be cut off, and their logs and
errors, which quote secrets, go nowhere.
"""

import json
import logging
import re
import signal
import smtplib
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from ipaddress import ip_address
from typing import Any

import requests

from shiritori_core.calls.channels.notice import Notice, Result

LONGEST_SECONDS, CONNECT_SECONDS, REPLY_SECONDS = 30, 4, 10
AT_ONCE = 16
LOW_QUOTA = 0.25
# Apprise can also run programs, print, and write to this machine's desktop and log.
SCHEMES = frozenset({
    "ntfy", "ntfys", "gotify", "gotifys", "mailto", "mailtos",
    "json", "jsons", "form", "forms", "xml", "xmls", "apprise", "apprises", "hassio", "hassios",
    "line", "slack", "discord", "gchat", "workflow", "workflows", "tgram", "telegram",
    "mmost", "mmosts", "rocket", "rockets", "matrix", "matrixs", "nctalk", "nctalks",
    "synology", "synologys", "pover", "twilio",
})  # fmt: skip
_NAMES_A_FILE = re.compile("template|attach$|pgp")
_OUT_OF_QUOTA = re.compile("monthly limit|daily message quota")  # LINE's words, and ntfy's


def line(notice: Notice, server: str, token: str) -> Result:
    """To every friend of the official account, since a group's ID takes a server to find out."""
    api, login = f"{server}/v2/bot/message", {"Authorization": f"Bearer {token}"}
    body = {"messages": [{"type": "text", "text": f"{notice.title}\n{notice.text}"}]}
    reply = _post(f"{api}/broadcast", json=body, headers=login | {"X-Line-Retry-Key": notice.key})
    if reply.status_code != 409 and (result := _judged(reply)).finding != "sent":
        return result  # A 409 says that an earlier try with this key got through.
    with suppress(OSError, KeyError):  # A plan with no limit has no "value".
        limit = requests.get(f"{api}/quota", headers=login, timeout=3).json()["value"]
        used = requests.get(f"{api}/quota/consumption", headers=login, timeout=3).json()
        left = max(limit - used["totalUsage"], 0)
        return Result("low_quota" if left < limit * LOW_QUOTA else "metered", 0, f"{left}-{limit}")
    return Result("sent")


def line_works(notice: Notice, webhook: str) -> Result:
    return _judged(_post(webhook, json={"title": notice.title, "body": {"text": notice.text}}))


def chatwork(notice: Notice, server: str, token: str, room: str) -> Result:
    text = f"[toall]\n{notice.title}\n{notice.text.replace('[', '［')}"  # A bracket begins a tag.
    url, login = f"{server}/v2/rooms/{room}/messages", {"X-ChatWorkToken": token}
    return _judged(_post(url, data={"body": text, "self_unread": 1}, headers=login))


def ntfy(notice: Notice, server: str, topic: str, token: str) -> Result:
    body = {"topic": topic, "title": notice.title, "message": notice.text, "priority": 5}
    login = {"Authorization": f"Bearer {token}"} if token else {}
    return _judged(_post(server, json=body, headers=login))


def mail(notice: Notice, server: str, port: str, tls: str, to: str, **login: str) -> Result:
    message, context = EmailMessage(), ssl.create_default_context()
    message["From"], message["To"], message["Subject"] = login["sender"], to, notice.title
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=login["sender"].partition("@")[2])
    message.set_content(notice.text, cte="base64")
    with closing(
        smtplib.SMTP_SSL(server, int(port), timeout=REPLY_SECONDS, context=context)
        if tls == "implicit"
        else smtplib.SMTP(server, int(port), timeout=REPLY_SECONDS)
    ) as smtp:
        smtp.ehlo()
        if tls != "implicit" and smtp.has_extn("starttls"):
            smtp.starttls(context=context)
        if login["password"]:
            assert smtp.sock
            is_local = ip_address(smtp.sock.getpeername()[0]).is_loopback
            if not is_local and not isinstance(smtp.sock, ssl.SSLSocket):
                return Result("insecure")
            smtp.login(login["user"] or login["sender"], login["password"])
        return Result("partly" if smtp.send_message(message) else "sent")


def apprise(notice: Notice, address: str) -> Result:
    from apprise import Apprise, NotifyFormat, NotifyType, URLBase

    if objection := _objection(address):
        return Result(objection)
    URLBase.socket_read_timeout = REPLY_SECONDS
    logging.getLogger("apprise").setLevel(logging.DEBUG)  # Only there is a wrong password told.
    notifier = Apprise()
    notifier.add(Apprise.instantiate(address) or [])  # As text, it would be split at commas.
    result = notifier.notify(
        notice.text,
        notice.title,
        NotifyType.WARNING,
        body_format=NotifyFormat.TEXT,
        log_level=logging.DEBUG,
    )
    if result:
        return Result("sent")
    said = " ".join(entry.message for entry in result.logs())
    if status := re.search(r"error=(\d{3})\b", said):
        return Result(_refusal(int(status[1]), said))
    if re.search(r"Exception: \(53[045],", said):
        return Result("denied")
    return Result("unreachable" if "connection error" in said.lower() else "busy")


def _objection(address: str) -> str | None:
    from apprise import Apprise
    from apprise.plugins import url_to_dict

    scheme = address.partition("://")[0].lower()
    if "://" in address and scheme not in {*SCHEMES, "http", "https"}:
        return "unsupported"
    if not (parts := url_to_dict(address)):  # type: ignore[no-untyped-call]
        return "unusable"
    if parts["schema"] not in SCHEMES or any(map(_NAMES_A_FILE.match, parts.get("qsd", ()))):
        return "unsupported"
    if (service := Apprise.instantiate(address)) is None:
        return "unusable"
    # Given a server and no topic, Apprise takes the server's name for a topic on the public one.
    is_public = scheme.startswith("ntfy") and getattr(service, "mode", "") == "cloud"
    return "no_topic" if is_public and parts.get("host") != "ntfy.sh" else None


def _post(url: str, **request: Any) -> requests.Response:
    return requests.post(url, timeout=(CONNECT_SECONDS, REPLY_SECONDS), **request)


def _judged(reply: requests.Response) -> Result:
    if reply.status_code >= 300:
        wait = reply.headers.get("Retry-After", "")
        return Result(_refusal(reply.status_code, reply.text), int(wait) if wait.isdecimal() else 0)
    # A web page comes from a Wi-Fi login, or from the wrong server.
    return Result("redirected" if reply.text.lstrip().startswith("<") else "sent")


def _refusal(status: int, said: str) -> str:
    if status == 429 and _OUT_OF_QUOTA.search(said):
        return "quota"
    if status in (408, 429) or status >= 500:
        return "busy"
    named = {401: "denied", 403: "forbidden", 404: "not_found"}
    return named.get(status, "redirected" if status < 400 else "rejected")


SERVICES: dict[str, Any] = {
    each.__name__: each for each in (line, line_works, chatwork, ntfy, mail, apprise)
}


def send(to: dict[str, str], notice: Notice) -> Result:
    fields = {name: value for name, value in to.items() if name not in ("service", "place")}
    try:
        return Result(*SERVICES[to["service"]](notice, **fields))
    except (ssl.SSLError, requests.exceptions.SSLError):
        return Result("certificate")
    except (smtplib.SMTPAuthenticationError, smtplib.SMTPSenderRefused) as error:
        return Result("busy" if error.smtp_code < 500 else "denied")
    except smtplib.SMTPResponseException as error:
        return Result("busy" if error.smtp_code < 500 else "rejected")
    except smtplib.SMTPRecipientsRefused as error:
        is_passing = any(code < 500 for code, _ in error.recipients.values())
        return Result("busy" if is_passing else "recipient")
    except smtplib.SMTPNotSupportedError:
        return Result("rejected")
    except ValueError:
        return Result("unusable")
    except OSError:
        return Result("unreachable")


def main() -> None:
    signal.alarm(LONGEST_SECONDS)
    # Any other redirect turns the POST into a GET with no body, whose 200 would pass for success.
    vars(requests.models)["REDIRECT_STATI"] = (307, 308)
    to, notices = json.load(sys.stdin)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        print(json.dumps(list(pool.map(lambda notice: send(to, Notice(*notice)), notices))))


if __name__ == "__main__":
    main()
