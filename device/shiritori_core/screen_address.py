"""Where the device's own browser finds the screen."""

import secrets

from shiritori_core.kept_secret import kept_secret
from shiritori_core.settings import Settings

LOOPBACK = "127.0.0.1"
DEVICE_COOKIE = "shiritori_screen"  # holds the key, and reaches every port of that host


def screen_key(settings: Settings) -> str:
    return kept_secret(settings.home / "screen.key", secrets.token_urlsafe(24))


def screen_address(settings: Settings) -> str:
    return f"http://{LOOPBACK}:{settings.table_port}/?key={screen_key(settings)}"
