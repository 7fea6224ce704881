"""A restore brings records back, but never a permission that has been withdrawn since."""

from sqlite_utils import Database

from shiritori_core.erasing.identity import entered_alike, entries_under, every_id
from shiritori_core.records.upkeep import update_upkeep, upkeep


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


CARRIED_OVER = (keep_tablets, keep_nightly_plan, keep_refusals, keep_accounts)
