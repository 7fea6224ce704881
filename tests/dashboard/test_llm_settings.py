import socket

import pytest

from shiritori_core.advisers import jobs
from shiritori_core.settings import load_settings
from support.llm_server import fails, hangs, llm_server, says, thinks

LLM = {"url": "", "model": "small", "key": 'sk-$e#cr"et='}


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with llm_server(says({"ok": True})) as running:
        monkeypatch.setitem(LLM, "url", running.url)
        yield running


def save(client, **changes):
    return client.post("/settings/llm", data=LLM | changes, follow_redirects=True).text


def test_the_key_goes_to_a_private_file_and_nowhere_else(client, settings, db):
    settings.file.write_text("\ufeffSHIRITORI_LLM_MODEL=old\nSHIRITORI_QUIET_FROM=21:00")
    page = save(client, model=" ｓｍａｌｌ ")
    saved = load_settings()
    assert (saved.llm_url, saved.llm_model, saved.llm_key.get_secret_value()) == (*LLM.values(),)
    assert saved.quiet_from.hour == 21
    assert settings.file.stat().st_mode & 0o777 == 0o600
    assert "LLM を使う設定です" in page
    assert "sk-" not in page + "".join(db.conn.iterdump())


def test_a_saved_key_is_kept_only_for_its_own_address(client):
    save(client)
    save(client, key="", model="large")
    assert load_settings().llm_key.get_secret_value() == LLM["key"]
    with llm_server(says({"ok": True})) as other:
        save(client, key="", url=other.url)
    assert load_settings().llm_key is None
    assert LLM["key"] not in str(other.requests[0].headers)


@pytest.mark.parametrize(
    ("behaviour", "field", "cause"),
    [
        (fails(401, f"Incorrect key {LLM['key']}"), "key", "キーが受け付けられません"),
        (fails(404, "model 'large' not found"), "model", "モデルが見つかりません"),
        (fails(429), "key", "上限"),
        (fails(500), "model", "エラーを返しました"),
        (lambda exchange: exchange.send(308, "", Location="/v2"), "url", "別のアドレス"),
        (lambda exchange: exchange.send(200, "<html>"), "url", "返事を読み取れません"),
        (thinks, "model", "思考"),
        (hangs, "url", "応答がありません"),
    ],
)
def test_a_failed_test_names_its_cause_and_changes_nothing(
    client, server, monkeypatch, behaviour, field, cause
):
    save(client)
    server.behaviour = behaviour
    if behaviour is hangs:
        monkeypatch.setattr(jobs, "TRIAL_SECONDS", 0.2)
    page = save(client, model="large")
    assert cause in page.partition(f'id="{field}-error"')[2] and "sk-" not in page
    assert load_settings().llm_model == "small"


def test_a_server_that_isnt_there_is_not_shown_as_on(client):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        page = save(client, url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
    assert "サーバーにつながりません" in page and "LLM は使っていません" in page


def test_a_server_too_slow_for_a_turn_is_saved_with_a_warning(app, client, server):
    app.config["SETTINGS"] = app.config["SETTINGS"].model_copy(update={"llm_deadline": 0.2})
    server.behaviour = lambda ex: hangs(ex) if server.requests[1:] else ex.say({"ok": True})
    assert "間に合いません" in save(client)
    assert load_settings().llm_url == server.url


def test_switching_off_erases_the_key(client, settings):
    save(client)
    assert "LLM は使っていません" in client.post("/settings/llm/off", follow_redirects=True).text
    assert "LLM" not in settings.file.read_text()


@pytest.mark.parametrize(
    "bad",
    [
        {"url": "localhost:8000"},
        {"url": "ftp://localhost/"},
        {"url": "http://me:key@localhost/"},
        {"model": "a\nSHIRITORI_TABLE_PORT=1"},
        {"key": "${HOME}"},
        {"key": "a'b"},
    ],
)
def test_a_value_that_the_file_would_misread_is_refused(client, settings, bad):
    assert f'id="{next(iter(bad))}-error"' in save(client, **bad)
    assert not settings.file.exists()


def test_the_environment_outranks_the_page(client, settings, monkeypatch):
    monkeypatch.setenv("SHIRITORI_LLM_URL", LLM["url"])
    assert "ここでは変えられません" in save(client)
    assert not settings.file.exists()
