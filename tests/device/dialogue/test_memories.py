"""The game waits while a resident tells of the past."""

import pytest

from shiritori_device.dialogue.events import RaiseAlert
from shiritori_device.dialogue.state import Phase, Player
from shiritori_device.table.saved_game import dump_state
from shiritori_device.table.setup import avoided
from support.simulation import Game
from support.small_world import after

FISHING = "まぐろを獲ってた。焼津から出て、半年は帰らん"
ACTIVITIES = ["shiritori", "riddles", "proverbs", "gathering"]


def playing(activity="riddles", **setup):
    return Game(1, "flowers", activity=activity, **setup).type("はい")


@pytest.mark.parametrize("activity", ACTIVITIES)
def test_it_takes_up_a_noun_asks_twice_and_offers_the_game_again(activity):
    game = playing(activity).speak(FISHING)
    assert "まぐろ" in game.text and game.text.endswith("漁は、どんな様子でしたか。")
    assert "まぐろ" not in dump_state(game.state)
    assert game.speak("波が高くてねえ").text.endswith("か。") and game.state.progress.followed
    assert game.activity.name in game.speak("かつお").text and not game.state.progress.followed
    assert [turn.kind for turn in game.turns if turn.speaker == "resident"] == ["talk"]
    assert (game.state.progress.tries, game.state.progress.hint_level) == (0, 0)


def test_a_silence_or_an_answer_goes_back_to_the_game():
    assert "『ら』" in after("さくら").speak(FISHING).silence().text
    assert after("さくら").speak(FISHING).speak("らくだ").said.verdict == "ok"


@pytest.mark.parametrize("said", ["胸が苦しくなってきた", "もう死んでしまいたいよ"])
def test_a_call_or_despair_inside_a_memory_reaches_staff(said):
    game = playing().speak(FISHING).speak(f"あのころはよかった。{said}")
    game = game.silence() if game.phase is Phase.CLARIFYING else game
    assert any(isinstance(each, RaiseAlert) for each in game.effects)


@pytest.mark.parametrize(
    ("said", "noun"),
    [
        ("疎開先では、さつまいもばかり食べてたよ", "さつまいも"),
        ("ランドセルまで買ってあったけど、一度もしょわずじまいでした", "ランドセル"),
        ("父ちゃんは弁当を持って、炭鉱へ出たまんまやった", "炭鉱"),
        ("弟は川へ行くって出ていってね。岸に草履だけそろえてあったの", "草履"),
        ("姉さんは朝に出たんよ。見つかったんは弁当箱じゃった", "弁当箱"),
    ],
)
def test_a_painful_memory_is_listened_to_and_never_probed(said, noun):
    game = playing().speak(said)
    assert noun not in game.text and game.text.endswith("伺っております。")


def test_a_noun_is_taken_up_with_what_it_belongs_to():
    assert "かつおの一本釣り" in playing().speak("かつおの一本釣りに乗っとったんよ").text


def test_a_story_about_somebody_takes_up_the_person_and_not_their_things():
    text = playing().speak("兄の箱が届いた時ね、石が一つ入ってただけだった").text
    assert "お兄さま" in text and "石" not in text


def test_an_animal_that_was_fed_is_not_taken_for_food():
    assert "味" not in playing().speak("昔は馬も家にいてな、人より先に飯を食わせたもんだ").text


def test_a_person_is_named_politely_and_a_word_to_avoid_not_at_all():
    assert "お母さま" in playing().speak("母はね、とてもやさしかったのよ、昔から").text
    assert "まぐろ" not in playing(avoid=avoided(["まぐろ"])).speak(FISHING).text


def test_someone_whom_the_past_upsets_is_not_asked_about_it():
    game = playing(players=(Player(asked_about_past=False),)).speak(FISHING)
    assert not game.state.progress.followed and "何でしょう" in game.text
