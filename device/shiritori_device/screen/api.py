"""The routes by which the dashboard and the screen watch, drive and set up the table."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from aiohttp import web
from pydantic import BaseModel, Field

from shiritori_core.first_run import has_administrator
from shiritori_core.protocol.live import (
    LONGEST_INVITATION,
    Action,
    ContactRequest,
    SessionStatus,
    StartRequest,
    TableStatus,
)
from shiritori_core.protocol.membership import JoinRefused
from shiritori_core.records import tablets
from shiritori_core.settings import Settings
from shiritori_device.language.sayings import ends_in_yes_or_no_question
from shiritori_device.screen.access import SETTINGS, TABLE, UNREADABLE, Visitor, admit, with_records
from shiritori_device.screen.furigana import with_furigana
from shiritori_device.table import Table

Checks = Callable[[], Sequence[BaseModel]]
CHECKS: web.AppKey[Checks] = web.AppKey("checks")
VISITORS: tuple[Visitor, ...] = ("dashboard", "device", "tablet")

routes = web.RouteTableDef()


class Joining(BaseModel, frozen=True):
    invitation: str = Field(max_length=LONGEST_INVITATION)


class NewTablet(BaseModel, frozen=True):
    name: str = Field(min_length=1, max_length=tablets.MAX_NAME)


class AnsweredBy(BaseModel, frozen=True):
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


def _status_for(visitor: Visitor, table: Table) -> web.Response:
    status = table.status()
    is_whole = visitor == "dashboard"
    return web.json_response(
        status.model_dump(mode="json") if is_whole else shown_on_screen(status)
    )


@routes.get("/api/status")
async def show_status(request: web.Request) -> web.Response:
    visitor, table = await admit(request, *VISITORS), request.app[TABLE]
    if visitor == "dashboard" and request.query.get("listening") == "1":
        table.dashboard_seen()
    if visitor == "dashboard" and request.query.get("elsewhere") == "1":
        table.call_waits_elsewhere()
    return _status_for(visitor, table)


@routes.get("/api/checks")
async def run_checks(request: web.Request) -> web.Response:
    await admit(request, "dashboard")
    checks = await asyncio.to_thread(request.app[CHECKS])
    return web.json_response([check.model_dump(mode="json") for check in checks])


@routes.post("/api/start")
async def start(request: web.Request) -> web.Response:
    visitor, table = await admit(request, *VISITORS), request.app[TABLE]
    await table.start(StartRequest.model_validate_json(await request.read()))
    return _status_for(visitor, table)


@routes.post("/api/action")
async def act(request: web.Request) -> web.Response:
    visitor, table = await admit(request, *VISITORS), request.app[TABLE]
    table.act(Action.model_validate_json(await request.read()))
    return _status_for(visitor, table)


@routes.post("/api/contact")
async def set_contact(request: web.Request) -> web.Response:
    await admit(request, "dashboard")
    asked = ContactRequest.model_validate_json(await request.read())
    return web.json_response(await request.app[TABLE].set_contact(asked))


@routes.post("/api/alerts/{id}/answer")
async def answer_alert(request: web.Request) -> web.Response:
    visitor, table = await admit(request, *VISITORS), request.app[TABLE]
    answer = AnsweredBy.model_validate_json(await request.read())
    # Nobody is signed in at the table, so an answer from there carries no name.
    table.answer_alert(request.match_info["id"], answer.staff if visitor == "dashboard" else None)
    return _status_for(visitor, table)


@routes.post("/api/join")
async def join(request: web.Request) -> web.Response:
    visitor, table = await admit(request, *VISITORS), request.app[TABLE]
    if not await _may_join(visitor, table, request.app[SETTINGS]):
        raise web.HTTPForbidden(text="Only this table's administrator may have it join a hub.")
    try:
        await table.join(Joining.model_validate_json(await request.read()).invitation)
    except JoinRefused as refusal:
        return web.json_response({"refused": refusal.cause})
    return web.json_response({"refused": None})


async def _may_join(visitor: Visitor, table: Table, settings: Settings) -> bool:
    """A hub gets every record, which the screen otherwise never gives away."""
    if visitor == "dashboard" or (table.hub and table.hub.state == "refused"):
        return True
    try:
        return visitor == "device" and not await with_records(settings, has_administrator)
    except UNREADABLE:
        return False


@routes.get("/api/tablets")
async def list_tablets(request: web.Request) -> web.Response:
    await admit(request, "dashboard")
    paired = await with_records(request.app[SETTINGS], tablets.list_tablets)
    listed = [each.model_dump(mode="json") for each in paired]
    return web.json_response({"address": request.app[SETTINGS].table_url, "tablets": listed})


@routes.post("/api/tablets")
async def offer_code(request: web.Request) -> web.Response:
    await admit(request, "dashboard")
    name = NewTablet.model_validate_json(await request.read()).name
    code = await with_records(request.app[SETTINGS], lambda db: tablets.offer_code(db, name))
    return web.json_response(code)


@routes.post("/api/tablets/{id}/unpair")
async def unpair(request: web.Request) -> web.Response:
    await admit(request, "dashboard")
    tablet_id = request.match_info["id"]
    await with_records(request.app[SETTINGS], lambda db: tablets.unpair(db, tablet_id))
    return web.json_response(None)
