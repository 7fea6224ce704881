"""A restore brings records back, but never a permission that has been withdrawn since."""

from sqlite_utils import Database

from shiritori_core.records.upkeep import update_upkeep, upkeep


def keep_tablets(live: Database, restored: Database) -> None:
    restored.execute("delete from tablets")
    restored.table("tablets").insert_all(list(live.table("tablets").rows))


def keep_nightly_plan(live: Database, restored: Database) -> None:
    if plan := upkeep(live).nightly:
        update_upkeep(restored, nightly=plan)


def keep_refusals(live: Database, restored: Database) -> None:
    for refusal in list(live.table("residents").rows_where("consent = 'refused'")):
        restored.execute(
            """update residents
            set consent = :consent, consent_date = :consent_date, consent_by = :consent_by
            where id = :id""",
            refusal,
        )


def keep_accounts(live: Database, restored: Database) -> None:
    """A new device knows none of the backup's accounts, and takes them in place of its own."""
    present = list(live.table("staff").rows)
    if {row["id"] for row in present} & {row["id"] for row in restored.table("staff").rows}:
        restored.table("staff").insert_all(present, replace=True)


CARRIED_OVER = (keep_tablets, keep_nightly_plan, keep_refusals, keep_accounts)
