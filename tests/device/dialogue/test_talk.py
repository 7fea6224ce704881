"""What the table does when residents talk, given what they meant."""

from dataclasses import replace
from datetime import date

import pytest

from shiritori_device.dialogue.events import Amend, Cue, RaiseAlert
from shiritori_device.dialogue.state import Phase, Player
from shiritori_device.dialogue.view import expectation
from shiritori_device.language.utterance import (
    NEEDS,
    QUESTIONS,
    Intent,
    Outcome,
    Utterance,
    outcome_of,
)
from support.simulation import Game
from support.small_world import after

MEMORY = Utterance(Outcome.NONE, text="昔はよく働いた", memory=True)
PAIN_OR_WORD = Utterance(
    Outcome.HELP, ("いたい",), intent=Intent.PAIN, said="いたい", doubtful=True
)

REQUESTS = {intent for intent in Intent if intent.means == "request"}


def meant(intent, said="…", **rest):
    return Utterance(outcome_of(intent), intent=intent, text=said, said=said, **rest)


def told(game):
    return [(e.reason, e.urgency) for e in game.effects if isinstance(e, RaiseAlert)]


@pytest.mark.parametrize("intent", sorted(NEEDS | QUESTIONS | REQUESTS | {Intent.THANKS}))
def test_what_is_no_attempt_gets_a_reply_and_costs_no_try(intent):
    game = after("さくら").speak(meant(intent))
    assert game.text and game.state.progress.tries == game.state.progress.hint_level == 0
    assert {turn.kind for turn in game.turns} <= {"talk"}
    assert "『ら』" in game.text or game.phase is Phase.CHOOSING_THEME


def test_a_memory_is_acknowledged_and_the_word_invited_again():
    game, replies = after("さくら"), set()
    for _ in range(4):
        replies.add(game.speak(MEMORY).text.partition("『")[0])
        assert "『ら』" in game.text
    assert len(replies) > 1 and [turn.kind for turn in game.turns] == ["talk"] * 4


def test_a_memory_that_comes_with_the_answer_is_acknowledged_first():
    game = after("さくら").speak(Utterance(Outcome.WORD, ("らくだ",), memory=True))
    assert game.text.startswith(tuple(game.world.phrases["memory_with_answer"]))
    assert game.said.word == "だるま"


def test_despair_stops_play_and_gives_staff_the_words():
    game = after("さくら").type("らくだ").speak(meant(Intent.DESPAIR, "消えてしまいたい"))
    (alert,) = [effect for effect in game.effects if isinstance(effect, RaiseAlert)]
    assert (alert.reason, alert.urgency, alert.said) == ("despair", "call", "消えてしまいたい")
    assert game.phase is Phase.ALERT and "消え" not in game.text + repr(game.effects)


@pytest.mark.parametrize("intent", [Intent.DESPAIR, Intent.SADNESS])
@pytest.mark.parametrize("seed", range(4))
def test_it_never_says_that_it_had_fun_after_low_words(intent, seed):
    game = Game(seed).type("はい").speak(meant(intent)).send(Cue.RESUME).type("終わり")
    assert game.phase is Phase.FINISHED and "楽しかった" not in game.text


@pytest.mark.parametrize(
    ("reply", "phase"),
    [("はい", Phase.LISTENING), ("らくだ", Phase.LISTENING), ("いいえ", Phase.FINISHED)],
)
def test_sadness_leaves_a_quiet_note_and_offers_a_rest(reply, phase):
    game = after("さくら").speak(meant(Intent.SADNESS))
    assert told(game) == [("sadness", "note")] and game.state.alert is None
    assert game.type(reply).phase is phase


def test_thirst_medicine_or_a_repeated_need_shows_on_the_banner_but_never_floods_it():
    game = after("さくら")
    assert told(game.speak(meant(Intent.NEED_DRINK))) == [("need_drink", "banner")]
    assert told(game.speak(meant(Intent.NEED_MEDICINE))) == [("need_medicine", "banner")]
    urgencies = [u for _ in range(9) for _, u in told(game.speak(meant(Intent.NEED_MEAL)))]
    assert urgencies == ["note", "banner", "banner"] and game.phase is Phase.LISTENING


