"""What tables need in order to host, as items with a digest each.

A table says which digests it holds, so it catches up from any age, and after any restore.
"""

import hmac
import json
import time
from typing import Any, NamedTuple

from sqlite_utils import Database

from shiritori_core.erasing.identity import every_id
from shiritori_core.protocol.messages import (
    LEDGER_KEY,
    Item,
    digest,
    in_ledger,
    version_of,
    withdrawal_in,
)
from shiritori_core.records.belongings import AT_EVERY_TABLE
from shiritori_core.records.database import writing
from shiritori_core.records.groups import get_group
from shiritori_core.records.memories import whole_memory
from shiritori_core.records.preferences import get_preference, play_defaults
from shiritori_core.records.residents import Resident, get_resident
from shiritori_core.records.tables import HUB_KEYS
from shiritori_core.records.upkeep import upkeep
from shiritori_core.records.withdrawals import Withdrawal

HOSTED = "residents where consent != 'refused' and not archived"
LEDGER_KEYS = f"select {LEDGER_KEY} from withdrawals"
# In the order in which they are sent.
KEYS = (
    f"{LEDGER_KEYS} order by rowid",
    "select 'resident:' || id from residents",
    "select 'home'",
    "select 'theme:' || id from themes",
    "select 'group:' || id from groups",
    f"select 'memory:' || id from {HOSTED}",
    *(f"select 'own:{name}:' || id from {HOSTED}" for name in AT_EVERY_TABLE),
)
NOT_FOR_TABLES = {"born", "days", "other_days", "consent_date", "consent_by"}
LEFT = "（退所）"
REPLY_CHARACTERS = 200_000
WORK_SECONDS = 0.1  # at a stretch, since the hub's own table may be waiting to write


class Difference(NamedTuple):
    items: list[Item]
    withdrawn: list[str]
    complete: bool
    state: str


class SharedState:
    def __init__(self) -> None:
        self.version = ""
        self._digests: dict[str, str | None] = {}  # None until the item has been made
        self._seen: object = None

    def refresh(self, db: Database) -> None:
        """Makes outdated items again, for a moment. `version` is empty while some are left."""
        if self.version and self._seen == changes_to(db):
            return
        self._read(db)
        if self.version:
            return
        with writing(db):
            self._read(db)
            deadline = time.monotonic() + WORK_SECONDS
            for key, made in self._digests.items():
                if made is None and time.monotonic() < deadline:
                    body = json.dumps(_body(db, key), ensure_ascii=False, separators=(",", ":"))
                    db.execute("replace into shared values (?, ?, ?)", [key, digest([body]), body])
            self._read(db)

    def difference(self, db: Database, holds: dict[str, str], *, ledger_only: bool) -> Difference:
        """A table that knows of a withdrawal which the hub doesn't is first asked for that."""
        withdrawn = [key for key in holds if key not in self._digests]
        if unheard := list(filter(in_ledger, withdrawn)):
            return Difference([], unheard, complete=False, state="")
        items: list[Item] = []
        size = 0
        for key, made in self._digests.items():
            if (made and holds.get(key) == made) or (ledger_only and not in_ledger(key)):
                continue
            row = db.execute("select digest, body from shared where key = ?", [key]).fetchone()
            if row is None or size > REPLY_CHARACTERS:
                return Difference(items, withdrawn, complete=False, state="")
            seal = seal_of(db, withdrawal_in(row[1])) if in_ledger(key) else ""
            items.append(Item(key=key, digest=row[0], body=row[1], seal=seal))
            size += len(row[1])
        if ledger_only:  # It then has all that it may have.
            state = "" if items or withdrawn else version_of(holds)
            return Difference(items, withdrawn, complete=False, state=state)
        return Difference(items, withdrawn, complete=bool(self.version), state=self.version)

    def _read(self, db: Database) -> None:
        self._seen = changes_to(db)
        with db.atomic():
            made = dict(db.execute("select key, digest from shared"))
            self._digests = {key: made.get(key) for query in KEYS for (key,) in db.execute(query)}
        self.version = version_of(self._digests) if all(self._digests.values()) else ""


def changes_to(db: Database) -> object:
    """Differs after any write, by this connection or another."""
    return db.conn, db.conn.total_changes, db.execute("pragma data_version").fetchone()


def has_obeyed(db: Database, obeyed: str) -> bool:
    """Whether a table with that digest knows of every erasure, and of nothing unknown here."""
    keys = [key for (key,) in db.execute(LEDGER_KEYS)]
    return obeyed in (digest(keys), digest(key for key in keys if key.startswith("erasure:")))


def seal_of(db: Database, entry: Withdrawal) -> str:
    """By which the hub knows an entry of the ledger for its own, even after a restore."""
    _, key = get_preference(db, HUB_KEYS)
    text = f"{entry.id} {entry.kind} {entry.subject}"
    return hmac.digest(key.encode(), text.encode(), "sha256").hex()[:32]


def _body(db: Database, item_key: str) -> Any:
    kind, _, key = item_key.partition(":")
    match kind:
        case "erasure" | "withdrawal":
            entry = db.table("withdrawals").get(key)
            return {"id": key, "person": entry["subject"], "kind": entry["kind"]}
        case "own":
            name, _, resident_id = key.partition(":")
            return list(db.table(name).rows_where("resident_id = ?", [resident_id]))
        case "resident":
            return {"resident": _hosted(db, key), "former_ids": sorted(every_id(db, key) - {key})}
        case "theme":
            theme = db.table("themes").get(key)
            words = db.query(
                """select sound, written, reading, familiarity, clue, playable from theme_words
                where theme_id = ? order by sound""",
                [key],
            )
            return {"name": theme["name"], "reading": theme["name_reading"], "words": list(words)}
        case "group":
            group = get_group(db, key)
            return group and group.model_dump(mode="json")
        case "memory":
            return whole_memory(db, key)
    play = play_defaults(db).model_dump(mode="json")
    return {"play": play, "retention_months": upkeep(db).retention_months}


def _hosted(db: Database, resident_id: str) -> dict[str, Any]:
    resident = get_resident(db, resident_id)
    assert resident is not None
    if resident.archived:
        resident = Resident(id=resident.id, name=LEFT, consent=resident.consent, archived=True)
    return resident.model_dump(mode="json", exclude=NOT_FOR_TABLES)
