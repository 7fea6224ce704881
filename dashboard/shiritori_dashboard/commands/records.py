"""Opens the records for a command that would pass an empty home off as the real one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlite_utils import Database

from shiritori_core.errors import Refusal
from shiritori_core.health import check_set_aside
from shiritori_core.records.database import open_database
from shiritori_core.settings import Settings


@contextmanager
def real_records(settings: Settings) -> Iterator[Database]:
    with closing(open_database(settings.database)) as db:
        is_empty = not (db.table("residents").count or db.table("sessions").count)
        if is_empty and check_set_aside(settings, db).status != "ok":
            raise Refusal(
                "The records are empty, because damaged ones were set aside. Restore a backup"
                " first, or choose to go on without one on the dashboard's backups page."
            )
        yield db
