"""What the hub has yet to commit. Triggers post each record in the transaction that writes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta

from sqlite_utils import Database

from shiritori_core.protocol.membership import Membership
from shiritori_core.protocol.messages import (
    LEDGER_KEY,
    MOST_FORMER_STREAMS,
    MOST_RECORDS,
    Batch,
    Row,
    digest,
)
from shiritori_core.records.alerts import OPEN_CALL
from shiritori_core.records.belongings import AT_EVERY_TABLE, BELONGINGS
from shiritori_core.records.database import new_id, writing
from shiritori_core.records.groups import get_group
from shiritori_core.records.preferences import get_preference, set_preference
from shiritori_core.records.residents import get_resident
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.records.withdrawals import Withdrawal, obeying, withdrawals

STREAM = "outbox_stream"  # the triggers post only while this preference exists
FORMER_STREAMS, LAST_HUB = "former_streams", "last_hub"
# What has been delivered is kept for this long, for a hub that is restored from a backup.
KEPT_FOR = timedelta(days=90)
BATCH_CHARACTERS = 100_000
WORDS_IN_A_RECORD = 200
IN_LEDGER = "(key like 'erasure:%' or key like 'withdrawal:%')"
ROW_ID = "substr(key, 1, instr(key || ':', ':') - 1)"  # A theme goes in parts, as in `1f…:200`.
DECLINED_THEMES = f"select {ROW_ID} from outbox where declined and kind = 'theme'"

_SOURCES = {
    "session": "select * from sessions",
    "seats": "select id from sessions",
    "progress": "select id, theme_id, theme_name, seconds, ending from sessions",
    "turn": "select * from turns",
    "correction": "select * from corrections",
    "alert": "select * from alerts",
    "answer": "select * from alerts",
    "level": "select id, level from residents",
}
_EVERYTHING = (
    "select 'resident', id from residents order by rowid",
    f"""select 'theme', theme_id || ':' || place from (
        select theme_id, row_number() over (partition by theme_id) - 1 as place from theme_words
        where 'theme:' || theme_id not in (select key from shared)
    ) where place % {WORDS_IN_A_RECORD} = 0""",
    "select 'session', id from sessions order by seq",
    "select 'alert', id from alerts order by rowid",
    """select 'turn', turns.id from turns join sessions on sessions.id = session_id
        order by sessions.seq, turns.seq""",
    "select 'correction', id from corrections order by seq",
    # After the sessions, which would otherwise move a group on in the course again.
    "select 'group', id from groups where 'group:' || id not in (select key from shared)",
)


def stream(db: Database, member: Membership) -> str:
    """The name of this table's sequence. A new one begins with all that the records hold.

    A hub isn't offered its own themes and groups, which it may have changed or deleted since.
    """
    before, hub = get_preference(db, STREAM), digest([member.certificate])
    if not str(before).startswith(member.table_id):
        with writing(db):
            db.execute("delete from hub_tables")  # or a former hub's triggers would go on
            db.execute("delete from outbox")
            if get_preference(db, LAST_HUB) != hub:
                db.execute("delete from shared where key like 'theme:%' or key like 'group:%'")
            for query in _EVERYTHING:
                db.execute(f"insert into outbox (kind, key) {query}")
            db.execute(f"delete from shared where not {IN_LEDGER}")
            if before:
                set_preference(db, FORMER_STREAMS, [*former_streams(db), before])
            set_preference(db, LAST_HUB, hub)
            set_preference(db, STREAM, member.table_id + new_id())
    return str(get_preference(db, STREAM))


def former_streams(db: Database) -> list[str]:
    return list(get_preference(db, FORMER_STREAMS, []))[-MOST_FORMER_STREAMS:]


@contextmanager
def unposted(db: Database) -> Iterator[None]:
    """A transaction whose changes came from the hub, and aren't to go back."""
    with obeying(db):
        name = get_preference(db, STREAM)
        db.execute("delete from preferences where key = ?", [STREAM])
        yield
        set_preference(db, STREAM, name)


def count_waiting(db: Database) -> int:
    return db.table("outbox").count_where("delivered_on is null")


def last_posted(db: Database) -> int:
    return int(db.execute("select coalesce(max(seq), 0) from outbox").fetchone()[0])


def is_waiting(db: Database, condition: str, *values: object) -> bool:
    query = f"select 1 from outbox where delivered_on is null and {condition} limit 1"
    return db.execute(query, values).fetchone() is not None


def next_batch(db: Database, received: int) -> Batch | None:
    """Each record as it stands now, so nothing that has been erased here is ever sent."""
    records: list[tuple[str, Row]] = []
    residents: dict[str, Row] = {}
    upto = size = 0
    with db.atomic():
        query = "select seq, kind, key from outbox where delivered_on is null order by seq limit ?"
        for seq, kind, key in db.execute(query, [MOST_RECORDS]).fetchall():
            if size > BATCH_CHARACTERS:
                break
            upto, row = seq, _row(db, kind, key)
            named = [key] if kind == "resident" else _named_in(row or {})
            for each in named:
                if each not in residents and (resident := _resident(db, each)):
                    residents[each] = resident
                    size += len(str(resident))
            if row:
                records.append((kind, row))
                size += len(str(row))
        obeyed = digest(key for (key,) in db.execute(f"select key from shared where {IN_LEDGER}"))
    if not upto:
        return None
    return Batch(
        after=received, upto=upto, obeyed=obeyed, residents=[*residents.values()], records=records
    )


