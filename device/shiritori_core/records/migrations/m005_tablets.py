"""Tablets that may show the table's screen. A row without a token waits for its code."""

from sqlite_utils import Database


def migrate(db: Database) -> None:
    db.execute(
        """create table tablets (
            id text primary key,
            name text not null,
            code_hash text,
            token_hash text unique,
            changed_at text not null
        )"""
    )
