"""The routes by which a table joins a hub, and by which that hub pairs its tablets."""

from aiohttp import web
from pydantic import BaseModel, Field

from shiritori_core.first_run import has_administrator
from shiritori_core.protocol.live import LONGEST_INVITATION
from shiritori_core.protocol.membership import JoinRefused
from shiritori_core.records import tablets
from shiritori_core.settings import Settings
from shiritori_device.screen.access import UNREADABLE, Visitor, admit, with_records
from shiritori_device.table import Table


class Joining(BaseModel, frozen=True):
    invitation: str = Field(max_length=LONGEST_INVITATION)


class NewTablet(BaseModel, frozen=True):
    name: str = Field(min_length=1, max_length=tablets.MAX_NAME)


class SettingUp:
    def __init__(self, table: Table, settings: Settings) -> None:
        self._table = table
        self._settings = settings

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/join", self._join),
            web.get("/api/tablets", self._list_tablets),
            web.post("/api/tablets", self._offer_code),
            web.post("/api/tablets/{id}/unpair", self._unpair),
        ]

    async def _join(self, request: web.Request) -> web.Response:
        visitor = await admit(request, "dashboard", "device", "tablet")
        if not await self._may_join(visitor):
            raise web.HTTPForbidden(text="Only this table's administrator may have it join a hub.")
        asked = Joining.model_validate_json(await request.read())
        try:
            await self._table.join(asked.invitation)
        except JoinRefused as refusal:
            return web.json_response({"refused": refusal.cause})
        return web.json_response({"refused": None})

    async def _may_join(self, visitor: Visitor) -> bool:
        """A hub gets every record, which the screen otherwise never gives away."""
        link = self._table.status().hub
        if visitor == "dashboard" or (link and link.state == "refused"):
            return True
        try:
            return visitor == "device" and not await with_records(self._settings, has_administrator)
        except UNREADABLE:
            return False

    async def _list_tablets(self, request: web.Request) -> web.Response:
        await admit(request, "dashboard")
        paired = await with_records(self._settings, tablets.list_tablets)
        listed = [each.model_dump(mode="json") for each in paired]
        return web.json_response({"address": self._settings.table_url, "tablets": listed})

    async def _offer_code(self, request: web.Request) -> web.Response:
        await admit(request, "dashboard")
        name = NewTablet.model_validate_json(await request.read()).name
        code = await with_records(self._settings, lambda db: tablets.offer_code(db, name))
        return web.json_response(code)

    async def _unpair(self, request: web.Request) -> web.Response:
        await admit(request, "dashboard")
        await with_records(self._settings, lambda db: tablets.unpair(db, request.match_info["id"]))
        return web.json_response(None)
