"""Makes one resident of two entries for the same person."""

from collections.abc import Iterator
from datetime import date

from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.residents import MAX_AVOIDED, Resident, get_resident, save_resident
from shiritori_dashboard.residents.letters.edits import (
    MOST_LINE_LETTERS,
    MOST_LINE_ROWS,
    LetterEdits,
    letter_edits,
    printed_rows,
    save_letter_edits,
)
from shiritori_dashboard.web.language import N_
from shiritori_dashboard.web.problem import Problem

WEAKEST_CONSENT_FIRST = ("unknown", "given", "refused")


def merge_residents(db: Database, kept_id: str, duplicate_id: str) -> Resident:
    """All or nothing. Whatever named the duplicate names the kept resident afterwards."""
    with writing(db):
        resident = merged(db, kept_id, duplicate_id)
        for month, edits in _joined_letters(db, kept_id, duplicate_id).items():
            save_letter_edits(db, kept_id, month, edits)
        ids = {"kept": kept_id, "duplicate": duplicate_id}
        # First, because stored words move only to an entry that has consent.
        db.execute("update residents set consent = ? where id = ?", [resident.consent, kept_id])
        db.execute("delete from arrivals where resident_id in (:kept, :duplicate)", ids)
        for table, column in list(_columns_naming_residents(db)):
            theirs = f'where "{column}" = :duplicate'
            db.execute(f'update or ignore "{table}" set "{column}" = :kept {theirs}', ids)
            # Where a resident may have only one such row, the kept resident's stands.
            db.execute(f'delete from "{table}" {theirs}', ids)
        # A saved game names its players inside its JSON.
        db.execute(
            "update contexts set state = replace(state, :duplicate, :kept)"
            " where instr(state, :duplicate)",
            ids,
        )
        db.execute("insert into former_ids values (:duplicate, :kept)", ids)
        db.execute("delete from standings where resident_id = :kept", ids)
        db.execute(
            """update residents set withdrew = consent != 'given'
                and (select max(withdrew) from residents where id in (:kept, :duplicate))
            where id = :kept""",
            ids,
        )
        db.execute("delete from residents where id = :duplicate", ids)
        return save_resident(db, resident)


def merged(db: Database, kept_id: str, duplicate_id: str) -> Resident:
    """The kept resident, with the duplicate's details and settings wherever hers were never set."""
    kept, duplicate = get_resident(db, kept_id), get_resident(db, duplicate_id)
    if kept is None or duplicate is None or kept == duplicate:
        raise Problem(N_("相手が見つかりません。すでにまとめられたか、削除されたようです。"))
    if kept.demo != duplicate.demo:
        raise Problem(N_("架空の方と、実際の利用者はまとめられません。"))
    if day := _day_in_two_seats(db, kept, duplicate):
        raise Problem(
            N_(
                "%(day)s の言葉遊びに、おふたりとも参加しています。"
                "同じ方なら、先にその記録で片方をゲストに移してください。"
            ),
            day=day,
        )
    avoid = tuple(dict.fromkeys((*kept.avoid, *duplicate.avoid)))
    if len(avoid) > MAX_AVOIDED:
        raise Problem(
            N_("避ける言葉が、合わせて%(most)d語を超えます。先に減らしてください。"),
            most=MAX_AVOIDED,
        )
    for month, edits in _joined_letters(db, kept_id, duplicate_id).items():
        if len(edits.line) > MOST_LINE_LETTERS or printed_rows(edits.line) > MOST_LINE_ROWS:
            raise Problem(
                N_(
                    "%(month)s のおたよりの「職員より」が、合わせると1枚に収まりません。"
                    "先にどちらかを短くしてください。"
                ),
                month=f"{month:%Y-%m}",
            )
    answer = max(
        (kept, duplicate),
        key=lambda each: (WEAKEST_CONSENT_FIRST.index(each.consent), each.consent_date or date.min),
    )
    return Resident.model_validate(
        duplicate.model_dump()
        | kept.model_dump(exclude_defaults=True)
        | answer.model_dump(include={"consent", "consent_date", "consent_by"})
        | {"avoid": avoid, "archived": kept.archived and duplicate.archived}
    )


def _day_in_two_seats(db: Database, one: Resident, other: Resident) -> str | None:
    row = db.execute(
        """select day from participants join sessions on id = session_id
        where resident_id in (?, ?) group by id having count(distinct resident_id) = 2""",
        [one.id, other.id],
    ).fetchone()
    return row[0] if row else None


def _columns_naming_residents(db: Database) -> Iterator[tuple[str, str]]:
    """By foreign key or, as in the access log, which must outlive a resident, by name."""
    for table in db.tables:
        keys = {key.column for key in table.foreign_keys if key.other_table == "residents"}
        for column in table.columns:
            if column.name in keys or column.name == "resident_id":
                yield table.name, column.name


def _joined_letters(db: Database, kept_id: str, duplicate_id: str) -> dict[date, LetterEdits]:
    """A word that staff struck from either letter stays out."""
    joined = {}
    months = db.execute("select month from letters where resident_id = ?", [duplicate_id])
    for month in [date.fromisoformat(f"{text}-01") for (text,) in months]:
        one, other = (letter_edits(db, each, month) for each in (kept_id, duplicate_id))
        line = " ".join(dict.fromkeys(filter(None, (one.line, other.line))))
        left_out = tuple(dict.fromkeys(one.left_out + other.left_out))
        joined[month] = LetterEdits(line, left_out)
    return joined
