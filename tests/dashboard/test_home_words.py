import json

from click.testing import CliRunner

from shiritori_core.protocol.live import StartRequest
from shiritori_core.records.themes import HOME_WORDS, add_home_word, home_words, playable_themes
from shiritori_device.cli import main
from shiritori_device.dialogue.view import expectation
from shiritori_device.table.setup import load_world, new_state
from support.appliance import record_session


def verdicts(theme, *said):
    command = ["play", "--json", "--theme", theme, "--seed", "1"]
    replies = CliRunner().invoke(main, command, "\n".join(["はい", *said])).stdout.splitlines()
    return [json.loads(reply)["verdict"] for reply in replies[2:]]


def test_a_word_taught_on_a_sessions_page_is_known_in_every_later_game(client, db):
    page = f"/sessions/{record_session(db)}"
    assert verdicts("food", "ぬぺそぎ") == ["unknown_word"]
    for form, answer in (
        ({"written": "沼辺曽木"}, "かなで入力"),
        ({"written": "あ" * 41}, "40文字以内"),
        ({"written": " 沼辺曽木", "reading": "ﾇﾍﾟ ｿｷﾞ"}, "覚えました"),
        ({"written": "ヌペソギ"}, "もう覚えています"),
    ):
        assert answer in client.post(f"{page}/home-words", data=form, follow_redirects=True).text
    assert [(w.written, w.reading) for w in home_words(db).words] == [("沼辺曽木", "ぬぺそぎ")]
    for theme in ("food", "none"):
        assert verdicts(theme, "ぬぺそぎ", "沼辺曽木") == ["wrong_start"] * 2
    client.post(f"/themes/{HOME_WORDS}/remove", data={"chosen": "ぬぺそぎ"})
    assert verdicts("food", "ぬぺそぎ") == ["unknown_word"]


def test_a_corrected_word_is_offered_until_it_is_taught(client, db):
    page = f"/sessions/{record_session(db)}"
    client.post(f"{page}/turns/{next(db['turns'].rows)['id']}", data={"reading": "ぬぺそぎ"})
    assert "「ぬぺそぎ」を覚えさせる" in client.get(page).text
    add_home_word(db, "ぬぺそぎ", "ぬぺそぎ")
    assert "「ぬぺそぎ」を覚えさせる" not in client.get(page).text


def test_the_ears_favour_them_but_they_are_no_theme_to_play(client, db):
    add_home_word(db, "沼辺曽木", "ぬぺそぎ")
    world = load_world(db)
    for theme in ("food", "none"):
        state = new_state(db, StartRequest(theme=theme), world, 1)
        assert "ぬぺそぎ" in expectation(state, world).favoured
    assert HOME_WORDS not in playable_themes(db)
    listed = client.get(f"/themes/{HOME_WORDS}").text
    assert "沼辺曽木" in listed and "このお題で遊ぶ" not in listed