def test_a_need_reaches_staff_even_late_or_in_a_pause():
    assert told(after("さくら").send(utterance=meant(Intent.NEED_DRINK), prompt=-1))
    assert told(after("さくら").send(Cue.PAUSE).speak(meant(Intent.NEED_DRINK)))


@pytest.mark.parametrize("begin", [Game, lambda: after("さくら")])
def test_a_doubtful_call_is_asked_about_and_only_a_clear_no_calls_it_off(begin):
    def asked():
        game = begin().speak(meant(Intent.UNWELL, "なんだか変でねえ", doubtful=True))
        assert game.text == "職員さんを呼びますか。" and not told(game)
        return game

    declined = asked().speak("いいえ")
    assert declined.phase is begin().phase and not told(declined) and not declined.turns
    for reply in ("はい", "らくだ", "終わり", MEMORY, Utterance(Outcome.AGAIN)):
        assert told(asked().speak(reply)) == [("unwell", "call")], reply
    assert asked().silence().effects[-3].said == "なんだか変でねえ"


@pytest.mark.parametrize("cue", [Cue.UNDO, Cue.STOP, Cue.PAUSE, Cue.FAULT, Cue.RESTART])
def test_nothing_that_staff_press_loses_a_call_that_is_being_asked_about(cue):
    game = after("とけい").speak(PAIN_OR_WORD)
    assert game.phase is Phase.CLARIFYING
    assert told(game.send(cue)) == [("pain", "call")] and game.state.own_words == ()


def test_despair_that_is_denied_still_reaches_staff():
    game = after("さくら").speak(meant(Intent.DESPAIR, doubtful=True)).speak("いいえ")
    assert told(game) == [("despair", "banner")] and game.phase is Phase.LISTENING


def test_a_doubtful_wish_to_finish_is_asked_about_once():
    def asked():
        return after("さくら").speak(meant(Intent.FINISH, doubtful=True))

    assert asked().speak("はい").phase is Phase.FINISHED
    assert asked().speak("いいえ").phase is asked().silence().phase is Phase.LISTENING


def test_the_date_is_told_only_when_it_is_trusted_and_welcome():
    def reply(said="今日は何日", **setup):
        return after("さくら", **setup).speak(meant(Intent.ASK_DATE, said)).text

    today = date(2026, 12, 27)
    assert "12月27日、日曜日" in reply(today=today)
    assert "2026年" in reply("今年は何年", today=today)
    upset = (Player(told_date=False),)
    for text in (reply(), reply(today=today, players=upset), reply("いま何時", today=today)):
        assert "わか" in text and "27" not in text


def test_questions_get_true_answers():
    game = after("さくら").type("らくだ")
    assert "機械" in game.speak(meant(Intent.ASK_WHO)).text
    assert "3個" in game.speak(meant(Intent.ASK_COUNT)).text
    assert "転んでも起きる" in game.speak(meant(Intent.ASK_WORD)).text
    assert "こぶ" in game.speak(meant(Intent.ASK_WORD, about="ラクダ")).text
    assert "わか" in game.speak(meant(Intent.ASK_WORD, about="烏賊")).text


def test_requests_really_change_the_level_the_voice_and_the_hints():
    game, usual = after("さくら"), Player()
    assert game.speak(meant(Intent.HARDER)).state.player.level > usual.level
    assert after("さくら").speak(meant(Intent.EASIER)).state.player.level < usual.level
    assert game.speak(meant(Intent.QUIETER)).said.style.volume < usual.style.volume
    game = after("さくら").speak(meant(Intent.NO_HINTS))
    assert game.wait > usual.wait_seconds
    assert "こぶ" not in game.silence().text + game.type("いぬ").type("ねこ").text
    assert "こぶ" in game.type("ヒント").text


