"""Carries out what the game asks for: speaking, waiting, recording and calling staff."""

from shiritori_device.table.reply import Reply
from shiritori_device.table.table import Table

__all__ = ["Reply", "Table"]
