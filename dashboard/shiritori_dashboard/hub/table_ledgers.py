"""Takes in what a table's ledger of withdrawals has and the hub's lacks, as after a restore.

A table may have been stolen, or used alone and cleared out. So the hub seals each entry that it
sends, and only a sealed one deletes anybody, lifts a refusal or removes a table.
"""

import hmac
from collections.abc import Sequence

from sqlite_utils import Database

from shiritori_core.erasing.erasure import scrub
from shiritori_core.erasing.ledger import erase_copies_by, merge_ledger
from shiritori_core.erasing.ledger_files import keep_ledger_files
from shiritori_core.records.database import writing
from shiritori_core.records.preferences import get_preference
from shiritori_core.records.resident_checks import ask_for_check
from shiritori_core.records.tables import HUB_KEYS
from shiritori_core.records.upkeep import upkeep
from shiritori_core.records.withdrawals import Withdrawal, unknown_to
from shiritori_core.settings import Settings
from shiritori_dashboard.hub.arrivals import known_as


def seal_of(db: Database, entry: Withdrawal) -> str:
    _, key = get_preference(db, HUB_KEYS)
    text = f"{entry.id} {entry.kind} {entry.subject}"
    return hmac.digest(key.encode(), text.encode(), "sha256").hex()[:32]


def take_ledger(
    settings: Settings, db: Database, entries: Sequence[Withdrawal], *, is_removed: bool
) -> None:
    taken = []
    for each in unknown_to(db, entries):
        is_sealed = hmac.compare_digest(each.seal.encode(), seal_of(db, each).encode())
        if is_sealed or (not is_removed and _destroys_nothing(db, each)):
            taken.append(each.model_copy(update={"seal": ""}))
        elif not is_removed and (resident_id := known_as(db, each.subject)):
            with writing(db):
                ask_for_check(db, resident_id, "deleted_at_table")
    if taken:
        erase_copies_by(settings, db, taken)
        merge_ledger(db, taken)
        if upkeep(db).needs_scrub:
            scrub(db)
        keep_ledger_files(settings, db)


def _destroys_nothing(db: Database, entry: Withdrawal) -> bool:
    """Or only says no to being recorded, which is always heeded."""
    match entry.kind:
        case "play" | "entry":
            return known_as(db, entry.subject) is None
        case "lift":
            return not db.table("withdrawals").count_where("id = ?", [entry.subject])
    return entry.kind in ("refusal", "revocation")
