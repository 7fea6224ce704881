"""The one kind of error that is meant for a person to read."""

import errno
import logging
import sqlite3
import traceback
from typing import Any

import click

_RECORDS_TROUBLES = {
    sqlite3.SQLITE_BUSY: "Another program has the records locked. Try again in a moment.",
    sqlite3.SQLITE_FULL: "The disk is full, so the records can't be written. Free some space.",
    sqlite3.SQLITE_CORRUPT: "The records are damaged. Restore a backup.",
}


class Refusal(Exception):
    """Something we won't or can't do. The message names the cause in one line."""


def log_fault(what: str, error: BaseException) -> None:
    """Leaves out the error's own message, which could quote a name, a secret or what was said."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger(__name__).error("%s: %s\n%s", what, type(error).__name__, frames)


class RefusingGroup(click.Group):
    """A command group that shows a refusal, or trouble with a disk, as one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
        except sqlite3.DatabaseError as error:
            trouble = _RECORDS_TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            raise click.ClickException(trouble or f"Cannot use the records: {error}.") from None
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly when its reader has gone
                raise
            raise click.ClickException(str(error)) from None
