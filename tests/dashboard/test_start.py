import asyncio
import json
import re

import pytest

from shiritori_core.records.preferences import PlayDefaults, play_defaults
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.screen_address import screen_address
from shiritori_core.words.rules import HouseRules
from shiritori_dashboard.app import create_app
from shiritori_device.voice import SilentVoice
from support.dashboard import ADMIN, PASSWORD, FormClient, eventually
from support.screen import Device, silent_table

FORM = {"minutes": 10, "mode": "gentle", "length": 0, "theme": "food", "group": "together"}


def start(client, **choices):
    return client.post("/start", data=FORM | choices, follow_redirects=True).text


def test_with_nobody_chosen_one_guest_plays(client, device):
    assert "しりとり中です" in start(client, theme="aloud")
    session = device.status().session
    assert (session.kind, session.resident_ids, session.theme_name) == ("solo", [None], "")


@pytest.mark.parametrize("group", ["together", "turns"])
def test_a_group_plays_by_the_chosen_rules(client, device, db, group):
    ids = [save_resident(db, Resident(name=name)).id for name in ("青木", "石井")]
    start(client, residents=ids, guests=1, group=group, mode="classic", whole_mora="y", length=3)
    session = device.status().session
    assert (session.kind, session.resident_ids) == (group, [*ids, None])
    (saved,) = eventually(lambda: list(db["sessions"].rows))
    assert saved["mode"] == "classic"
    assert HouseRules(**json.loads(saved["rules"])) == HouseRules(whole_mora=True, length=3)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"guests": 9, "group": "turns"}, "8人まで"),
        ({"guests": 10**12}, 'id="guests-error"'),
        ({"guests": -1}, 'id="guests-error"'),
        ({"minutes": 0}, 'id="minutes-error"'),
        ({"minutes": "十"}, 'id="minutes-error"'),
        ({"theme": "gone"}, "選び直してください"),
        ({"residents": "gone"}, "選び直してください"),
    ],
)
def test_a_bad_choice_is_explained(client, choices, message):
    assert message in start(client, **choices)


def test_a_busy_table_keeps_its_session(client, device):
    start(client)
    playing = device.status().session.id
    assert "いまの言葉遊びを終えてから" in start(client)
    assert device.status().session.id == playing


def test_while_the_table_says_goodbye_today_says_so_and_the_next_may_start(client, settings):
    class EndlessVoice(SilentVoice):
        async def say(self, speech, style):
            await asyncio.Event().wait()

    with Device(settings, silent_table(settings, EndlessVoice)) as device:
        start(client)
        assert "終わりにしました" in client.post("/table/stop", follow_redirects=True).text
        eventually(lambda: device.status().session.is_over)
        today = client.get("/").text
        assert "終わりのあいさつ中です" in today
        assert "しりとり中です" not in today and "一時停止" not in today
        assert "使用中" not in client.get("/start").text
        assert "しりとり中です" in start(client)


def test_a_table_that_is_down_loses_no_choice(client):
    page = start(client, minutes=25)
    assert page.count("テーブルが動いていません") == 1
    assert 'value="25"' in page
    assert client.post("/table/pause").status_code == 503


def test_the_screens_key_goes_only_to_a_browser_on_the_device(client, settings):
    assert client.get("/table/screen").location == screen_address(settings)
    urls = {"dashboard_url": "http://home.local", "table_url": "https://home.local:8443"}
    app = create_app(settings.model_copy(update=urls))
    app.config["SERVER_NAME"], app.test_client_class = "home.local", FormClient
    phone = app.test_client()
    phone.post("/login", data={"name": ADMIN, "password": PASSWORD})
    assert phone.get("/table/screen").location == urls["table_url"]


def test_the_homes_defaults_are_saved_and_offered(client, db):
    chosen = {"todays_theme": "fruit", "minutes": 15, "mode": "classic", "length": 3}
    client.post("/settings/play", data=chosen | {"exact_length": "y", "long_vowel": "y"})
    rules = HouseRules(long_vowel=True, length=3, exact_length=True)
    assert play_defaults(db) == PlayDefaults(**chosen, rules=rules)
    page = client.get("/start").text
    assert page.split('name="theme" ')[1].startswith('value="fruit" checked')
    assert '<input checked id="long_vowel"' in page


@pytest.mark.parametrize(
    ("activity", "name"), [("riddles", "なぞなぞ"), ("proverbs", "ことわざ遊び")]
)
def test_the_chosen_activity_starts_and_today_names_it(client, device, activity, name):
    assert f"{name}中です" in start(client, activity=activity)
    assert device.status().session.activity == activity


def test_the_homes_activity_is_preselected_unless_the_theme_is_too_small_for_it(client):
    def preselected(address):
        return re.search(
            r'<input checked id="activity-\d".*?value="(\w+)"', client.get(address).text
        )[1]

    assert preselected("/start") == "programme"
    assert preselected("/start?theme=fruit") == "gathering"
    client.post("/settings/play", data=FORM | {"activity": "riddles", "todays_theme": ""})
    assert preselected("/start") == preselected("/start?theme=fruit") == "riddles"
