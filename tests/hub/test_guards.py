"""Who may connect to the test's own broker, and what becomes of bad messages."""

import json
import socket
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from shiritori_core.errors import Refusal
from shiritori_core.protocol import connection, messages
from shiritori_core.protocol.connection import Connection
from shiritori_core.protocol.invitation import Invitation
from shiritori_core.protocol.membership import JoinRefused, is_joined
from shiritori_core.protocol.messages import Batch, Exchange, Report, digest, up
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.database import timestamp
from shiritori_core.records.tables import get_table, list_tables, remove_table
from shiritori_core.settings import Settings
from shiritori_dashboard.hub.broker import LARGEST_PACKET
from shiritori_dashboard.hub.hub import Hub
from shiritori_device.sync import joining
from shiritori_device.sync.client import HubClient, login_of
from support.appliance import column, record_session
from support.hub import until
from support.played import add_resident


@contextmanager
def connected(login, topics=()):
    heard = []
    with Connection(login, topics, lambda topic, _: heard.append(topic)) as client:
        client.wait_for("connected", "refused", seconds=30)
        yield client, heard


def refusal(settings, invitation):
    with pytest.raises(JoinRefused) as refused:
        joining.join(settings, invitation)
    return refused.value.cause


def dropped(site, table):
    return get_table(site.db, table.id).dropped


