"""Makes the table's records agree with the hub's state."""

import json
from collections.abc import Callable
from typing import Any

from sqlite_utils import Database

from shiritori_core.erasing.identity import entries_under
from shiritori_core.erasing.ledger import erase_copies_by, merge_ledger
from shiritori_core.erasing.mentions import THEIR_SESSIONS, THEIR_TURNS
from shiritori_core.protocol.messages import Item, Receipt, in_ledger, withdrawal_in
from shiritori_core.records.belongings import AT_EVERY_TABLE, BELONGINGS
from shiritori_core.records.groups import Group, save_group
from shiritori_core.records.preferences import set_preference
from shiritori_core.records.residents import Resident, get_resident, save_resident
from shiritori_core.records.upkeep import update_upkeep
from shiritori_core.records.withdrawals import enter, unknown_to
from shiritori_core.settings import Settings
from shiritori_device.sync.outbox import DECLINED_THEMES, is_waiting, offer_themes_again, unposted

OUTDATE = """delete from shared
    where key in ('resident:' || :id, 'memory:' || :id) or key like 'own:%:' || :id"""
# Unlike an erasure, it keeps that they called, and lets a game that is under way go on.
REFUSAL = (
    "update residents set consent = 'refused' where id = :id",
    OUTDATE,
    "delete from alerts where resident_id = :id and urgency != 'call'",
    *(f"delete from {name} where resident_id = :id" for name in BELONGINGS),
    f"update contexts set state = null where session_id in ({THEIR_SESSIONS})",
    f"""update sessions set note = '' where id in ({THEIR_SESSIONS})
    and id not in (select key from outbox where kind = 'session' and delivered_on is null)""",
    f"delete from tallies where session_id in ({THEIR_SESSIONS})",
    f"delete from turns where id in ({THEIR_TURNS})",
    f"""delete from turns
    where session_id in ({THEIR_SESSIONS}) and speaker = 'resident' and position is null""",
    f"""delete from sessions where id in ({THEIR_SESSIONS}) and not exists (
        select 1 from participants where session_id = sessions.id and resident_id is not :id)""",
    "delete from participants where resident_id = :id",
)
DELETED_BY_A_HUB = "subject = ? and kind = 'entry' and seal != ''"
MERGE = (
    "update participants set resident_id = :kept where resident_id = :former",
    "update alerts set resident_id = :kept where resident_id = :former",
    "update contexts set state = replace(state, :former, :kept) where instr(state, :former)",
    "update outbox set key = :kept where key = :former",
    "update former_ids set resident_id = :kept where resident_id = :former",
    "replace into former_ids values (:former, :kept)",
    "delete from residents where id = :former",
)


def holdings(db: Database) -> dict[str, str]:
    return dict(db.execute("select key, digest from shared"))


def adopt(settings: Settings, db: Database, receipt: Receipt) -> None:
    """Only the ledger goes ahead of what this table brought along: the rest replaces that."""
    _obey(settings, db, [item for item in receipt.items if in_ledger(item.key)])
    with unposted(db):
        for key in receipt.withdrawn:
            _withdraw(db, key)
        if is_waiting(db, "kind in ('resident', 'theme', 'group')"):
            return
        for item in receipt.items:
            kind, _, key = item.key.partition(":")
            body = json.loads(item.body)
            if adopter := ADOPTERS.get(kind):
                adopter(db, key, body)
            kept = body | {"received": receipt.received} if kind == "memory" else None
            _hold(db, item, kept and json.dumps(kept, ensure_ascii=False))
        if receipt.complete:
            db.execute(
                f"""delete from themes where 'theme:' || id not in (select key from shared)
                and id not in ({DECLINED_THEMES})"""
            )
            db.execute(
                """delete from groups where 'group:' || id not in (select key from shared)
                and id not in (select key from outbox where declined)"""
            )
        if any(key.startswith("theme:") for key in receipt.withdrawn):
            offer_themes_again(db)  # The hub may have room now.


def forget_refusers(db: Database) -> None:
    """Of those who refused before the table joined, once the hub has their earlier records."""
    theirs = " union ".join(
        f"select resident_id from {name}" for name in ("participants", *BELONGINGS)
    )
    query = f"""select id from residents where consent = 'refused' and id in ({theirs})
        and not exists (select 1 from outbox where declined and kind != 'theme')"""
    for (resident_id,) in db.execute(query).fetchall():
        with unposted(db):
            _forget(db, resident_id)
            update_upkeep(db, needs_scrub=True)


