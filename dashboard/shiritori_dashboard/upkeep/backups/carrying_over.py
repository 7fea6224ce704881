"""A restore brings records back, but never a permission that has been withdrawn since."""

from sqlite_utils import Database

from shiritori_core.erasing.identity import entered_alike, entries_under, every_id
from shiritori_core.records.preferences import get_preference, set_preference
from shiritori_core.records.tables import HUB_KEYS
from shiritori_core.records.upkeep import update_upkeep, upkeep

UNHEARD = {"stream": None, "received": 0, "caught_up_at": None, "caught_up_to": 0}


def keep_tablets(live: Database, restored: Database) -> None:
    restored.execute("delete from tablets")
    restored.table("tablets").insert_all(list(live.table("tablets").rows))


def keep_nightly_plan(live: Database, restored: Database) -> None:
    if plan := upkeep(live).nightly:
        update_upkeep(restored, nightly=plan)


def keep_refusals(live: Database, restored: Database) -> None:
    """And withdrawals, which take the words of their calls with them."""
    query = "select id from residents where consent = 'refused' or withdrew"
    for now in entries_under(live, {key for (key,) in live.execute(query)}):
        namesakes = entered_alike(live, now)
        ids = every_id(live, now.id) | (entered_alike(restored, now) - namesakes)
        for then in entries_under(restored, ids):
            if then.consent != "refused" or now.consent == "refused":
                answer = now.model_dump(
                    mode="json", include={"consent", "consent_date", "consent_by"}
                )
                restored.table("residents").update(then.id, answer | {"withdrew": True})
            if then.consent == "given":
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
    then = {row["id"]: row for row in restored.table("hub_tables").rows}
    restored.execute("update hub_tables set state = 'removed', password_hash = null")
    for row in list(live.table("hub_tables").rows):
        progress = {key: then.get(row["id"], UNHEARD)[key] for key in UNHEARD}
        restored.table("hub_tables").insert(row | progress, replace=True)
    restored.table("erasures").insert_all(list(live.table("erasures").rows), ignore=True)


CARRIED_OVER = (keep_tablets, keep_nightly_plan, keep_refusals, keep_accounts, keep_tables)
