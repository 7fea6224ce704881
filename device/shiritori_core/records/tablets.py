"""Paired tablets. The dashboard offers a code, and the table trades it for a token."""

import hashlib
import secrets
import unicodedata
from datetime import UTC, datetime, timedelta

from pydantic import BaseModel
from sqlite_utils import Database

from shiritori_core.records.database import new_id, timestamp, writing

CODE_DIGITS = 8
CODE_MINUTES = 10
MAX_NAME = 40


class Tablet(BaseModel, frozen=True):
    id: str
    name: str
    paired_at: datetime


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def offer_code(db: Database, name: str, now: datetime | None = None) -> str:
    """A code that pairs one tablet under `name`. It replaces any earlier code."""
    code = "".join(secrets.choice("0123456789") for _ in range(CODE_DIGITS))
    with writing(db):
        db.table("tablets").delete_where("token_hash is null")
        db.table("tablets").insert(
            {"id": new_id(), "name": name, "code_hash": _hashed(code), "changed_at": timestamp(now)}
        )
    return code


def pair(db: Database, typed_code: str) -> str | None:
    """The new tablet's token, or None if the code is wrong, used or too old."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed_code)))
    token = secrets.token_urlsafe(32)
    now = datetime.now(UTC)
    oldest = now - timedelta(minutes=CODE_MINUTES)
    with writing(db):
        paired = db.execute(
            """update tablets set code_hash = null, token_hash = ?, changed_at = ?
            where code_hash = ? and changed_at between ? and ?""",
            [_hashed(token), timestamp(now), _hashed(code), timestamp(oldest), timestamp(now)],
        )
    return token if paired.rowcount else None


def is_paired(db: Database, token: str) -> bool:
    return db.table("tablets").count_where("token_hash = ?", [_hashed(token)]) > 0


def list_tablets(db: Database) -> list[Tablet]:
    rows = db.table("tablets").rows_where("token_hash is not null", order_by="rowid")
    return [Tablet(id=row["id"], name=row["name"], paired_at=row["changed_at"]) for row in rows]


def unpair(db: Database, tablet_id: str) -> None:
    with writing(db):
        db.table("tablets").delete_where("id = ?", [tablet_id])
