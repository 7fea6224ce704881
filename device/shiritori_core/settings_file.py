"""Changes `settings.env`, which holds secrets, and follows what other programs change in it."""

import os
from functools import lru_cache
from pathlib import Path

from dotenv import dotenv_values, set_key, unset_key
from filelock import FileLock

from shiritori_core.errors import Refusal
from shiritori_core.settings import PREFIX, Settings, load_settings


def is_fixed(*names: str) -> bool:
    """The environment outranks the file."""
    return any(os.environ.get(_variable(name)) for name in names)


def save_settings(settings: Settings, *changes: tuple[str, str | None]) -> None:
    """Sets each name in turn, or removes it if its value is empty. Raises `OSError`."""
    path = settings.file
    with FileLock(path.with_suffix(".lock")):
        path.touch()
        path.chmod(0o600)
        for name, value in changes:
            if value:
                set_key(path, _variable(name), value)
            elif _variable(name) in dotenv_values(path):
                unset_key(path, _variable(name))


def latest(settings: Settings) -> Settings:
    """As the file now has them, or as given while it can't be read. Cheap enough to poll."""
    try:
        file = settings.file.stat()
    except OSError:
        return settings
    return _read(settings.home, (file.st_ino, file.st_mtime_ns, file.st_size)) or settings


@lru_cache(maxsize=4)
def _read(home: Path, _version: object) -> Settings | None:
    try:
        return load_settings(home)
    except Refusal:
        return None


def _variable(name: str) -> str:
    return f"{PREFIX}{name.upper()}"
