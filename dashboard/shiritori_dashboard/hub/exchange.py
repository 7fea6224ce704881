"""Answers a table's request: takes its withdrawals and its records, and sends what it lacks."""

import hmac
import json
from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from shiritori_core.erasing.erasure import scrub
from shiritori_core.erasing.ledger import erase_copies_by, merge_ledger
from shiritori_core.erasing.ledger_files import keep_ledger_files
from shiritori_core.protocol.messages import Exchange, Receipt, Row
from shiritori_core.records.alerts import alerts_where
from shiritori_core.records.database import timestamp, writing
from shiritori_core.records.resident_checks import ask_for_check
from shiritori_core.records.tables import cut_off
from shiritori_core.records.upkeep import upkeep
from shiritori_core.records.withdrawals import Withdrawal, unknown_to
from shiritori_core.settings import Settings
from shiritori_dashboard.hub.arrivals import known_as
from shiritori_dashboard.hub.intake import Intake
from shiritori_dashboard.hub.state import SharedState, seal_of

SEEN_EVERY = timedelta(minutes=1)
LISTED = "in (select value from json_each(?))"


def take_request(
    settings: Settings,
    db: Database,
    table_id: str,
    request: Exchange,
    clock_error: timedelta,
    session_in_play: str | None,
) -> Receipt | None:
    """None for a table that is shut out."""
    if request.withdrawals and (table := _admitted(db, table_id)):
        _take_withdrawals(settings, db, request.withdrawals, is_removed=table["state"] == "removed")
    with writing(db):
        if not (before := _admitted(db, table_id)):
            return None
        table = before | {"declined": request.declined}
        if table["stream"] != request.stream:
            table |= {"stream": request.stream, "received": 0}
        query = f"select id from hub_tables where stream {LISTED}"
        formers = {key for (key,) in db.execute(query, [json.dumps(request.former_streams)])}
        own_ids = {table_id, *formers}
        intake = Intake(db, table, own_ids, clock_error, settings.time_zone)
        is_returning = bool(table["caught_up_at"] or request.former_streams)
        accepted = bool(request.batch and intake.take(request.batch, is_returning=is_returning))
        # Memories aren't sent again for each turn of a game. A trigger outdates them at its end.
        db.execute(
            f"""delete from shared where key in
            (select 'memory:' || resident_id from participants where session_id {LISTED})""",
            [json.dumps(list(intake.touched - {session_in_play}))],
        )
        _note_contact(db, table, caught_up=not request.waiting)
        if table != before:
            db.table("hub_tables").update(table.pop("id"), table)
        for former in formers - {table_id}:
            cut_off(db, former)
    calls = alerts_where(db, f"id {LISTED}", json.dumps(request.open_calls))
    standing = "member" if table["approved"] else "unapproved"
    return Receipt(
        id=request.id,
        received=table["received"],
        accepted=accepted,
        declined=intake.declined,
        standing="removed" if table["state"] == "removed" else standing,
        arrivals=db.table("arrivals").count_where("device_id = ?", [table_id]),
        answers=[
            (call.id, call.answered_at, call.answered_by)
            for call in calls
            if call.answered_at and call.device_id in own_ids
        ],
        name=table["name"],
    )


def with_state(
    db: Database, state: SharedState, table_id: str, request: Exchange, receipt: Receipt
) -> Receipt:
    state.refresh(db)
    if request.holds is None:
        return receipt.model_copy(update={"state": state.version})
    news = state.difference(db, request.holds, ledger_only=receipt.standing != "member")
    # A table of the second release can't wipe itself, and is refused once it has handed in.
    is_done = request.version == 1 and not request.waiting and news.state
    if receipt.standing == "removed" and (request.is_wiped or is_done):
        cut_off(db, table_id)
    return receipt.model_copy(update=news._asdict())


def _admitted(db: Database, table_id: str) -> Row | None:
    """A removed table keeps its password until it has handed in."""
    query = "id = ? and state != 'invited' and password_hash is not null"
    return next(iter(list(db.table("hub_tables").rows_where(query, [table_id]))), None)


def _note_contact(db: Database, table: Row, *, caught_up: bool) -> None:
    now = datetime.now(UTC)
    for column in ("seen_at", "caught_up_at") if caught_up else ("seen_at",):
        if not table[column] or abs(now - datetime.fromisoformat(table[column])) > SEEN_EVERY:
            table[column] = timestamp(now)
    if caught_up:
        (last,) = db.execute("select coalesce(max(seq), 0) from sessions").fetchone()
        table["caught_up_to"] = max(table["caught_up_to"], last)


def _take_withdrawals(
    settings: Settings, db: Database, entries: list[Withdrawal], *, is_removed: bool
) -> None:
    """Those that the table's ledger has and the hub's lacks, as after a restore.

    A table may have been stolen, or used alone and cleared out. So the hub seals each entry that it
    sends, and only a sealed one deletes anybody, lifts a refusal or removes a table.
    """
    taken = []
    for each in unknown_to(db, entries):
        is_sealed = hmac.compare_digest(each.seal.encode(), seal_of(db, each).encode())
        if is_sealed or (not is_removed and _destroys_nothing(db, each)):
            taken.append(each.model_copy(update={"seal": ""}))
        elif not is_removed and (resident_id := known_as(db, each.subject)):
            with writing(db):
                ask_for_check(db, resident_id, "deleted_at_table")
    if taken:
        erase_copies_by(settings, db, taken)
        merge_ledger(db, taken)
        if upkeep(db).needs_scrub:
            scrub(db)
        keep_ledger_files(settings, db)


def _destroys_nothing(db: Database, entry: Withdrawal) -> bool:
    """Or only says no to being recorded, which is always heeded."""
    match entry.kind:
        case "play" | "entry":
            return known_as(db, entry.subject) is None
        case "lift":
            return not db.table("withdrawals").count_where("id = ?", [entry.subject])
    return entry.kind in ("refusal", "revocation")
