"""The routes by which the dashboard and the screen watch and drive the table."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from aiohttp import web
from pydantic import BaseModel, Field

from shiritori_core.protocol.live import (
    Action,
    ContactRequest,
    SessionStatus,
    StartRequest,
    TableStatus,
)
from shiritori_device.language.sayings import ends_in_yes_or_no_question
from shiritori_device.screen.access import Visitor, admit
from shiritori_device.screen.furigana import with_furigana
from shiritori_device.table import Table

Checks = Callable[[], Sequence[BaseModel]]


class Answer(BaseModel, frozen=True):
    staff: str | None = Field(default=None, max_length=200)


def shown_on_screen(status: TableStatus) -> dict[str, Any]:
    """Neighbours watch the screen, so it learns that someone called, and never who or why."""
    shown = status.model_dump(mode="json", exclude={"recent_alerts"})
    shown["alerts"] = [{"id": alert.id} for alert in status.alerts]
    if status.session:
        session = shown["session"]
        session["yes_or_no"] = _asks_yes_or_no(status.session)
        if session["wants"] == "staff":
            session["candidates"] = []  # They may be the words of the call.
        texts = [(session, "posed"), *((each, "text") for each in session["captions"])]
        for holder, key in texts + ([(session["hint"], "clue")] if session["hint"] else []):
            holder[key] = with_furigana(holder[key])
        for word in _words_in(session):
            word["text"] = with_furigana([(word["written"], word["reading"])])
    return shown


def _words_in(session: dict[str, Any]) -> list[dict[str, Any]]:
    words = [
        word for key in ("chain", "choices", "candidates", "look_back") for word in session[key]
    ]
    words += [caption["word"] for caption in session["captions"]]
    return list(filter(None, [*words, session["hint"] and session["hint"]["offer"]]))


def _asks_yes_or_no(session: SessionStatus) -> bool:
    if session.wants != "talk" or not session.captions:
        return session.wants == "question"
    parts = (part if isinstance(part, str) else part[0] for part in session.captions[-1].text)
    return ends_in_yes_or_no_question("".join(parts))


class LiveApi:
    def __init__(self, table: Table, checks: Checks) -> None:
        self._table = table
        self._checks = checks

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/status", self._status),
            web.get("/api/checks", self._run_checks),
            web.post("/api/start", self._start),
            web.post("/api/action", self._act),
            web.post("/api/contact", self._set_contact),
            web.post("/api/alerts/{id}/answer", self._answer_alert),
        ]

    async def _status(self, request: web.Request) -> web.Response:
        visitor = await admit(request, "dashboard", "device", "tablet")
        if visitor == "dashboard" and request.query.get("listening") == "1":
            self._table.dashboard_seen()
        if visitor == "dashboard" and request.query.get("elsewhere") == "1":
            self._table.call_waits_elsewhere()
        return self._status_for(visitor)

    async def _run_checks(self, request: web.Request) -> web.Response:
        await admit(request, "dashboard")
        checks = await asyncio.to_thread(self._checks)
        return web.json_response([check.model_dump(mode="json") for check in checks])

    async def _start(self, request: web.Request) -> web.Response:
        visitor = await admit(request, "dashboard", "device", "tablet")
        await self._table.start(StartRequest.model_validate_json(await request.read()))
        return self._status_for(visitor)

    async def _act(self, request: web.Request) -> web.Response:
        visitor = await admit(request, "dashboard", "device", "tablet")
        self._table.act(Action.model_validate_json(await request.read()))
        return self._status_for(visitor)

    async def _set_contact(self, request: web.Request) -> web.Response:
        await admit(request, "dashboard")
        asked = ContactRequest.model_validate_json(await request.read())
        return web.json_response(await self._table.set_contact(asked))

    async def _answer_alert(self, request: web.Request) -> web.Response:
        visitor = await admit(request, "dashboard", "device", "tablet")
        answer = Answer.model_validate_json(await request.read())
        # Nobody is signed in at the table, so an answer from there carries no name.
        staff = answer.staff if visitor == "dashboard" else None
        self._table.answer_alert(request.match_info["id"], staff)
        return self._status_for(visitor)

    def _status_for(self, visitor: Visitor) -> web.Response:
        status = self._table.status()
        if visitor == "dashboard":
            return web.json_response(status.model_dump(mode="json"))
        return web.json_response(shown_on_screen(status))
