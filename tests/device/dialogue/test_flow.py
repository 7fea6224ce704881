"""Greeting, themes, the two modes, house rules and endings."""

import pytest

from shiritori_core.words.rules import HouseRules, next_kana
from shiritori_core.words.themes import builtin_themes
from shiritori_device.dialogue.events import Amend, Cue, RaiseAlert
from shiritori_device.dialogue.state import Phase, Played, Player
from shiritori_device.language.utterance import Outcome, Utterance
from support.simulation import Game
from support.small_world import after


def unsure(reading):
    return Utterance(Outcome.CONFIRM, (reading,), confidence=0.5)


def test_greets_by_name_and_goes_first():
    game = Game(theme="food", players=(Player("1", "髙橋さん", "たかはしさん"),))
    assert "髙橋さん" in game.text
    game.type("うん")
    assert builtin_themes()["food"].membership(game.said.word)
    assert game.shiritori.wanted == next_kana(game.said.word)
    assert f"『{game.shiritori.wanted}』" in game.text


def test_no_ends_kindly():
    game = Game().type("いいえ")
    assert (game.phase, game.state.ending) == (Phase.FINISHED, "declined")


@pytest.mark.parametrize("theme", builtin_themes().values(), ids=lambda theme: theme.id)
def test_every_theme_can_be_chosen_by_each_of_its_names(theme):
    for name in (theme.name, f"{theme.name}がいいです", *theme.aliases):
        assert Game(theme=None).type("はい").type(name).state.theme_id == theme.id, name


def test_futsuu_means_no_theme():
    game = Game(theme=None).type("はい").type("ふつう")
    assert (game.state.theme_id, game.phase) == ("none", Phase.LISTENING)


def test_an_unknown_theme_gets_an_offer_of_three():
    game = Game(theme=None).type("はい").type("楽器")
    assert game.phase is Phase.CHOOSING_THEME
    assert all(builtin_themes()[each].name in game.text for each in ("food", "animals", "plants"))


def test_the_reply_echoes_the_word_and_ends_on_the_kana():
    game = after("さくら").type("らくだ")
    assert (game.said.verdict, game.said.word, game.shiritori.wanted) == ("ok", "だるま", "ま")
    assert game.text.index("らくだ") < game.text.index("だるま") < game.text.index("『ま』")


def test_gentle_n_invites_another():
    game = after("さくら").type("ライオン")
    assert (game.said.verdict, game.phase, game.shiritori.wanted) == (
        "ends_in_n",
        "listening",
        "ら",
    )


def test_gentle_takes_a_repeat_without_remark_and_records_it():
    game = after("さくら").type("らくだ").type("まくら")
    game.arrange(wanted="ら")
    game.type("らくだ")
    answer = [turn for turn in game.turns if turn.speaker == "resident"][-1]
    assert (answer.verdict, answer.accepted) == ("repeated", True)
    assert "前に" not in game.text


def test_gentle_hints_at_the_second_try_and_plays_the_third():
    game = after("さくら").type("いぬ")
    assert game.said.verdict == "wrong_start" and "こぶ" not in game.text
    assert "こぶ" in game.type("ねこ").text
    assert game.type("らぺぬそ").said.word == "らくだ"
    assert game.turns[-1].kind == "covered"


@pytest.mark.parametrize(
    ("previous", "said"), [("こーひー", "いちご"), ("でんしゃ", "しゃもじ"), ("すいか", "がっこう")]
)
def test_only_gentle_play_takes_the_other_custom(previous, said):
    assert after(previous).type(said).said.verdict == "ok"
    assert after(previous, mode="classic").type(said).said.verdict == "wrong_start"


def test_off_theme_is_taken_only_in_gentle_play():
    assert after("さくら", "few").type("らっぱ").said.word == "ぱせり"
    classic = after("さくら", "few", mode="classic").type("らっぱ")
    assert (classic.said.verdict, classic.shiritori.wanted) == ("off_theme", "ら")


def test_classic_n_loses_and_offers_a_rematch():
    game = after("さくら", mode="classic").type("ライオン")
    assert (game.phase, game.shiritori.loser) == (Phase.GAME_OVER, "resident")
    game.type("もう一度")
    assert (game.state.game, len(game.shiritori.chain), game.shiritori.loser) == (2, 1, None)


def test_classic_confirms_a_spoken_word_before_it_loses():
    game = after("さくら", mode="classic").speak("ライオン")
    assert (game.phase, game.said.verdict) == (Phase.CONFIRMING, None)
    assert game.speak("はい").shiritori.loser == "resident"
    for reply in (lambda game: game.speak("いいえ"), lambda game: game.silence().silence()):
        assert reply(after("さくら", mode="classic").speak("ライオン")).phase is Phase.LISTENING


def test_with_every_ru_word_used_up_the_device_says_so():
    gentle = after("さか").type("かえる")
    assert (gentle.phase, gentle.said.word) == (Phase.LISTENING, None)
    assert "『る』" in gentle.text and gentle.shiritori.wanted != "る"
    assert after("さか", mode="classic").type("かえる").shiritori.loser == "device"


