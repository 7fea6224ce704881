"""What a browser is shown: the screen or how to be let in, the credits, and a resident's photo."""

from http import HTTPStatus
from urllib.parse import parse_qsl

import jinja2
from aiohttp import web

from shiritori_core.credits import load_credits
from shiritori_core.records import tablets
from shiritori_core.records.practice import photo_of
from shiritori_device.activities.naming.activity import PHOTO_ADDRESS
from shiritori_device.screen.access import (
    DOOR,
    SETTINGS,
    TABLE,
    TABLET_COOKIE,
    UNREADABLE,
    admit,
    with_records,
)

routes = web.RouteTableDef()
_templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


def _page(name: str, status: int = HTTPStatus.OK, **context: object) -> web.Response:
    html = _templates.get_template(name).render(context)
    return web.Response(text=html, status=status, content_type="text/html")


def _to_the_screen() -> web.Response:
    return web.Response(status=HTTPStatus.SEE_OTHER, headers={"Location": "/"})


@routes.get("/")
async def enter(request: web.Request) -> web.Response:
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


@routes.post("/")
async def pair(request: web.Request) -> web.Response:
    door = request.app[DOOR]
    if not door.is_for_tablets(request):
        raise web.HTTPForbidden(text="A tablet pairs over HTTPS only.")
    code = dict(parse_qsl((await request.read()).decode(errors="replace"))).get("code", "")
    if not door.allows_a_guess():
        return _page("pair.html", HTTPStatus.TOO_MANY_REQUESTS, problem="wait")
    try:
        token = await with_records(request.app[SETTINGS], lambda db: tablets.pair(db, code))
    except UNREADABLE:
        return _page("pair.html", HTTPStatus.SERVICE_UNAVAILABLE, problem="records")
    if token is None:
        return _page("pair.html", HTTPStatus.UNAUTHORIZED, problem="wrong")
    response = _to_the_screen()
    door.remember_tablet(response, token)
    return response


@routes.get("/credits")
async def show_credits(request: web.Request) -> web.Response:
    await admit(request, "device", "tablet")
    return _page("credits.html", **load_credits())


@routes.get(PHOTO_ADDRESS)
async def show_photo(request: web.Request) -> web.Response:
    """Only while the table is asking its resident about it."""
    await admit(request, "device", "tablet")
    session, word_id = request.app[TABLE].status().session, request.match_info["id"]
    if not (session and session.hint and session.hint.picture == request.path):
        raise web.HTTPNotFound
    owner = session.resident_ids[0] or ""
    try:
        photo = await with_records(request.app[SETTINGS], lambda db: photo_of(db, owner, word_id))
    except UNREADABLE:
        raise web.HTTPServiceUnavailable from None
    if photo is None:
        raise web.HTTPNotFound
    return web.Response(body=photo, content_type="image/jpeg")