def unshared_withdrawals(db: Database) -> list[Withdrawal]:
    """Those that the hub isn't known to have."""
    return withdrawals(db, f"{LEDGER_KEY} not in (select key from shared)")


def note_declined(db: Database, records: list[tuple[str, str]]) -> None:
    """They stay here, however long."""
    for kind, key in records:
        with writing(db):
            query = f"update outbox set declined = 1 where kind = ? and {ROW_ID} = ?"
            db.execute(query, [kind, key])


def count_declined(db: Database, condition: str = "true") -> int:
    query = f"select count(distinct {ROW_ID}) from outbox where declined and {condition}"
    return int(db.execute(query).fetchone()[0])


def offer_themes_again(db: Database) -> None:
    declined = "from outbox where declined and kind = 'theme'"
    db.execute(f"insert into outbox (kind, key) select kind, key {declined} order by seq")
    db.execute(f"delete {declined}")


def note_receipt(db: Database, received: int, *, accepted: bool, today: date) -> None:
    """What a restored hub no longer has waits again."""
    lost = "delivered_on is not null and seq > ?"
    if accepted or db.table("outbox").count_where(lost, [received]):
        with writing(db):
            undeliver = f"update outbox set delivered_on = null, declined = 0 where {lost}"
            db.execute(undeliver, [received])
            if accepted:
                query = "update outbox set delivered_on = ? where delivered_on is null and seq <= ?"
                db.execute(query, [today.isoformat(), received])


def let_go(db: Database, today: date) -> None:
    """Deletes what the hub has long had, or sooner what it would itself have deleted by now."""
    months = upkeep(db).retention_months
    kept_for = min(KEPT_FOR, timedelta(days=28 * months)) if months else KEPT_FOR
    with writing(db):
        oldest = (today - kept_for).isoformat()
        db.table("outbox").delete_where("delivered_on < ? and not declined", [oldest])
        unlisted = "not exists (select 1 from outbox where key = id)"
        deleted = db.execute(
            f"""delete from sessions where {unlisted} and not exists (
                select 1 from turns join outbox on key = turns.id where session_id = sessions.id)"""
        ).rowcount
        deleted += db.execute(f"delete from alerts where {unlisted} and not {OPEN_CALL}").rowcount
        offered = "select key from outbox where kind = 'resident'"
        for name in set(BELONGINGS) - set(AT_EVERY_TABLE):
            query = f"delete from {name} where resident_id not in ({offered})"
            deleted += db.execute(query).rowcount
        if deleted:
            update_upkeep(db, needs_scrub=True)


def _row(db: Database, kind: str, key: str) -> Row | None:
    if kind == "withdrawn":
        return {"id": key}
    if kind == "theme":
        return _theme(db, *key.split(":"))
    if kind == "group":
        group = get_group(db, key)
        return group.model_dump(mode="json") if group else None
    rows = list(db.query(f"{_SOURCES[kind]} where id = ?", [key])) if kind in _SOURCES else []
    if rows and kind in ("session", "seats"):
        seats = """select position, resident_id, mood, coalesce(note, '') as note,
                interest, communication, enjoyment
            from participants left join impressions using (session_id, position)
            where session_id = ?"""
        return rows[0] | {"seats": list(db.query(seats, [key]))}
    return rows[0] if rows else None


def _theme(db: Database, theme_id: str, first: str) -> Row | None:
    part: Row = {"order_by": "sound", "limit": WORDS_IN_A_RECORD, "offset": int(first)}
    words = list(db.table("theme_words").rows_where("theme_id = ?", [theme_id], **part))
    themes = list(db.table("themes").rows_where("id = ?", [theme_id]))
    return themes[0] | {"words": words} if themes else None


def _named_in(row: Row) -> list[str]:
    return [each["resident_id"] for each in (row, *row.get("seats", ())) if each.get("resident_id")]


def _resident(db: Database, resident_id: str) -> Row | None:
    """The hub takes no notice of those whom it knows."""
    if (resident := get_resident(db, resident_id)) is None:
        return None
    theirs = "select * from {} where resident_id = ? order by rowid"
    is_the_hubs = db.table("shared").count_where("key = ?", [f"resident:{resident_id}"])
    # Once only: with their photos, those of a group would be too much for one batch.
    is_offered = is_waiting(db, "kind = 'resident' and key = ?", resident_id)
    names = BELONGINGS if is_offered and not is_the_hubs else ()
    written = {name: list(db.query(theirs.format(name), [resident_id])) for name in names}
    return {"resident": resident.model_dump(mode="json"), **written}
