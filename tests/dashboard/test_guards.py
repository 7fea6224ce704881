from datetime import UTC, datetime
from io import BytesIO

import pytest

from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.residents import Resident, list_residents, save_resident
from shiritori_dashboard.accounts.access_log import Access, log_accesses, recent_accesses
from shiritori_dashboard.app import create_app
from shiritori_dashboard.web.security import MAX_UPLOAD_BYTES
from support.dashboard import ADMIN, CARER, PASSWORD, FormClient, every_route, fill_home

PUBLIC = {
    "static",
    "sign_in.first_run",
    "sign_in.login",
    "sign_in.lock",
    "sign_in.choose_language",
    "live.live",
}
FOR_ADMINISTRATORS = {
    "tables",
    "arrivals",
    "joining",
    "staff",
    "access_log",
    "llm",
    "tablets",
    "backups",
    "privacy",
    "clock",
}


@pytest.fixture
def routes(app, admin, db, settings):
    fill_home(db, settings)
    resident = list_residents(db)[0]
    save_alert(
        db, Alert(id="a", reason="pain", raised_at=datetime.now(UTC), resident_id=resident.id)
    )
    return every_route(app, db)


def test_no_route_shows_or_changes_anything_without_a_login(app, db, routes):
    names = [resident.name for resident in list_residents(db)]
    before = list(db.conn.iterdump())
    stranger, answered = app.test_client(), set()
    for endpoint, method, path in routes:
        response = stranger.open(path, method=method, headers={"X-CSRFToken": stranger.token()})
        shown = str(response.json) if response.is_json else response.text
        assert not [name for name in names if name in shown], path
        if endpoint in PUBLIC or not (response.location or "").startswith("/login"):
            answered.add(endpoint)
    assert answered == PUBLIC
    assert len(routes) > 40
    assert list(db.conn.iterdump()) == before


def test_every_post_needs_the_token(client, routes):
    for _, method, path in routes:
        if method == "POST":
            assert "ページが古くなっています" in client.post(path, headers={}).text, path


def test_the_administrators_pages_are_closed_to_other_staff(carer_client, routes):
    listed = carer_client.get("/settings").text
    closed = [route for route in routes if route[0].partition(".")[0] in FOR_ADMINISTRATORS]
    assert closed
    for _, method, path in closed:
        assert getattr(carer_client, method.lower())(path).status_code == 403, path
        assert f'href="{path}"' not in listed


def test_no_route_fails_on_an_empty_form_or_an_unknown_id(app, client, routes):
    for endpoint, method, path in (*every_route(app, None), *routes):
        if endpoint != "sign_in.lock":
            assert getattr(client, method.lower())(path).status_code != 500, path


def test_pages_are_not_cached_framed_or_open_to_inline_script(client):
    headers = client.get("/").headers
    assert headers["Cache-Control"] == "no-store"
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("host", "status", "secure"),
    [
        ("localhost:8080", 200, False),
        ("[::1]:8080", 200, False),
        ("Shiritori.local", 200, True),
        ("192.0.2.7", 200, True),
        ("192.0.2.7.invalid", 400, False),
        ("rebound.invalid", 400, False),
        ("localhost.invalid", 400, False),
        ("shiritori.local.invalid", 400, False),
    ],
)
def test_it_answers_only_under_its_own_names(settings, admin, host, status, secure):
    app = create_app(settings.model_copy(update={"dashboard_url": "https://shiritori.local/"}))
    response = app.test_client().get("/login", headers={"Host": host})
    assert response.status_code == status
    assert ("Secure" in response.headers.get("Set-Cookie", "")) == secure


def test_an_oversized_upload_is_refused_with_the_limit(client):
    upload = {"file": (BytesIO(bytes(MAX_UPLOAD_BYTES + 1)), "big.csv")}
    response = client.post("/themes", data=upload)
    assert (response.status_code, "5 MB まで" in response.text) == (413, True)


def test_a_restart_signs_everyone_out_but_keeps_an_open_login_form_good(app, settings, client):
    restarted = create_app(settings)
    restarted.test_client_class = FormClient
    after, token = restarted.test_client(), client.token()
    after.set_cookie("shiritori_dashboard", client.get_cookie("shiritori_dashboard").value)
    assert after.get("/live").json["locked"]
    data = {"name": ADMIN, "password": PASSWORD, "csrf_token": token}
    assert after.post("/login", data=data, headers={}).location == "/"


def test_the_log_says_who_viewed_whom_and_stores_no_resident_name(client, carer_client, db):
    resident = save_resident(db, Resident(name="<script>𠮷田"))
    carer_client.get(f"/residents/{resident.id}")
    (access,) = recent_accesses(db, limit=9, resident_id=resident.id)
    assert (access.staff, access.action) == (CARER, "viewed")
    assert "𠮷田" not in str(list(db["access_log"].rows))
    page = client.get("/settings/log", query_string={"resident": resident.id}).text
    assert "<strong>&lt;script&gt;𠮷田</strong>" in page
    assert page.count("<li>") == 1


def test_a_failed_login_is_logged_only_under_a_real_account(app, admin, db):
    for name in (ADMIN, "my secret password"):
        app.test_client().post("/login", data={"name": name, "password": "wrong"})
    assert [(one.staff, one.action) for one in recent_accesses(db, limit=9)] == [(ADMIN, "refused")]


def test_the_log_is_read_a_page_at_a_time(client, db):
    access = Access(at=datetime.now(UTC), staff="", action="exported", subject="100%")
    log_accesses(db, [access] * 130)
    first = client.get("/settings/log?action=exported").text
    older = first.split('href="/settings/log?')[-1].split('"')[0].replace("&amp;", "&")
    assert [page.count("<li>") for page in (first, client.get(f"/settings/log?{older}").text)] == [
        100,
        30,
    ]
    assert client.get(f"/settings/log?before={10**30}").status_code == 404
