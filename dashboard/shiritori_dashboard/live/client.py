"""Speaks to the table's live API, on loopback and never through a proxy."""

import json
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import Action, StartRequest, TableStatus, live_token
from shiritori_core.settings import Settings

# An alert must reach a page within 3 s, from the database if the table doesn't answer.
STATUS_SECONDS = 1.5
COMMAND_SECONDS = 15.0


class TableDown(Exception):
    """The table isn't running, or didn't answer in time."""


class TableClient:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def status(self, *, listening: bool = False) -> TableStatus | None:
        """None when the table is down. `listening` tells it that an open page will sound alerts."""
        path = "/api/status?listening=1" if listening else "/api/status"
        try:
            return TableStatus.model_validate(self.request("GET", path, seconds=STATUS_SECONDS))
        except (TableDown, Refusal, ValidationError):
            return None

    def start(self, start: StartRequest) -> None:
        self.request("POST", "/api/start", start.model_dump(mode="json"))

    def act(self, action: Action) -> None:
        self.request("POST", "/api/action", action.model_dump(mode="json"))

    def answer_alert(self, alert_id: str, staff_name: str) -> None:
        path = f"/api/alerts/{quote(alert_id, safe='')}/answer"
        self.request("POST", path, {"staff": staff_name})

    def request(
        self, method: str, path: str, body: Any = None, *, seconds: float = COMMAND_SECONDS
    ) -> Any:
        """The reply's JSON. Raises `Refusal` when the table says no, and otherwise `TableDown`."""
        connection = HTTPConnection("127.0.0.1", self._settings.table_port, timeout=seconds)
        try:
            headers = {
                "Authorization": f"Bearer {live_token(self._settings)}",
                "Content-Type": "application/json",
            }
            with closing(connection):
                connection.request(method, path, body and json.dumps(body), headers)
                response = connection.getresponse()
                reply = json.loads(response.read() or "null")
        except (OSError, HTTPException, ValueError) as error:
            raise TableDown from error
        if response.status == HTTPStatus.CONFLICT:
            raise Refusal(reply["error"])
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise TableDown(f"The table answered {response.status}.")
        return reply
