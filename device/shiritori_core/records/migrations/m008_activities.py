"""Activities other than shiritori. A home already in use keeps shiritori as its default."""

from sqlite_utils import Database

STATEMENTS = (
    "alter table sessions add column activity text not null default 'shiritori'",
    # The count of 言葉集め's first minute, if staff have corrected it.
    "alter table sessions add column gathered integer",
    "alter table turns add column activity text not null default 'shiritori'",
    "alter table residents add column gathering_theme text",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
    if any(db.table(name).count for name in ("preferences", "residents", "sessions", "staff")):
        db.execute("""insert into preferences values ('first_activity', '"shiritori"')""")
