"""A restore brings records back, but never a permission that has been withdrawn since."""

import json

from sqlite_utils import Database

from shiritori_core.erasing.identity import entered_alike, entries_under, every_id
from shiritori_core.erasing.ledger_files import ledger_name
from shiritori_core.records.alerts import AWAITS_REVIEW, OPEN_CALL, alerts_where, save_alert
from shiritori_core.records.belongings import BELONGINGS
from shiritori_core.records.preferences import get_preference, set_preference
from shiritori_core.records.resident_checks import close_check
from shiritori_core.records.residents import all_residents, save_resident
from shiritori_core.records.tables import HUB_KEYS, remove_table
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.records.withdrawals import is_deleted, obeying, withdrawals

UNHEARD = {"stream": None, "received": 0, "caught_up_at": None, "caught_up_to": 0}


def keep_tablets(live: Database, restored: Database) -> None:
    restored.execute("delete from tablets")
    restored.table("tablets").insert_all(list(live.table("tablets").rows))


def keep_backup_plans(live: Database, restored: Database) -> None:
    if folders := upkeep(live).backup_folders:
        update_upkeep(restored, backup_folders=folders)
    if plan := upkeep(live).nightly:
        update_upkeep(restored, nightly=plan)


def keep_answers(live: Database, restored: Database) -> None:
    """The ledger has no dates, and knows nobody whose roster row has been imported anew."""
    query = "select id from residents where withdrew union select subject from withdrawals"
    for now in entries_under(live, {key for (key,) in live.execute(query)}):
        answer = now.model_dump(mode="json", include={"consent", "consent_date", "consent_by"})
        for then in entries_under(restored, every_id(live, now.id)):
            if then.consent == now.consent:
                with obeying(restored):
                    restored.table("residents").update(then.id, answer)
                if now.consent_date:
                    close_check(restored, then.id, "incomplete")
        for then in entries_under(
            restored, entered_alike(restored, now) - entered_alike(live, now)
        ):
            if now.consent == "refused" or (now.consent, then.consent) == ("unknown", "given"):
                restored.table("residents").update(then.id, answer)
                update_upkeep(restored, needs_scrub=True)


def keep_accounts(live: Database, restored: Database) -> None:
    """A new device knows none of the backup's accounts, and takes them in place of its own."""
    present = list(live.table("staff").rows)
    if {row["id"] for row in present} & {row["id"] for row in restored.table("staff").rows}:
        restored.table("staff").insert_all(present, replace=True)


def keep_tables(live: Database, restored: Database) -> None:
    """A hub that has tables keeps them and its keys. A new machine takes the backup's.

    How far each table's records had come is the backup's, so the tables send the rest again.
    """
    if not live.table("hub_tables").count_where("state != 'invited'"):
        return
    set_preference(restored, HUB_KEYS, get_preference(live, HUB_KEYS))
    removed = {each.subject for each in withdrawals(restored, "kind = 'table'")}
    then = {row["id"]: row for row in restored.table("hub_tables").rows}
    restored.execute("delete from hub_tables where state = 'invited'")
    for row in list(live.table("hub_tables").rows):
        progress = {key: then.get(row["id"], UNHEARD)[key] for key in UNHEARD}
        restored.table("hub_tables").insert(row | progress, replace=True)
        if row["id"] in removed:  # The backup's own ledger may know better.
            remove_table(restored, row["id"])


def keep_newcomers(live: Database, restored: Database) -> None:
    """Tables would bring them back anyway, without the details that only the hub has."""
    if not live.table("hub_tables").count_where("state != 'invited'"):
        return
    if ledger_name(live) != ledger_name(restored):
        return
    for resident in all_residents(live):
        is_known = entries_under(restored, every_id(live, resident.id))
        is_taken = restored.table("residents").count_where("roster_id = ?", [resident.roster_id])
        if not (is_known or is_taken or is_deleted(restored, resident.id)):
            with obeying(restored):
                save_resident(restored, resident)
                for name in (*BELONGINGS, "former_ids", "arrivals", "borrowed_refusals"):
                    rows = live.table(name).rows_where("resident_id = ?", [resident.id])
                    restored.table(name).insert_all(list(rows), ignore=True)


def keep_calls(live: Database, restored: Database) -> None:
    """A call that was answered or reviewed since stays so, and one that is open goes on ringing.

    A joined table may not yet know of an answer, and would bring the call back as open.
    """
    undone = {each.id for each in alerts_where(restored, f"answered_at is null or {AWAITS_REVIEW}")}
    undone |= _joined_calls(live) - _joined_calls(restored)
    since = f"id in (select value from json_each(?)) or {OPEN_CALL}"
    for alert in alerts_where(live, since, json.dumps(list(undone))):
        save_alert(restored, alert.wordless)
        if alert.review:
            query = "update alerts set review = ?, reason = ? where id = ?"
            restored.execute(query, [alert.review, alert.reason, alert.id])


def _joined_calls(db: Database) -> set[str]:
    query = "select id from alerts where urgency = 'call' and device_id is not null"
    return {key for (key,) in db.execute(query)}


CARRIED_OVER = (
    keep_tablets,
    keep_backup_plans,
    keep_answers,
    keep_accounts,
    keep_tables,
    keep_newcomers,
    keep_calls,
)
