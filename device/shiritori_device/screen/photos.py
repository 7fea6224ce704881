"""A resident's photo, which the screen can fetch only while the table is asking them about it."""

from aiohttp import web

from shiritori_core.records.practice import photo_of
from shiritori_core.settings import Settings
from shiritori_device.activities.naming.activity import PHOTO_ADDRESS
from shiritori_device.screen.access import UNREADABLE, admit, with_records
from shiritori_device.table import Table


class Photos:
    def __init__(self, table: Table, settings: Settings) -> None:
        self._table = table
        self._settings = settings

    def routes(self) -> list[web.RouteDef]:
        return [web.get(PHOTO_ADDRESS, self._photo)]

    async def _photo(self, request: web.Request) -> web.Response:
        await admit(request, "device", "tablet")
        session, word_id = self._table.status().session, request.match_info["id"]
        if not (session and session.hint and session.hint.picture == request.path):
            raise web.HTTPNotFound
        owner = session.resident_ids[0] or ""
        try:
            photo = await with_records(self._settings, lambda db: photo_of(db, owner, word_id))
        except UNREADABLE:
            raise web.HTTPServiceUnavailable from None
        if photo is None:
            raise web.HTTPNotFound
        return web.Response(body=photo, content_type="image/jpeg")
