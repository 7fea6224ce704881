"""The live API and its door, over plain HTTP."""

import asyncio
import json
import socket
from datetime import date

import aiohttp
import pytest
from yarl import URL

from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import TableStatus, live_token
from shiritori_core.records import tablets
from shiritori_core.records.preferences import PlayDefaults, set_play_defaults
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.screen_address import screen_key
from shiritori_core.words.themes import seasonal_theme
from shiritori_device.screen.access import DEVICE_COOKIE, GUESSES_A_MINUTE, TABLET_COOKIE, Door
from shiritori_device.screen.server import serve_screen
from support.screen import RING_THEME

ROUTES = [
    ("GET", "/api/status"),
    ("GET", "/api/checks"),
    ("POST", "/api/start"),
    ("POST", "/api/action"),
    ("POST", "/api/alerts/1/answer"),
    ("GET", "/screen/menu"),
    ("GET", "/screen/live"),
    ("GET", "/screen/sound"),
    ("GET", "/"),
]


@pytest.fixture
async def http(device):
    async with aiohttp.ClientSession(device.origin, cookie_jar=aiohttp.DummyCookieJar()) as client:
        yield client


@pytest.fixture
def dashboard(settings):
    return {"Authorization": f"Bearer {live_token(settings)}"}


@pytest.fixture
def kiosk(settings):
    return {"Cookie": f"{DEVICE_COOKIE}={screen_key(settings)}"}


@pytest.fixture
def proxied(settings):
    return {"Host": URL(settings.table_url).host_port_subcomponent}


@pytest.fixture
def tablet(db, proxied):
    token = tablets.pair(db, tablets.offer_code(db, "食堂"))
    return proxied | {"Cookie": f"{TABLET_COOKIE}={token}"}


async def statuses(http, headers):
    return {(await http.request(method, path, headers=headers)).status for method, path in ROUTES}


async def read(http, path, headers):
    return await (await http.get(path, headers=headers)).json()


async def next_status(socket, condition):
    async with asyncio.timeout(20):
        while not condition(status := await socket.receive_json()):
            pass
    return status


async def test_the_dashboard_starts_a_game_and_answers_its_alert(http, dashboard, kiosk):
    assert not (await read(http, "/api/status?listening=1", kiosk))["dashboard_listening"]
    assert (await read(http, "/api/status?listening=1", dashboard))["dashboard_listening"]
    assert (await read(http, "/api/checks", dashboard))[0]["id"] == "disk"
    started = await http.post("/api/start", json={"theme": "food"}, headers=dashboard)
    assert TableStatus.model_validate(await started.json()).session.theme_name == "食べ物"
    again = await http.post("/api/start", json={}, headers=dashboard)
    assert again.status == 409
    assert "already" in (await again.json())["error"]

    async with http.ws_connect("/screen/live", headers=kiosk) as live:
        await http.post("/api/action", json={"kind": "word", "text": "トイレ"}, headers=dashboard)
        shown = await next_status(live, lambda status: status["alerts"])
    (alert,) = (await read(http, "/api/status", dashboard))["alerts"]
    assert alert["reason"] == "toilet"
    for seen in (shown, await read(http, "/api/status", kiosk)):
        assert seen["alerts"] == [{"id": alert["id"]}]
        text = json.dumps(seen, ensure_ascii=False)
        assert not any(word in text for word in ("toilet", "トイレ", "といれ"))

    path = f"/api/alerts/{alert['id']}/answer"
    answered = await http.post(path, json={"staff": "介護 太郎"}, headers=dashboard)
    assert (await answered.json())["alerts"] == []


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b"\xff", 400), (b"[]", 400), (b'{"kind": "x"}', 400), (b" " * 20_000, 413)],
    ids=["cut", "binary", "list", "kind", "huge"],
)
async def test_a_bad_body_is_refused(http, dashboard, body, status):
    for path in ("/api/start", "/api/action"):
        assert (await http.post(path, data=body, headers=dashboard)).status == status