def test_a_client_without_credentials_is_refused(site):
    login, codes = login_of(site.table().member), []
    client = Client(CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
    client.tls_set_context(connection._trusting(login.certificate))
    client.on_connect = lambda *reply: codes.append(str(reply[3]))
    client.connect("127.0.0.1", site.port)
    client.loop_forever()
    assert codes == ["Not authorized"]
    for guess in (login._replace(password="guess"), login._replace(username="hub")):
        with connected(guess) as (guesser, _):
            assert guesser.state == "refused"


def test_an_invitation_works_once_and_for_a_day(site):
    invitation, old, withdrawn = site.invite(), site.invite("もみじ"), site.invite("すみれ")
    table, another = site.lone_table().join(invitation), site.lone_table()
    two_days_ago = timestamp(datetime.now(UTC) - timedelta(days=2))
    site.db.table("hub_tables").update(Invitation.read(old).table_id, {"invited_at": two_days_ago})
    remove_table(site.db, Invitation.read(withdrawn).table_id)
    forged = str(Invitation.read(site.invite("ゆり"))._replace(seal="000000"))
    for each in (invitation, old, withdrawn, forged):
        assert refusal(another.settings, each) == "used"
    assert not is_joined(another.settings)
    assert refusal(table.settings, invitation) == "already_joined"
    assert refusal(site.settings, invitation) == "is_hub"
    assert [(each.name, each.state) for each in list_tables(site.db)] == [
        ("さくら", "joined"),
        ("ゆり", "invited"),
    ]


def test_a_new_invitation_replaces_only_that_of_the_same_name_and_unit(site):
    for unit in ("1階", "2階", "2階"):
        site.invite("食堂", unit)
    assert [each.unit for each in list_tables(site.db)] == ["1階", "2階"]


def test_a_join_that_was_cut_short_can_be_finished(site):
    invitation, table = site.invite(), site.lone_table()
    joining.join(table.settings, invitation)
    (table.settings.home / "hub.json").unlink()
    assert table.join(invitation).member.name == "さくら"


def test_a_removed_table_is_shut_out_once_it_has_wiped_itself_and_may_be_invited_again(site):
    add_resident(site.db)
    table, other = site.table(), site.table("もみじ")
    running, member = table.run(), table.member
    record_session(table.db)
    with connected(login_of(other.member)) as (bystander, _):
        link = bystander._client
        remove_table(site.db, table.id)
        until(lambda: running.status().hub is None)
        assert bystander._client is link
    assert site.hub.status(member.table_id) is None
    until(lambda: joining._try(login_of(member)) == "refused")
    assert (site.db.table("turns").count, table.db.table("residents").count) == (1, 0)
    running.call(running.table.join, site.invite())
    until(lambda: table.db.table("residents").count and site.hub.status(table.id))
    assert dropped(site, table) == 0


def test_a_table_can_neither_write_as_another_nor_read_its_messages(site):
    honest, nosy = site.table(), site.table("もみじ")
    session = record_session(honest.db)
    save_alert(honest.db, Alert(id="theirs", reason="pain", raised_at=datetime.now(UTC)))
    call = {"id": "false", "reason": "help", "raised_at": timestamp()}
    with connected(login_of(nosy.member), ["#", "$SYS/#"]) as (client, heard):
        until(lambda: heard)
        honest.sync()
        client.send(up(honest.id, "report"), Report(status={"alerts": [call]}))
        client.send(messages.down(nosy.id, "command"), Report(status={}))
        answered = call | {"id": "theirs", "answered_at": timestamp()}
        client.send(up(nosy.id, "report"), Report(status={"recent_alerts": [answered]}))
        turn = next(honest.db.table("turns").rows)
        records = [
            ("turn", turn | {"id": "new", "seq": 9}),
            ("withdrawn", turn),
            ("progress", honest.db.table("sessions").get(session) | {"ending": "error"}),
            ("answer", answered),
        ]
        batch = Batch(after=0, upto=4, obeyed=digest([]), residents=[], records=records)
        client.send(up(nosy.id, "exchange"), Exchange(stream="another", batch=batch))
        until(lambda: messages.down(nosy.id, "receipt") in heard)
    assert set(heard) == {messages.EVERY_TABLE, messages.down(nosy.id, "receipt")}
    assert dropped(site, nosy) == 4 and site.hub.status(honest.id) is None
    until(site.hub.open_calls)  # The ledger reads the records at its own pace.
    assert [(each.id, each.device_id) for each in site.hub.open_calls()] == [("theirs", honest.id)]
    assert list(site.db.table("turns").rows) == [turn]
    assert column(site.db, "select ending from sessions") == [None]


def test_a_bad_message_is_dropped_and_counted_and_blocks_nothing(site):
    table = site.table()
    padded = Report(status={"padding": "x" * messages.LARGEST_UP}).model_dump_json().encode()
    bad = [
        ("report", padded),
        *(
            (kind, each)
            for kind in ("report", "exchange")
            for each in (b"", b"\xff{", b"[]", b"{}")
        ),
        ("exchange", b"[" * 100_000),
        ("report", json.dumps({"status": {}, "sent_at": "soon"}).encode()),
        ("unheard-of", b"{}"),
    ]
    with connected(login_of(table.member)) as (client, _):
        for kind, payload in bad:
            client.send_bytes(up(table.id, kind), payload)
        # A part that can't be read never costs the call beside it.
        call = {"id": "call", "reason": "help", "raised_at": timestamp()}
        client.send(up(table.id, "report"), Report(status={"alerts": [7, call], "session": 7}))
        until(lambda: site.hub.open_calls() and dropped(site, table) == len(bad) + 1)
        client.send_bytes(up(table.id, "report"), bytes(LARGEST_PACKET + 1))
        until(lambda: dropped(site, table) == len(bad) + 2)
    spoilt, sound = record_session(table.db), record_session(table.db)
    table.db.table("sessions").update(spoilt, {"started_at": "yesterday"})
    table.sync()
    assert column(site.db, "select session_id from turns") == [sound]
    assert dropped(site, table) == len(bad) + 3


def test_releases_one_apart_work_together_and_others_lose_nothing(site, monkeypatch):
    table = site.table()

    def speak(version):
        def send(self, kind, message):
            fields = message.model_dump(mode="json") | {"version": version, "novelty": 1}
            self.connection.send_bytes(up(table.id, kind), json.dumps(fields).encode())

        monkeypatch.setattr(HubClient, "send", send)

    record_session(table.db)
    speak(messages.VERSION + 2)
    with pytest.raises(Refusal, match="releases apart"):
        table.sync()
    assert site.db.table("turns").count == 0
    speak(messages.VERSION + 1)
    table.sync()
    assert site.db.table("turns").count == 1


def test_a_hub_says_why_it_cannot_start(site, tmp_path):
    (tmp_path / "other").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for settings, cause in (
            (Settings(home=tmp_path / "other"), "already in use.*--broker-port"),
            (site.table().settings, "table of another hub"),
            (site.settings, "already running"),
        ):
            hub = Hub(settings, "127.0.0.1", taken.getsockname()[1])
            with pytest.raises(Refusal, match=cause), hub.running():
                pass
