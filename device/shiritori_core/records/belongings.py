"""The database's tables that hold a resident's own data, each with a `resident_id`.

Whatever is listed here is exported, merged and erased with them, comes along when a table joins
(given its model in the hub's `rows.Brought`), and leaves every table when they refuse.
"""

from sqlite_utils import Database

# Every table is sent these. Columns are text or numbers, and the migration calls `send_to_tables`.
AT_EVERY_TABLE: tuple[str, ...] = ("practice_words", "practice_settings")
BELONGINGS = ("letters", "goals", "flag_answers", *AT_EVERY_TABLE)


def send_to_tables(db: Database, name: str) -> None:
    """A resident's rows go down as one item, which any change to them outdates."""
    # A table that was upgraded after its hub holds these keys, and had nowhere to put the rows.
    db.execute("delete from shared where key like ?", [f"own:{name}:%"])
    for event, rows in (("insert", ["new"]), ("update", ["old", "new"]), ("delete", ["old"])):
        keys = ", ".join(f"'own:{name}:' || {row}.resident_id" for row in rows)
        db.execute(
            f"""create trigger tables_learn_of_{name}_{event} after {event} on {name}
            when exists (select 1 from hub_tables)
            begin delete from shared where key in ({keys}); end"""
        )