async def test_no_route_opens_without_the_right_secret(http, settings, proxied, kiosk, dashboard):
    tablet_without_https = {"Cookie": f"{TABLET_COOKIE}=x"}
    strangers = [
        {},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Authorization": "Bearer 鍵"},
        {"Authorization": f"Bearer {screen_key(settings)}"},
        {"Cookie": f"{DEVICE_COOKIE}={live_token(settings)}"},
        tablet_without_https,
        proxied,
        proxied | tablet_without_https,
        proxied | kiosk,
        proxied | dashboard,
    ]
    for headers in strangers:
        assert await statuses(http, headers) == {401}, headers
    through_proxy = await http.get(f"/?key={screen_key(settings)}", headers=proxied)
    assert through_proxy.status == 401


async def test_a_paired_tablet_is_known_over_https_only(http, tablet):
    assert (await http.get("/api/status", headers=tablet)).status == 200
    assert await statuses(http, {"Cookie": tablet["Cookie"]}) == {401}


async def test_another_host_or_origin_is_refused_even_with_the_key(http, settings, kiosk):
    assert await statuses(http, kiosk | {"Host": f"other.test:{settings.table_port}"}) == {421}
    for origin in ("https://other.test", f"http://127.0.0.1:{settings.dashboard_port}", "null"):
        assert await statuses(http, kiosk | {"Origin": origin}) == {403}


async def test_a_tablet_may_come_by_number_and_is_still_only_a_tablet(
    http, settings, tablet, kiosk, dashboard
):
    host = {"Host": f"192.0.2.7:{URL(settings.table_url).port}"}
    own = host | {"Origin": f"https://{host['Host']}"}
    menu = await read(http, "/screen/menu", tablet | own)
    assert (menu["dashboard_link"], menu["first_run_code"]) == ("https://192.0.2.7", None)
    assert await statuses(http, kiosk | dashboard | own) == {401}
    assert await statuses(http, tablet | host | {"Origin": "https://192.0.2.8"}) == {403}
    assert await statuses(http, tablet | {"Host": f"192.0.2.7:{settings.table_port}"}) == {421}


async def test_guessing_a_code_is_stopped_for_a_while(http, db, proxied):
    code = tablets.offer_code(db, "食堂")
    assert (await http.post("/", data={"code": code})).status == 403
    for _ in range(GUESSES_A_MINUTE):
        assert (await http.post("/", data={"code": "1"}, headers=proxied)).status == 401
    assert (await http.post("/", data={"code": code}, headers=proxied)).status == 429
    assert tablets.list_tablets(db) == []


async def test_the_menu_has_names_and_themes_and_no_records(http, db, kiosk, tablet):
    born = date(1936, 4, 1)
    resident = save_resident(db, Resident(name="山田 花", born=born, consent="refused", unit="桜"))
    save_resident(db, Resident(name="退所 済", archived=True))
    set_play_defaults(db, PlayDefaults(todays_theme="birds"))
    menu = await read(http, "/screen/menu", kiosk)
    listed = {"id": resident.id, "name": "山田 花", "unit": "桜", "recorded": False}
    assert menu["residents"] == [listed]
    today, season, *others = menu["themes"]
    assert (today["id"], today["note"], season["note"]) == ("birds", "今日のお題", "季節のお題")
    assert season["id"] in {seasonal_theme(date(2026, month, 1)) for month in range(1, 13)}
    assert [theme["name"] for theme in others[:3]] == ["お題なし", "ご本人が選ぶ", RING_THEME]
    assert menu["first_run_code"]
    assert (await read(http, "/screen/menu", tablet))["first_run_code"] is None


async def test_one_page_holds_the_sound(http, device, kiosk, tablet):
    fed = []
    device.audio.feed = fed.append
    first = await http.ws_connect("/screen/sound", headers=kiosk)
    async with http.ws_connect("/screen/sound", headers=tablet) as second:
        await first.send_bytes(b"old!")
        assert (await first.receive(20)).data == 4000
        await second.send_bytes(b"new!")
    assert fed == [b"new!"]


async def test_a_port_in_use_is_a_refusal(settings):
    taken = socket.create_server(("127.0.0.1", settings.table_port))
    with taken, pytest.raises(Refusal, match="SHIRITORI_TABLE_PORT"):
        await serve_screen(None, None, settings, list).__aenter__()


@pytest.mark.parametrize("address", ["http://table.local", "table.local", "https://a.local/table"])
def test_the_tablets_address_must_be_an_https_origin(settings, address):
    with pytest.raises(Refusal, match="SHIRITORI_TABLE_URL"):
        Door(settings.model_copy(update={"table_url": address}))
