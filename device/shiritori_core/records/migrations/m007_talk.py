"""What residents say that staff should know, and what the table may say to each of them."""

from sqlite_utils import Database

STATEMENTS = (
    "alter table alerts add column urgency text not null default 'call'",
    "alter table alerts add column said text not null default ''",
    "alter table alerts add column review text",
    """create trigger words_go_with_consent after update of consent on residents
    when new.consent != 'given'
    begin update alerts set said = '' where resident_id = new.id; end""",
    """create trigger words_follow_consent after update of resident_id, said on alerts
    when new.said != '' and not exists
        (select 1 from residents where id = new.resident_id and consent = 'given')
    begin update alerts set said = '' where id = new.id; end""",
    "alter table residents add column hears_remarks integer not null default 1",
    "alter table residents add column asked_about_past integer not null default 1",
    "alter table residents add column told_date integer not null default 1",
)


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
