"""The first page a browser gets: the screen, or what to do to be let in."""

import time
from collections import deque
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qsl

import jinja2
from aiohttp import web

from shiritori_core.records import tablets
from shiritori_core.settings import Settings
from shiritori_device.screen.access import DOOR, TABLET_COOKIE, UNREADABLE, with_records

GUESSES_A_MINUTE = 5

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
)


def _page(name: str, status: int = HTTPStatus.OK, **context: object) -> web.Response:
    html = _templates.get_template(name).render(context)
    return web.Response(text=html, status=status, content_type="text/html")


def _to_the_screen() -> web.Response:
    return web.Response(status=HTTPStatus.SEE_OTHER, headers={"Location": "/"})


class Entrance:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # One count for everyone: behind the proxy, clients can't be told apart.
        self._guesses: deque[float] = deque(maxlen=GUESSES_A_MINUTE)

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/", self._enter), web.post("/", self._pair)]

    async def _enter(self, request: web.Request) -> web.Response:
        door = request.app[DOOR]
        if door.opens_with(request, request.query.get("key", "")):
            response = _to_the_screen()
            door.remember_device(response)
            return response
        visitor = await door.visitor(request)
        if visitor is None and door.is_for_tablets(request):
            return _page("pair.html", HTTPStatus.UNAUTHORIZED, code=request.query.get("code", ""))
        if visitor is None:
            return _page("welcome.html", HTTPStatus.UNAUTHORIZED)
        response = _page("screen.html")
        if visitor == "tablet":
            door.remember_tablet(response, request.cookies[TABLET_COOKIE])
        return response

    async def _pair(self, request: web.Request) -> web.Response:
        door = request.app[DOOR]
        if not door.is_for_tablets(request):
            raise web.HTTPForbidden(text="A tablet pairs over HTTPS only.")
        code = dict(parse_qsl((await request.read()).decode(errors="replace"))).get("code", "")
        now = time.monotonic()
        if len(self._guesses) == GUESSES_A_MINUTE and now - self._guesses[0] < 60:
            return _page("pair.html", HTTPStatus.TOO_MANY_REQUESTS, problem="wait")
        self._guesses.append(now)
        try:
            token = await with_records(self._settings, lambda db: tablets.pair(db, code))
        except UNREADABLE:
            return _page("pair.html", HTTPStatus.SERVICE_UNAVAILABLE, problem="records")
        if token is None:
            return _page("pair.html", HTTPStatus.UNAUTHORIZED, problem="wrong")
        response = _to_the_screen()
        door.remember_tablet(response, token)
        return response
