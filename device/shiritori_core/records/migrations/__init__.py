"""The schema. A released migration is never edited: add another module, numbered after it."""

from importlib import import_module
from pkgutil import iter_modules

from sqlite_utils import Migrations

migrations = Migrations("shiritori")
MIGRATION_NAMES = sorted(module.name for module in iter_modules(__path__))
for _name in MIGRATION_NAMES:
    migrations(name=_name)(import_module(f"{__name__}.{_name}").migrate)
