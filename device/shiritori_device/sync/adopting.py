"""Makes the table's records agree with the hub's state."""

import json
from collections.abc import Callable
from typing import Any

from sqlite_utils import Database

from shiritori_core.erasing.erasure import erase_from, erase_from_copies
from shiritori_core.erasing.mentions import THEIR_SESSIONS, THEIR_TURNS
from shiritori_core.protocol.messages import Item, Receipt
from shiritori_core.records.preferences import set_preference
from shiritori_core.records.residents import Resident, get_resident, save_resident
from shiritori_core.records.upkeep import update_upkeep
from shiritori_core.settings import Settings
from shiritori_device.sync.outbox import is_waiting, unposted

# Unlike an erasure, it keeps that they called, and lets a game that is under way go on.
REFUSAL = (
    "update residents set consent = 'refused' where id = :id",
    "delete from shared where key in ('resident:' || :id, 'memory:' || :id)",
    "delete from alerts where resident_id = :id and urgency != 'call'",
    f"update contexts set state = null where session_id in ({THEIR_SESSIONS})",
    f"delete from turns where id in ({THEIR_TURNS})",
    f"""delete from turns
    where session_id in ({THEIR_SESSIONS}) and speaker = 'resident' and position is null""",
    f"""delete from sessions where id in ({THEIR_SESSIONS}) and not exists (
        select 1 from participants where session_id = sessions.id and resident_id is not :id)""",
    "delete from participants where resident_id = :id",
)
MERGE = (
    "update participants set resident_id = :kept where resident_id = :former",
    "update alerts set resident_id = :kept where resident_id = :former",
    "update contexts set state = replace(state, :former, :kept) where instr(state, :former)",
    "update outbox set key = :kept where key = :former",
    "delete from residents where id = :former",
    "replace into former_ids values (:former, :kept)",
)


def holdings(db: Database) -> dict[str, str]:
    return dict(db.execute("select key, digest from shared"))


def adopt(settings: Settings, db: Database, receipt: Receipt) -> None:
    """Only erasures go ahead of this table's own residents and themes, which the rest replaces."""
    for item in receipt.items:
        if item.key.startswith("erasure:"):
            _obey(settings, db, item)
    with unposted(db):
        for key in receipt.withdrawn:
            _withdraw(db, key)
        if is_waiting(db, "kind in ('resident', 'theme')"):
            return
        for item in receipt.items:
            kind, _, key = item.key.partition(":")
            body = json.loads(item.body)
            if adopter := ADOPTERS.get(kind):
                adopter(db, key, body)
            kept = body | {"received": receipt.received} if kind == "memory" else None
            _hold(db, item, kept and json.dumps(kept, ensure_ascii=False))
        if receipt.complete:
            db.execute("delete from themes where 'theme:' || id not in (select key from shared)")


def _hold(db: Database, item: Item, body: str | None = None) -> None:
    db.execute("replace into shared values (?, ?, ?)", [item.key, item.digest, body])


def _obey(settings: Settings, db: Database, item: Item) -> None:
    order = json.loads(item.body)
    person, keep_entry = order["person"], order["kind"] == "play"
    resident = get_resident(db, person)
    if order["kind"] != "refusal":
        # An old copy of the records may hold someone whom these don't.
        sought = resident or Resident(id=person, name=person)
        erase_from_copies(settings, db, sought, keep_entry=keep_entry)
    with unposted(db):
        if resident and order["kind"] == "refusal":
            for statement in REFUSAL:
                db.execute(statement, {"id": person})
        elif resident:
            erase_from(db, resident, keep_entry=keep_entry)
            db.execute("delete from shared where key = 'resident:' || ?", [person])
        # Even of a stranger: a theme that named them is about to be replaced.
        update_upkeep(db, needs_scrub=True)
        _hold(db, item)


def _withdraw(db: Database, key: str) -> None:
    """A resident who is still here may have been lost in a restore, and is offered back."""
    db.execute("delete from shared where key = ?", [key])
    db.execute(
        """insert into outbox (kind, key)
        select 'resident', id from residents where 'resident:' || id = ?""",
        [key],
    )


def _resident(db: Database, resident_id: str, body: Any) -> None:
    resident, before = Resident.model_validate(body["resident"]), get_resident(db, resident_id)
    formers = list(filter(None, (get_resident(db, each) for each in body["former_ids"])))
    if resident.archived:
        if not (known := before or next(iter(formers), None)):
            return
        # Their name stays, or an erasure couldn't find where others mention it.
        resident = resident.model_copy(update=known.model_dump(include={"name", "kana"}))
    if before and is_waiting(db, "kind = 'level' and key = ?", resident_id):
        resident = resident.model_copy(update={"level": before.level})
    holder = "roster_id = :roster_id and id != :id"
    for statement in (
        f"delete from shared where key in (select 'resident:' || id from residents where {holder})",
        f"update residents set roster_id = null where {holder}",
    ):
        db.execute(statement, {"roster_id": resident.roster_id, "id": resident_id})
    save_resident(db, resident)
    for former in formers:
        for statement in MERGE:
            db.execute(statement, {"former": former.id, "kept": resident_id})
    if formers or (before and before.name != resident.name):
        update_upkeep(db, needs_scrub=True)


def _theme(db: Database, theme_id: str, body: Any) -> None:
    replaced = "from themes where id = :id or name = :name"
    values = {"id": theme_id, "name": body["name"]}
    db.execute(f"delete from shared where key in (select 'theme:' || id {replaced})", values)
    db.execute(f"delete {replaced}", values)
    db.execute("insert into themes values (?, ?, ?)", [theme_id, body["name"], body["reading"]])
    db.conn.executemany(
        """insert into theme_words values
        (:theme_id, :sound, :written, :reading, :familiarity, :clue, :playable)""",
        (word | {"theme_id": theme_id} for word in body["words"]),
    )


def _home(db: Database, _key: str, body: Any) -> None:
    set_preference(db, "play", body["play"])
    update_upkeep(db, retention_months=body["retention_months"])


ADOPTERS: dict[str, Callable[[Database, str, Any], None]] = {
    "resident": _resident,
    "theme": _theme,
    "home": _home,
}
