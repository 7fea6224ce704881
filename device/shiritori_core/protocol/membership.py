"""Which hub this home is a table of. It is a file, so that calls outlive damage to the records."""

import os
import tempfile
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from shiritori_core.errors import Refusal
from shiritori_core.settings import Settings

FILE = "hub.json"
Cause = Literal["mistyped", "unreachable", "used", "already_joined", "is_hub"]


class JoinRefused(Refusal):
    """`cause` lets the table's screen say it in Japanese. "used" covers an expired one too."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Membership(BaseModel, frozen=True):
    table_id: str
    password: str
    certificate: str  # the hub's, which is the only one that the table trusts
    hosts: list[str]  # tried in turn, since the hub's address may change
    port: int
    name: str = ""  # of this table, on the hub
    dashboard_url: str | None = None
    destination: dict[str, str] = Field(default={}, repr=False)  # where the home's notices go


def is_joined(settings: Settings) -> bool:
    return (settings.home / FILE).exists()


def membership(settings: Settings) -> Membership | None:
    path = settings.home / FILE
    try:
        return Membership.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise Refusal(f"{path} is damaged. Delete it, and join the hub again.") from None


def save_membership(settings: Settings, member: Membership) -> None:
    write_whole(settings.home / FILE, member.model_dump_json())


def write_whole(path: Path, text: str) -> None:
    """For its owner's eyes only. A reader, or a pulled plug, finds the old text or the new."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False, encoding="utf-8") as draft:
        try:
            draft.write(text)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
