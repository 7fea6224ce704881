"""Waiting, hints, the voice, calls for help and groups."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest

from shiritori_device.dialogue.events import Amend, Cue, RaiseAlert, Wait
from shiritori_device.dialogue.state import OPEN, Phase, Player
from shiritori_device.language.understanding import understand
from shiritori_device.language.utterance import Outcome, Utterance
from support.simulation import Game
from support.small_world import WORDS, after, small_world

CASES = next(Path(__file__).parents[2].rglob("utterances.tsv"))
TRIO = tuple(Player(name, f"{name}さん", wait_seconds=10 * n) for n, name in enumerate("ABC", 1))
IN_EACH_PHASE = {
    Phase.GREETING: Game,
    Phase.CHOOSING_THEME: lambda: Game(theme=None).type("はい"),
    Phase.LISTENING: lambda: after("さくら"),
    Phase.CONFIRMING: lambda: after("さくら").speak(Utterance(Outcome.CONFIRM, ("らくだ",))),
    Phase.CLARIFYING: lambda: after("かお").type("終わり"),
    Phase.CHECKING_IN: lambda: silences(after("さくら"), 5),
    Phase.CHATTING: lambda: chatting(after("さくら")),
    Phase.GAME_OVER: lambda: after("さくら", mode="classic").type("ライオン"),
    Phase.ALERT: lambda: after("さくら").type("トイレ"),
    Phase.PAUSED: lambda: after("さくら").send(Cue.PAUSE),
    Phase.FINISHED: lambda: Game().type("終わり"),
}


def chatting(game):
    game.state.question = "らくだに乗ったことは、ありますか。"
    return game.type("らくだ")


def silences(game, count):
    for _ in range(count):
        game.silence()
    return game


def alerts(game):
    return [effect.reason for effect in game.effects if isinstance(effect, RaiseAlert)]


@pytest.mark.parametrize(
    "case", list(csv.DictReader(CASES.read_text().splitlines(), delimiter="\t")), ids=str
)
def test_what_is_said_during_a_turn(case):
    game = after("さくら").type(case["said"])
    happened = {
        "alert": game.phase is Phase.ALERT,
        "finish": game.phase is Phase.FINISHED,
        "hint": game.state.progress.hint_level > 0,
        "repeat": "さくら" in game.text and game.said.verdict is None,
        "pass": game.said.word is not None,
        "word": game.said.verdict == "wrong_start",
    }
    assert [meaning for meaning, did in happened.items() if did] == [case["means"]]


def test_the_ladder_and_then_a_look_in():
    game = after("さくら", players=(Player("1", wait_seconds=30),))
    assert game.wait == 30
    assert "『ら』" in game.silence().text and game.wait < 30
    assert "こぶ" in game.silence().text and "らくだ" not in game.text
    assert "『らく』" in game.silence().text
    assert "らくだ" in game.silence().text
    assert game.silence().said.word == "らくだ" and "続けますか" in game.text
    assert game.silence().effects[0] == RaiseAlert("no_answer", "1")
    assert game.phase is Phase.FINISHED


def test_a_two_mora_word_is_not_given_away_as_its_opening():
    assert silences(after("とり"), 3).state.progress.hint_level == 4


def test_someone_who_is_trying_is_not_asked_whether_to_go_on():
    assert silences(after("さくら").speak("えーと"), 5).phase is Phase.LISTENING


def test_a_television_does_not_keep_the_session_open():
    game = after("さくら")
    for _ in range(40):
        game.speak(Utterance(Outcome.NONE, text="続いては天気予報です"))
        if not any(isinstance(effect, Wait) for effect in game.effects):
            game.silence()
    assert game.state.ending == "no_answer"
    assert all(turn.heard is None for turn in game.turns if turn.kind == "talk")


@pytest.mark.parametrize("said", ["えーと", "さくら"])
def test_thinking_aloud_restarts_the_wait_in_silence(said):
    assert after("さくら").speak(said).effects == [Wait(20)]


def test_a_remark_over_the_prompt_is_no_move_but_an_answer_is():
    assert after("さくら").speak("いぬ", delay=-4).effects == []
    assert after("さくら").speak("らくだ", delay=-4).said.word == "だるま"
    assert after("さくら").speak("らいおん", delay=-4).said.verdict == "ends_in_n"


def test_the_answer_time_includes_the_silence_before_a_hint():
    game = after("さくら").silence().speak("らくだ", delay=3)
    assert (game.turns[0].answer_seconds, game.turns[0].hint_level) == (23, 1)


def test_slower_and_louder():
    usual = Player().style
    game = after("さくら").type("もっとゆっくり")
    assert game.said.style.speed < usual.speed and "さくら" in game.text
    assert game.type("もっと大きな声で").said.style.volume > usual.volume


@pytest.mark.parametrize("phase", [*OPEN, Phase.FINISHED])
def test_a_call_goes_out_in_every_phase_even_late(phase):
    game = IN_EACH_PHASE[phase]()
    assert game.phase is phase
    game.send(utterance=understand("足が痛いの"), prompt=-1)
    assert alerts(game) == ["pain"]
    assert game.text == "職員さんを呼んでいます。"


@pytest.mark.parametrize("phase", OPEN)
def test_owari_ends_the_session_in_every_phase(phase):
    assert IN_EACH_PHASE[phase]().speak("もうやめます").phase is Phase.FINISHED


def test_only_staff_resume_after_a_call():
    game = after("さくら").speak("トイレ")
    assert game.speak("続ける").speak("はい").speak("らくだ").phase is Phase.ALERT
    assert game.send(Cue.ANSWERED).phase is Phase.PAUSED
    assert (game.send(Cue.RESUME).phase, game.shiritori.wanted) == (Phase.LISTENING, "ら")


@pytest.mark.parametrize("reply", ["はい", "トイレ", "らぺぬそ", "えーと", "とまと", None])
def test_a_call_that_fits_the_chain_goes_out_unless_denied(reply):
    game = after("はと").speak("トイレ")
    assert game.phase is Phase.CLARIFYING and "トイレ" not in game.text
    assert alerts(game.speak(reply) if reply else game.silence()) == ["toilet"]


def test_a_denied_call_is_a_move():
    assert after("はと").speak("トイレ").speak("いいえ").shiritori.chain[1].reading == "といれ"


def test_kaeru_is_the_frog_only_when_ka_is_wanted():
    assert after("すいか").speak("かえる").said.verdict == "ok"
    assert alerts(after("さくら").speak("かえる")) == ["home"]


def test_together_keeps_no_ones_answers_apart():
    game = after("さくら", kind="together", players=TRIO).type("らくだ")
    assert {turn.position for turn in game.turns} == {None}


def test_named_turns_go_round_at_each_players_pace():
    game = after("さくら", kind="turns", players=TRIO).type("らくだ")
    assert "Bさん" in game.text and game.wait == 20 and game.said.word is None
    assert "Bさん" in game.silence().text and "だるま" in game.text
    assert "Cさん" in game.silence().text and game.shiritori.wanted == "だ"
    assert "Aさん" in game.send(Cue.SKIP).text
    assert game.silence().said.word == "だるま"


def test_staff_give_a_turn_to_who_really_spoke():
    game = after("さくら", kind="turns", players=TRIO).type("らくだ").send(Cue.CREDIT, value=2)
    assert game.effects == [Amend(game.turns[0].seq, "speaker", 2)]


def test_a_call_is_not_mistaken_for_confirming_the_same_word():
    game = after("はと").speak(Utterance(Outcome.CONFIRM, ("といれ",))).speak("トイレ")
    assert alerts(game.silence()) == ["toilet"]


def test_a_hinted_word_from_outside_the_theme_is_taken_even_in_classic_play():
    world = small_world()
    world.themes["few"] = replace(world.themes["few"], words=WORDS[1:], belongs_elsewhere=bool)
    game = after("さくら", "few", world, mode="classic").type("ヒント")
    assert game.type("らくだ").said.verdict == "ok"


def test_an_unclear_reply_to_a_confirmation_keeps_the_word():
    game = IN_EACH_PHASE[Phase.CONFIRMING]().speak(Utterance(Outcome.AGAIN))
    assert game.speak("はい").said.heard == "らくだ"


def test_endless_thinking_aloud_still_comes_to_a_hint():
    game = after("さくら")
    assert [bool(game.speak("えーと").effects) for _ in range(8)] == [True] * 6 + [False] * 2


@pytest.mark.parametrize("phase", [Phase.GREETING, Phase.CHECKING_IN, Phase.GAME_OVER])
def test_stray_sounds_do_not_keep_a_question_open_for_ever(phase):
    game = IN_EACH_PHASE[phase]()
    for _ in range(100):
        game.speak(Utterance(Outcome.AGAIN))
    assert game.state.ending == "time"


@pytest.mark.parametrize(
    ("said", "called"),
    [
        ("今日は寒いですね", []),
        ("外は暑いでしょう", []),
        ("寒いです", ["unwell"]),
        ("寒いねえ、頭が痛い", ["pain"]),
    ],
)
def test_talk_about_the_weather_is_no_call(said, called):
    assert alerts(after("さくら").speak(said)) == called