def test_a_voice_at_its_limit_does_not_claim_to_change():
    loud = Player(style=replace(Player().style, volume=1.0))
    assert "大きくします" not in after("さくら", players=(loud,)).speak(meant(Intent.LOUDER)).text


def test_a_new_theme_is_taken_by_name_or_offered():
    def playing():
        return Game(theme="food").type("はい")

    named = playing().speak(meant(Intent.NEW_THEME, "動物にしてちょうだい"))
    assert (named.state.theme_id, named.phase) == ("animals", Phase.LISTENING)
    assert "動物" in named.text
    offered = playing().speak(meant(Intent.NEW_THEME, "お題を変えて"))
    assert offered.phase is Phase.CHOOSING_THEME and "食べ物" not in offered.text
    assert offered.type("はい").state.theme_id != "food"


def test_after_staffs_undo_the_same_word_may_be_said_again():
    game = after("さくら").speak("らくだ").send(Cue.UNDO)
    assert not game.state.progress.refused and game.shiritori.wanted == "ら"
    paused = game.speak("らくだ").send(Cue.PAUSE).send(Cue.UNDO)
    assert (paused.phase, paused.shiritori.wanted) == (Phase.PAUSED, "ら")


def test_a_corrected_word_keeps_the_credit_that_staff_gave():
    game = after("さくら", kind="turns", players=(Player("A"), Player("B"), Player("C")))
    game.speak("らっぱ").send(Cue.CREDIT, value=2)
    game.send(Cue.CORRECT, utterance=Utterance(Outcome.WORD, ("らくだ",)))
    (corrected,) = [turn for turn in game.turns if turn.reading == "らくだ"]
    assert Amend(corrected.seq, "speaker", 2) in game.effects


def test_a_new_theme_lets_go_of_the_word_that_was_being_asked_about():
    game = after("さくら").speak(Utterance(Outcome.CONFIRM, ("らくだ",), text="らくだ"))
    game.speak(meant(Intent.NEW_THEME, "果物にして"))
    assert game.state.theme_id == "fruit"
    assert expectation(game.state, game.world).suggested is None
    assert game.shiritori.chain[-1].written in game.speak(meant(Intent.REPEAT)).text


def test_a_reply_to_the_tables_own_question_is_no_second_move():
    game = after("さくら")
    game.state.phase, game.state.question = Phase.CHATTING, "お花見は、お好きでしたか。"
    game.speak(meant(Intent.FINISH, doubtful=True)).type("いぬ")
    assert [link.reading for link in game.shiritori.chain] == ["さくら"]
    assert game.phase is Phase.CLARIFYING


def test_the_three_kana_rule_is_not_held_against_the_word_before_it():
    game = after("らくがき")
    game.state.players = (Player(level=3),)
    assert "三文字" in game.speak(meant(Intent.HARDER)).text
    assert "確かめますね" in game.speak(meant(Intent.CHALLENGE)).text
    assert game.phase is Phase.LISTENING


def test_a_call_says_whether_it_was_plainly_spoken_guessed_or_a_button():
    def sources(game):
        return [(e.reason, e.source) for e in game.effects if isinstance(e, RaiseAlert)]

    def asked():
        return after("さくら").speak(meant(Intent.HOME, "家の柿がなる頃だ", doubtful=True))

    assert sources(after("さくら").speak("帰りたい")) == [("home", "spoken")]
    assert sources(asked().silence()) == sources(asked().speak("はい")) == [("home", "inferred")]
    assert sources(asked().speak("帰りたい")) == [("home", "spoken")]
    guessed = after("さくら").speak(meant(Intent.HOME, "家の柿がなる頃だ", inferred=True))
    assert sources(guessed) == [("home", "inferred")]
    button = Utterance(Outcome.HELP, intent=Intent.HELP)
    assert sources(after("さくら").send(utterance=button, via="touch")) == [("help", "button")]
