"""The schema. A released migration is never edited: add another after it."""

from sqlite_utils import Migrations

from shiritori_core.records.migrations import (
    m001_play,
    m002_staff,
    m003_themes,
    m004_care,
    m005_tablets,
    m006_help,
)

migrations = Migrations("shiritori")
MIGRATION_NAMES = []
for _module in (m001_play, m002_staff, m003_themes, m004_care, m005_tablets, m006_help):
    _name = _module.__name__.rpartition(".")[2]
    migrations(name=_name)(_module.migrate)
    MIGRATION_NAMES.append(_name)
