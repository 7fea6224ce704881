"""A table's live API: here on loopback and never through a proxy. The hub has the MQTT one."""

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
from shiritori_dashboard.web.errors import TableDown as TableDown

# An alert must reach a page within 3 s, from the database if the table doesn't answer.
STATUS_SECONDS = 1.5
COMMAND_SECONDS = 15.0


class TableClient:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def status(self, *, listening: bool = False, elsewhere: bool = False) -> TableStatus | None:
        """None when it is down. Tells it if a page is open, and if another table's call waits."""
        path = f"/api/status?listening={listening:d}&elsewhere={elsewhere:d}"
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
        self.request("POST", path, {"staff": staff_name}, seconds=STATUS_SECONDS)

    def request(
        self, method: str, path: str, body: Any = None, *, seconds: float = COMMAND_SECONDS
    ) -> Any:
        """The reply's JSON. Raises `Refusal` when the table says no, and otherwise `TableDown`."""
        status, reply = self._send(method, path, body, seconds)
        if status == HTTPStatus.CONFLICT and isinstance(reply, dict):
            raise Refusal(str(reply.get("error")))
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            raise TableDown
        return reply

    def _send(self, method: str, path: str, body: Any, seconds: float) -> tuple[int, Any]:
        connection = HTTPConnection("127.0.0.1", self._settings.table_port, timeout=seconds)
        try:
            headers = {"Authorization": f"Bearer {live_token(self._settings)}"}
            with closing(connection):
                connection.request(method, path, body and json.dumps(body), headers)
                response = connection.getresponse()
                return response.status, json.loads(response.read() or "null")
        except (OSError, HTTPException, ValueError) as error:
            raise TableDown from error
