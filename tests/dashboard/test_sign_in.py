import pytest

from shiritori_core.first_run import setup_code
from shiritori_core.screen_address import DEVICE_COOKIE, screen_key
from shiritori_dashboard.accounts import passwords
from shiritori_dashboard.accounts.access import IDLE_MINUTES
from shiritori_dashboard.accounts.passwords import FREE_TRIES, Guesses
from shiritori_dashboard.accounts.staff import list_staff, save_staff, staff_by_name
from support.dashboard import ADMIN, CARER, PASSWORD, add_staff, signed_in_client

NEW = "another password"
FULL_WIDTH = str.maketrans({chr(code): chr(code + 0xFEE0) for code in range(0x21, 0x7F)})


def first_run(app, code, name="山田", password=PASSWORD, again=PASSWORD):
    data = {"code": code, "name": name, "password": password, "again": again}
    return app.test_client().post("/first-run", data=data)


def login(app, name, password):
    return app.test_client().post("/login", data={"name": name, "password": password})


def is_in(client):
    return client.get("/settings").status_code == 200


def idle_for(app, minutes):
    for sign_in in app.extensions["sign_ins"].values():
        sign_in.last_active -= minutes * 60


def test_a_new_home_asks_for_the_code_without_showing_it(app, settings):
    page = app.test_client().get("/", follow_redirects=True)
    assert "ナースコールではありません" in page.text
    assert setup_code(settings) not in page.text
    assert (settings.home / "setup.code").stat().st_mode & 0o777 == 0o600


def test_the_code_creates_one_administrator_and_is_then_spent(app, settings, db):
    code = setup_code(settings)
    assert first_run(app, code.translate(FULL_WIDTH).replace("－", " ")).location == "/"
    assert setup_code(settings) is None
    first_run(app, code, name="侵入者")
    (staff,) = list_staff(db)
    assert (staff.name, staff.admin) == ("山田", True)
    assert staff.password_hash.startswith("scrypt:")


def test_a_wrong_code_or_a_poor_password_creates_nobody(app, settings, db):
    code = setup_code(settings)
    assert "確認コードが合いません" in first_run(app, "ひみつ").text
    assert 'id="password-error"' in first_run(app, code, password="short", again="short").text
    assert "同じではありません" in first_run(app, code, again=NEW).text
    assert list_staff(db) == []


def test_guessing_the_code_is_slowed(app, settings):
    for _ in range(FREE_TRIES):
        first_run(app, "0")
    assert first_run(app, setup_code(settings)).status_code == 429


def test_name_and_password_may_be_typed_in_either_width(app, settings):
    first_run(app, setup_code(settings), name="Sato Hana")
    assert login(app, "ｓａｔｏ　ｈａｎａ", PASSWORD.translate(FULL_WIDTH)).status_code == 302
    assert login(app, "satohana", PASSWORD.upper()).status_code == 200


@pytest.mark.parametrize("name", [ADMIN, "いない人"])
def test_guessing_is_slowed_whether_or_not_the_account_exists(app, admin, name):
    for attempt in range(FREE_TRIES):
        assert "名前かパスワードが合いません" in login(app, name + " " * attempt, "wrong").text
    assert login(app, name, PASSWORD).status_code == 429


def test_the_wait_doubles_up_to_a_limit_and_a_right_guess_clears_it():
    now, waits = 0, []
    guesses = Guesses(lambda: now)
    for _ in range(20):
        waits.append(guesses.seconds_to_wait("a"))
        now += waits[-1]
    assert [wait for wait in waits if wait] == [15, 30, 60, 120, 240, 480, 900, 900]
    guesses.forget("a")
    assert [guesses.seconds_to_wait("a") for _ in range(FREE_TRIES)] == [0] * FREE_TRIES


def test_guesses_take_bounded_memory(monkeypatch):
    monkeypatch.setattr(passwords, "MAX_REMEMBERED", 3)
    guesses = Guesses()
    for name in "abcdef":
        guesses.seconds_to_wait(name)
    assert list(guesses._tries) == ["d", "e", "f"]


@pytest.mark.parametrize(
    ("target", "reached"),
    [("/settings?a=1", "/settings?a=1")]
    + [(away, "/") for away in ("//a.invalid", "/\\a.invalid", "https://a.invalid", "/\t/a", "")],
)
def test_signing_in_leads_only_to_our_own_pages(app, admin, target, reached):
    data = {"name": ADMIN, "password": PASSWORD}
    response = app.test_client().post("/login", query_string={"next": target}, data=data)
    assert response.location == reached


def test_polling_does_not_put_off_the_lock(app, client):
    idle_for(app, IDLE_MINUTES - 1)
    assert not client.get("/live").json["locked"]
    idle_for(app, 2)
    assert client.get("/live?touched").json["locked"]
    assert not is_in(client)


@pytest.mark.parametrize("activity", ["/settings", "/live?touched"])
def test_using_the_dashboard_does(app, client, activity):
    for _ in range(2):
        idle_for(app, IDLE_MINUTES - 1)
        client.get(activity)
    assert is_in(client)


def test_a_copied_cookie_dies_with_the_lock(app, client):
    thief = app.test_client()
    thief.set_cookie("shiritori_dashboard", client.get_cookie("shiritori_dashboard").value)
    assert is_in(thief)
    client.post("/lock")
    assert not is_in(thief)


def test_changing_ones_password_needs_the_old_one_and_signs_out_other_browsers(app, client):
    other = signed_in_client(app, ADMIN)
    change = {"current": "wrong", "password": NEW, "again": NEW}
    assert "いまのパスワードが合いません" in client.post("/settings/password", data=change).text
    client.post("/settings/password", data=change | {"current": PASSWORD})
    assert (is_in(client), is_in(other)) == (True, False)
    assert is_in(signed_in_client(app, ADMIN, NEW))


def test_a_switched_off_account_is_out_at_once(app, client, carer_client, db):
    client.post(f"/settings/staff/{staff_by_name(db, CARER).id}", data={"name": CARER})
    assert not is_in(carer_client)
    assert login(app, CARER, PASSWORD).status_code == 200


def test_the_administrator_resets_a_password_and_so_ends_the_wait(app, client, carer_client, db):
    for _ in range(FREE_TRIES):
        login(app, CARER, "wrong")
    reset = {"name": CARER, "active": "y", "password": NEW, "again": NEW}
    client.post(f"/settings/staff/{staff_by_name(db, CARER).id}", data=reset)
    assert not is_in(carer_client)
    assert is_in(signed_in_client(app, CARER, NEW))


@pytest.mark.parametrize("kept", ["active", "admin"])
def test_the_last_administrator_stays(client, admin, db, kept):
    page = client.post(f"/settings/staff/{admin.id}", data={"name": ADMIN, kept: "y"})
    assert "ひとりは必要です" in page.text
    assert list_staff(db) == [admin]


def test_two_accounts_cannot_share_a_name(client, db):
    twin = {"name": ADMIN.replace(" ", "　"), "password": NEW, "again": NEW}
    assert "同じ名前の職員がいます" in client.post("/settings/staff", data=twin).text
    assert len(list_staff(db)) == 1


def test_only_the_devices_own_browser_is_offered_names_and_a_keyboard(app, admin, db, settings):
    save_staff(db, add_staff(db, CARER).model_copy(update={"active": False}))
    browser = app.test_client()
    for cookie, offered in (("", False), ("ちがう", False), (screen_key(settings), True)):
        browser.set_cookie(DEVICE_COOKIE, cookie)
        page = browser.get("/login").text
        assert (ADMIN in page, 'id="keyboard"' in page, CARER in page) == (offered, offered, False)
