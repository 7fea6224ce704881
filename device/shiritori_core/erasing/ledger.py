"""Merges another ledger of withdrawals into the records' own, and carries out what is new."""

from collections.abc import Iterable, Sequence
from contextlib import closing

from sqlite_utils import Database

from shiritori_core.erasing.erasure import (
    editable_copies,
    erase_from,
    erase_from_copies,
    erase_seat,
    in_any_copy,
    scrub,
)
from shiritori_core.erasing.identity import entries_under, every_id
from shiritori_core.records.database import open_database
from shiritori_core.records.resident_checks import ask_for_check
from shiritori_core.records.residents import Consent, Resident
from shiritori_core.records.tables import remove_table
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.records.withdrawals import Withdrawal, enter, obeying, unknown_to, withdrawals
from shiritori_core.settings import Settings

ANSWERS = ("refusal", "revocation", "lift")


def merge_ledger(db: Database, entries: Iterable[Withdrawal]) -> None:
    """Consent is settled first, since a refuser is erased more thoroughly."""
    with obeying(db):
        news = unknown_to(db, entries)
        enter(db, news)
        _settle_consent(db, [each for each in news if each.kind in ANSWERS])
        for each in news:
            if each.kind == "table":
                remove_table(db, each.subject)
            elif each.kind == "seat":
                erase_seat(db, each.subject)
            elif each.kind in ("play", "entry"):
                for resident in _erased_by(db, each):
                    erase_from(db, resident, keep_entry=each.kind == "play")


def erase_copies_by(settings: Settings, db: Database, entries: Iterable[Withdrawal]) -> None:
    """Before they are merged, so that it is done again if it fails."""
    for each in entries:
        if each.kind in ("play", "entry"):
            known = _erased_by(db, each)
            # An old copy of the records may hold someone whom these don't.
            if not known and in_any_copy(settings, each.subject):
                known = [Resident(id=each.subject, name=each.subject[:32])]
            for resident in known:
                erase_from_copies(settings, db, resident, keep_entry=each.kind == "play")


def settle_copies(settings: Settings, db: Database) -> None:
    """A resident's words leave the kept copies too, when their consent has gone."""
    answers = withdrawals(db, f"kind in {ANSWERS}")
    if len(answers) == upkeep(db).answers_in_copies:
        return
    for copy in editable_copies(settings):
        with closing(open_database(copy.path)) as records:
            merge_ledger(records, answers)
            if upkeep(records).needs_scrub and not scrub(records):
                return
    update_upkeep(db, answers_in_copies=len(answers))


def _erased_by(db: Database, entry: Withdrawal) -> list[Resident]:
    as_then = {"consent": "refused"} if entry.kind == "play" else {}
    return [each.model_copy(update=as_then) for each in entries_under(db, {entry.subject})]


def _settle_consent(db: Database, news: Sequence[Withdrawal]) -> None:
    query = "select subject, kind from withdrawals where id = ?"
    lifts = [each.subject for each in news if each.kind == "lift"]
    lifted = [row for key in lifts for row in db.execute(query, [key])]
    withdrawn = {each.subject for each in news if each.kind != "lift"}
    freed = {subject for subject, kind in lifted if kind == "refusal"}
    for resident in entries_under(db, withdrawn | {subject for subject, _ in lifted}):
        ids = every_id(db, resident.id)
        if ids & withdrawn:  # Their words went then, even if they have consented again since.
            db.execute("update alerts set said = '' where resident_id = ?", [resident.id])
            update_upkeep(db, needs_scrub=True)
        answer = _answer(db, ids)
        if answer != resident.consent and (resident.consent != "refused" or ids & freed):
            db.execute(
                "update residents set consent = ?, consent_date = null, consent_by = null"
                " where id = ?",
                [answer, resident.id],
            )
            if answer == "given":
                ask_for_check(db, resident.id, "incomplete")


def _answer(db: Database, ids: set[str]) -> Consent:
    """Of someone in the ledger. Only consent lifts everything."""
    query = "select kind from standing_withdrawals where subject = ?"
    standing = {kind for each in ids for (kind,) in db.execute(query, [each])}
    return "refused" if "refusal" in standing else "unknown" if standing else "given"
