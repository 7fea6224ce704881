"""The code that shows that whoever creates the administrator is standing at the device."""

import secrets
from contextlib import closing

from sqlite_utils import Database

from shiritori_core.kept_secret import kept_secret
from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings


def has_administrator(db: Database) -> bool:
    return bool(db["staff"].count_where("admin and active"))


def setup_code(settings: Settings) -> str | None:
    """Eight digits, as 1234-5678. None once an administrator exists."""
    path = settings.home / "setup.code"
    with closing(open_database(settings.database)) as db:
        if has_administrator(db):
            path.unlink(missing_ok=True)
            return None
    return kept_secret(path, "-".join(f"{secrets.randbelow(10_000):04}" for _ in range(2)))
