"""What the start screen offers. It holds names, and nothing else about a resident."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import Any

import segno
from aiohttp import web
from sqlite_utils import Database

from shiritori_core.activities import OFFERS
from shiritori_core.addresses import as_reached, by_number
from shiritori_core.course.lessons import lessons
from shiritori_core.first_run import setup_code
from shiritori_core.health import standing_warnings
from shiritori_core.protocol.live import MAX_GROUP, MAX_NAMED_PLAYERS, NO_THEME
from shiritori_core.protocol.membership import is_joined, membership
from shiritori_core.records.groups import FEWEST_MEMBERS, list_groups
from shiritori_core.records.preferences import PlayDefaults, play_defaults
from shiritori_core.records.residents import list_residents, namesake_marks
from shiritori_core.records.tables import list_tables
from shiritori_core.records.themes import playable_themes
from shiritori_core.screen_address import LOOPBACK
from shiritori_core.settings import Settings
from shiritori_core.words.themes import Theme, builtin_themes, seasonal_theme
from shiritori_device.screen.access import SETTINGS, UNREADABLE, admit, with_records

routes = web.RouteTableDef()


@routes.get("/screen/dashboard")
async def is_dashboard_up(request: web.Request) -> web.Response:
    """The screen asks first, since its browser has no way back from an error page."""
    await admit(request, "device", "tablet")
    try:
        _, writer = await asyncio.open_connection(LOOPBACK, request.app[SETTINGS].dashboard_port)
    except OSError:
        return web.json_response(False)
    writer.close()
    return web.json_response(True)


@routes.get("/screen/menu")
async def show_menu(request: web.Request) -> web.Response:
    on_device = await admit(request, "device", "tablet") == "device"
    settings = request.app[SETTINGS]
    try:
        menu = await with_records(settings, lambda db: _read(settings, db, on_device))
    except (*UNREADABLE, ValueError):  # the latter for a row that makes no sense
        menu = _read(settings, None, on_device)
    address = settings.dashboard_url
    if is_joined(settings):
        # This browser would have no way back from the hub's dashboard, so it gets no link.
        member = None
        with suppress(*UNREADABLE):
            member = membership(settings)
        address = member.dashboard_url if member else None
        menu |= {"dashboard_link": None, "name_on_hub": member and member.name}
    else:
        own = str(request.url.origin().with_port(settings.dashboard_port))
        menu["dashboard_link"] = own if on_device else as_reached(address, request.url.host)
        menu["dashboard_by_number"] = by_number(address)
    # Without a proxy the dashboard is on loopback, where no phone could follow a code.
    return web.json_response(menu | {"dashboard_qr": address and _qr_code(address)})


def _read(settings: Settings, db: Database | None, on_device: bool) -> dict[str, Any]:
    defaults = play_defaults(db) if db else PlayDefaults()
    themes = playable_themes(db) if db else builtin_themes()
    has_own_dashboard = db and on_device and not is_joined(settings)
    residents, today = _residents(db) if db else [], datetime.now(settings.time_zone).date()
    return {
        "readable": db is not None,
        "residents": residents,
        "groups": _groups(db, residents, today) if db else [],
        "lessons": [{"title": each.title, "picture": each.picture} for each in lessons()],
        "themes": _listed(themes, defaults, today),
        "offers": {id_: offer._asdict() for id_, offer in OFFERS.items()},
        "activity": defaults.activity,
        "minutes": defaults.minutes,
        "max_group": MAX_GROUP,
        "max_named_players": MAX_NAMED_PLAYERS,
        "warnings": [check.message() + check.fix() for check in standing_warnings(settings, db)],
        # The code proves that someone stands at the device, so a tablet never sees it.
        "first_run_code": setup_code(settings) if has_own_dashboard else None,
        "is_hub": bool(db and list_tables(db)),
    }


@lru_cache(maxsize=1)
def _qr_code(address: str) -> str:
    return segno.make_qr(address).svg_data_uri(border=2, light="#fff")


def _residents(db: Database) -> list[dict[str, str | bool]]:
    marks = namesake_marks(db)
    return [
        {
            "id": resident.id,
            "name": resident.name + marks.get(resident.id, ""),
            "unit": resident.unit,
            "recorded": resident.consent != "refused",
        }
        for resident in list_residents(db)
    ]


def _groups(
    db: Database, residents: list[dict[str, str | bool]], today: date
) -> list[dict[str, Any]]:
    return [
        group.model_dump(include={"id", "name", "lesson"})
        | {
            "members": [each for each in residents if each["id"] in group.members],
            "away": group.away(today),
        }
        for group in list_groups(db)
        if len(group.members) >= FEWEST_MEMBERS
    ]


def _listed(
    themes: Mapping[str, Theme], defaults: PlayDefaults, today: date
) -> list[dict[str, Any]]:
    """Today's theme and the season's come first. The ID None lets the players choose aloud."""
    tiles: dict[str | None, dict[str, Any]] = {
        NO_THEME: {"name": "お題なし", "suits": ["chains", "riddles"]},
        None: {"name": "ご本人が選ぶ", "suits": ["chains", "riddles", "any"]},
    }
    for theme in sorted(themes.values(), key=lambda theme: theme.id in builtin_themes()):
        tiles[theme.id] = {"name": theme.name, "picture": theme.picture, "suits": _suits(theme)}
    notes: dict[str | None, str] = {}
    if defaults.todays_theme and defaults.todays_theme in tiles:
        notes[defaults.todays_theme] = "今日のお題"
    notes.setdefault(seasonal_theme(today), "季節のお題")
    return [{"id": each, "note": notes.get(each), **tiles[each]} for each in {**notes, **tiles}]


def _suits(theme: Theme) -> list[str]:
    """As an offer names the themes that suit it."""
    suits = {"chains": theme.chains, "riddles": any(word.is_riddle for word in theme.words)}
    return [*filter(suits.get, suits), "any"]
