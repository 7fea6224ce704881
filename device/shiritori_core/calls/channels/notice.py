"""What the sender is handed, and what it hands back."""

from typing import NamedTuple


class Notice(NamedTuple):
    title: str
    text: str
    key: str  # a UUID


class Result(NamedTuple):
    finding: str  # one of the notifier's in `findings.py`
    retry_after: int = 0  # seconds, if the service asked for them
    quota: str = ""  # what is left, and of how many: "12-200"

    @property
    def noted(self) -> str:
        return f"{self.finding}-{self.quota}" if self.quota else self.finding