def _hold(db: Database, item: Item, body: str | None = None) -> None:
    db.execute("replace into shared values (?, ?, ?)", [item.key, item.digest, body])


def _obey(settings: Settings, db: Database, items: list[Item]) -> None:
    if not items:
        return
    held = holdings(db)
    entries = {each.key: withdrawal_in(each.body, each.seal) for each in items}
    # The second release obeyed an order, and kept only its key.
    news = unknown_to(db, (entry for key, entry in entries.items() if key not in held))
    refusals = [each for each in news if each.kind == "refusal"]
    as_play = [each.model_copy(update={"kind": "play"}) for each in refusals]
    erase_copies_by(settings, db, [*as_play, *news])
    with unposted(db):
        for resident in entries_under(db, {each.subject for each in refusals}):
            _forget(db, resident.id)
        before = set(db.execute("select id, consent from residents"))
        merge_ledger(db, news)
        enter(db, entries.values())
        changed = {key for key, _ in before - set(db.execute("select id, consent from residents"))}
        for subject in changed | {each.subject for each in news}:  # to be sent afresh
            db.execute(OUTDATE, {"id": subject})
        for item in items:
            _hold(db, item)
        if news:  # Even of a stranger: a theme that named them is about to be replaced.
            update_upkeep(db, needs_scrub=True)


def _forget(db: Database, resident_id: str) -> None:
    for statement in REFUSAL:
        db.execute(statement, {"id": resident_id})


def _withdraw(db: Database, key: str) -> None:
    """A resident who is still here may have been lost in a restore, and is offered back."""
    db.table("shared").delete_where("key = ?", [key])
    db.execute(
        """insert into outbox (kind, key)
        select 'resident', id from residents where 'resident:' || id = ?""",
        [key],
    )


def _resident(db: Database, resident_id: str, body: Any) -> None:
    resident, before = Resident.model_validate(body["resident"]), get_resident(db, resident_id)
    if db.table("withdrawals").count_where(DELETED_BY_A_HUB, [resident_id]):
        return
    db.execute("delete from former_ids where id = ?", [resident_id])  # A restore undid a merge.
    formers = list(filter(None, (get_resident(db, each) for each in body["former_ids"])))
    if resident.archived:
        for name in AT_EVERY_TABLE:
            _own(db, f"{name}:{resident_id}", [])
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
    replaced = "from themes where (id = :id or name = :name)"
    values = {"id": theme_id, "name": body["name"]}
    if db.execute(f"select 1 {replaced} and id in ({DECLINED_THEMES})", values).fetchone():
        return  # It has words that are nowhere else.
    db.execute(f"delete from shared where key in (select 'theme:' || id {replaced})", values)
    db.execute(f"delete {replaced}", values)
    db.execute("insert into themes values (?, ?, ?)", [theme_id, body["name"], body["reading"]])
    db.conn.executemany(
        """insert into theme_words values
        (:theme_id, :sound, :written, :reading, :familiarity, :clue, :playable)""",
        (word | {"theme_id": theme_id} for word in body["words"]),
    )


def _group(db: Database, _key: str, body: Any) -> None:
    save_group(db, Group.model_validate(body))


def _own(db: Database, key: str, rows: Any) -> None:
    name, _, resident_id = key.partition(":")
    if name in AT_EVERY_TABLE and get_resident(db, resident_id):
        table = db.table(name)
        if db.execute(f"delete from {name} where resident_id = ?", [resident_id]).rowcount:
            update_upkeep(db, needs_scrub=True)
        columns = table.columns_dict  # A newer hub may have more.
        known = [{column: row[column] for column in columns if column in row} for row in rows]
        table.insert_all(known, replace=True)


def _home(db: Database, _key: str, body: Any) -> None:
    set_preference(db, "play", body["play"])
    update_upkeep(db, retention_months=body["retention_months"])


ADOPTERS: dict[str, Callable[[Database, str, Any], None]] = {
    "resident": _resident,
    "theme": _theme,
    "group": _group,
    "own": _own,
    "home": _home,
}
