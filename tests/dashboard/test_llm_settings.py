import pytest

from shiritori_core.settings import load_settings

LLM = {"url": "http://127.0.0.1:9/v1", "model": "small", "key": 'sk-$e#cr"et='}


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
    save(client, key="", url="http://127.0.0.1:10/v1")
    assert load_settings().llm_key is None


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
