import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from shiritori_core.records.preferences import play_defaults
from shiritori_core.records.themes import create_theme, get_theme, own_themes
from shiritori_core.words.themes import Word, builtin_themes


@pytest.fixture
def theme_id(db):
    return create_theme(db, "<i>みなと", [Word("市場", "しじょう", 3), Word("海", "うみ", 3)])


@pytest.fixture
def llm():
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            words = json.dumps({"words": ["灯台", "ぬぽぽんが", "汽船"]})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": words}}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1", asked
        server.shutdown()


def post(client, theme_id, action, **data):
    return client.post(f"/themes/{theme_id}/{action}", data=data, follow_redirects=True).text


def readings(db, theme_id):
    return {word.reading for word in get_theme(db, theme_id).words}


@pytest.mark.slow
def test_a_built_in_theme_is_copied_and_never_changed(client, db):
    assert "すでにあります" in post(client, "fruit", "copy", name="果物")
    post(client, "fruit", "copy", name="にわのくだもの")
    (copy,) = own_themes(db)
    assert readings(db, copy) == {word.reading for word in builtin_themes()["fruit"].words}
    for action in ("delete", "remove", "paste", "save", "rename"):
        assert client.post(f"/themes/fruit/{action}").status_code == 404


def test_the_check_names_the_kana_that_run_dry(client, theme_id):
    page = client.get(f"/themes/{theme_id}").text
    assert re.findall(r'<strong lang="ja">(.)<', page) == ["み", "う"]
    assert "<i>" not in page + client.get("/themes").text + client.get("/start").text


def test_a_reading_is_corrected_and_a_bad_one_loses_nothing(client, db, theme_id):
    assert 'name="saved_as" value="しじょう"' in post(
        client, theme_id, "readings", chosen="しじょう"
    )
    row = {"written": "市場", "saved_as": "しじょう", "kept": 0}
    page = post(client, theme_id, "save", reading="ichiba", **row)
    assert "かなで入力してください" in page
    assert 'value="ichiba"' in page
    assert "すでにあります" in post(client, theme_id, "save", reading="うみ", **row)
    post(client, theme_id, "save", reading=" ｲﾁ ﾊﾞ ", **row)
    outdated = post(client, theme_id, "save", reading="いち", **row)
    assert "先に変更された" in outdated and 'name="saved_as" value="いちば"' in outdated
    assert readings(db, theme_id) == {"いちば", "うみ"}


def test_a_paste_with_no_word_in_it_is_kept_for_another_try(client, theme_id):
    page = post(client, theme_id, "paste", words="=1+1")
    assert "読み取れませんでした" in page
    assert ">=1+1</textarea>" in page


def test_deleting_todays_theme_leaves_none(client, db, theme_id):
    post(client, theme_id, "today")
    assert play_defaults(db).todays_theme == theme_id
    post(client, theme_id, "delete")
    assert (own_themes(db), play_defaults(db).todays_theme) == ({}, None)


def test_the_llms_draft_waits_for_approval(client, db, theme_id, llm):
    address, asked = llm
    assert "下書きを頼む" not in client.get(f"/themes/{theme_id}").text
    client.post("/settings/llm", data={"url": address, "model": "small"})
    asked.clear()  # of the test that saving makes
    assert "下書きを頼む" in client.get(f"/themes/{theme_id}").text
    page = post(client, theme_id, "draft")
    assert re.findall(r'name="reading" value="(.*?)"', page) == ["とうだい", "きせん"]
    assert len(asked) == 1
    assert readings(db, theme_id) == {"しじょう", "うみ"}


def test_a_word_that_sounds_like_another_is_named_when_it_is_left_out(client, theme_id):
    page = post(client, theme_id, "paste", words="橋、箸、柿、牡蠣")
    assert "「箸」（「橋」と同じ読み）" in page and "「牡蠣」（「柿」と同じ読み）" in page
    rows = {
        "written": ["膿", "橋", "端"],
        "reading": ["うみ", "はし", "はし"],
        "saved_as": [""] * 3,
    }
    assert "追加しなかったもの：膿、端" in post(client, theme_id, "save", kept=[0, 1, 2], **rows)


def test_a_theme_without_words_is_offered_nowhere(client, db, theme_id):
    post(client, theme_id, "today")
    assert theme_id in client.get("/start").text
    post(client, theme_id, "remove", chosen=["しじょう", "うみ"])
    assert theme_id not in client.get("/start").text + client.get("/settings/play").text
    assert "まだ言葉がありません" in post(client, theme_id, "today")


def test_words_that_end_in_n_are_not_counted_as_the_devices(client, db):
    words = [Word(each, each, 3) for each in ("りんご", "みかん", "こーん", "いちご")]
    page = client.get(f"/themes/{create_theme(db, '畑', words)}").text
    assert "4語。そのうち2語を" in page
    assert re.findall('class="unspoken">(.*?)<', re.sub("<label>.*?> ", "", page)) == [
        "こーん",
        "みかん",
    ]
