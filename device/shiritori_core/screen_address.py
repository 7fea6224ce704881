"""Where the device's own browser finds the screen."""

import secrets

from shiritori_core.kept_secret import kept_secret
from shiritori_core.settings import Settings

LOOPBACK = "127.0.0.1"
KEY_FILE = "screen.key"
DEVICE_COOKIE = "shiritori_screen"  # holds the key, and reaches every port of that host


def screen_key(settings: Settings) -> str:
    return kept_secret(settings.home / KEY_FILE, secrets.token_urlsafe(24))


def has_screen(settings: Settings) -> bool:
    """Whether a table has ever run on this home, as its first start makes the key."""
    return (settings.home / KEY_FILE).exists()


def screen_address(settings: Settings) -> str:
    return f"http://{LOOPBACK}:{settings.table_port}/?key={screen_key(settings)}"