@pytest.mark.parametrize("said", ["橋", "箸", "ハシ"])
def test_words_that_sound_alike_are_one_word(said):
    game = after("このは", mode="classic")
    game.arrange(chain=(Played("端", "はし", by_device=False), *game.shiritori.chain))
    assert game.type(said).said.verdict == "repeated"


def test_a_challenge_is_checked_and_answered_truthfully():
    honest = after("さくら").type("んがついたよ")
    assert (honest.phase, honest.shiritori.wanted) == (Phase.LISTENING, "ら")
    cheated = after("さくら")
    cheated.arrange(chain=cheated.shiritori.chain * 2)
    assert cheated.type("んがついたよ").shiritori.loser == "device"


@pytest.mark.parametrize(
    ("rules", "previous", "said", "verdict"),
    [
        (HouseRules(long_vowel=True), "こーひー", "いちご", "ok"),
        (HouseRules(long_vowel=True), "こーひー", "ひまわり", "wrong_start"),
        (HouseRules(whole_mora=True), "でんしゃ", "しゃもじ", "ok"),
        (HouseRules(either_voicing=True), "すいか", "がっこう", "ok"),
        (HouseRules(skip_final_n=True), "うみ", "みかん", "ok"),
        (HouseRules(length=3), "うみ", "みみ", "wrong_length"),
        (HouseRules(length=3, exact_length=True), "うみ", "みずうみ", "wrong_length"),
    ],
)
def test_house_rules(rules, previous, said, verdict):
    assert after(previous, rules=rules, mode="classic").type(said).said.verdict == verdict


def test_an_unsure_word_is_confirmed_and_a_refused_one_is_remembered():
    game = after("さくら").speak(unsure("らっぱ"))
    assert game.phase is Phase.CONFIRMING
    game.speak("違う")
    assert game.state.progress.refused == {"らっぱ"}
    game.speak(unsure("らくだ")).speak("はい")
    assert [(turn.kind, turn.confidence) for turn in game.turns[:2]] == [
        ("unheard", None),
        ("word", 1.0),
    ]
    assert game.state.player.level == Player().level


def test_chigau_takes_the_turn_back():
    game = after("さくら").speak("らくだ").speak("違う")
    assert (game.shiritori.wanted, len(game.shiritori.chain), game.state.own_words) == ("ら", 1, ())
    retracted = [effect.seq for effect in game.effects if isinstance(effect, Amend)]
    assert retracted == [turn.seq for turn in game.turns]
    assert game.state.player.level == Player().level


def test_staff_can_give_the_word_really_said():
    game = after("さくら").speak("らっぱ")
    game.send(Cue.CORRECT, utterance=Utterance(Outcome.WORD, ("らくだ",)))
    assert [link.reading for link in game.shiritori.chain] == ["さくら", "らくだ", "だるま"]


def test_when_time_is_up_it_recalls_their_words():
    game = after("さくら", minutes=1).type("らくだ").send(Cue.TOUCHING, after=60).type("まくら")
    assert (game.state.ending, game.said.word) == ("time", None)
    assert "らくだ" in game.text


def test_a_pause_does_not_use_up_the_time():
    game = after("さくら").send(Cue.PAUSE).send(Cue.RESUME, after=900).type("らくだ")
    assert game.phase is Phase.LISTENING and game.state.elapsed < 10


def test_owari_that_fits_the_chain_gets_one_question():
    assert after("さくら").type("終わり").phase is Phase.FINISHED
    assert after("かお").type("終わり").type("はい").phase is Phase.FINISHED
    assert after("かお").type("終わり").type("いいえ").said.word == "りす"


def test_another_command_that_fits_the_chain_gets_one_question():
    assert after("らっぱ").type("パス").type("はい").shiritori.chain[1].reading == "ぱす"
    assert after("らっぱ").type("パス").type("いいえ").said.word == "ぱせり"


def test_a_fault_resumes_and_the_third_closes_with_an_alert():
    game = after("さくら").send(Cue.FAULT)
    assert (game.phase, game.shiritori.wanted) == (Phase.LISTENING, "ら")
    game.send(Cue.FAULT).send(Cue.FAULT)
    assert game.state.ending == "error" and RaiseAlert("help", None) in game.effects


def test_a_stale_event_changes_nothing():
    game = after("さくら")
    before = game.state
    game.send(Cue.SILENCE, prompt=before.prompt - 1)
    assert game.state is before and not game.effects


def test_an_unsure_word_is_never_taken_on_silence():
    game = after("さくら").speak(unsure("らくだ")).silence()
    assert game.phase is Phase.CONFIRMING
    assert (game.silence().shiritori.wanted, game.state.own_words) == ("ら", ())


def test_the_kana_is_named_by_its_word_only_when_the_word_ends_with_it():
    seen = set()
    for seed in range(60):
        game = Game(theme="food", seed=seed).type("はい")
        last, wanted = game.shiritori.chain[-1], game.shiritori.wanted
        seen.add(ends_with_it := last.reading.endswith(wanted))
        assert (f"{last.written}の『{wanted}』" in game.text) == ends_with_it, game.text
        assert f"『{wanted}』" in game.text
    assert seen == {True, False}
