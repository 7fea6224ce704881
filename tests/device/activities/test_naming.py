"""言葉の練習: its cues, and when a word comes back within a session."""

from datetime import date, timedelta

import pytest

from shiritori_core.records.practice import PracticeWord
from shiritori_device.activities.naming import schedule
from shiritori_device.activities.naming.questions import pictured_words, pictures
from shiritori_device.activities.quiz import round_of
from shiritori_device.dialogue import goodbye, view
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import Phase, Practice
from shiritori_device.table.saved_game import dump_state, load_state
from support.simulation import Game

DAUGHTER = PracticeWord("1", "美沙緒", "みさお", "娘さんのお名前は？", "横浜にお住まいです", True)
DOG = PracticeWord("2", "ポロン", "ぽろん", has_photo=True)
TOILET = PracticeWord("3", "トイレ", "といれ", "廊下の奥にあるのは、何でしょう")


def practising(*words, first_cue=0, **setup):
    practice = Practice(words, tuple(word.reading for word in words), first_cue)
    return Game(activity="naming", practice=practice, minutes=60, **setup).type("はい")


def asked(game):
    return round_of(game.state).puzzle.answer.reading


def cue(game):
    return game.snapshot.cue


def card(game):
    return game.snapshot.card


@pytest.mark.parametrize("stuck", [Game.silence, lambda game: game.type("ヒント")])
def test_cues_go_from_least_to_most_and_none_gives_more_than_its_share(stuck):
    game = practising(DAUGHTER)
    assert (cue(game), card(game).picture) == (0, "/screen/photo/1")
    assert game.text.endswith("娘さんのお名前は？")
    assert "横浜" in stuck(game).text and (cue(game), card(game).opening) == (1, "")
    assert "『み』" in stuck(game).text and (cue(game), card(game).offer) == (2, None)
    assert "美沙緒" not in stuck(game).text
    assert (cue(game), card(game).offer.written) == (3, "美沙緒")
    assert "ご一緒に" in stuck(game).text and cue(game) == 4
    posed, answer, _ = game.type("みさお").turns
    assert (posed.kind, posed.heard, posed.reading) == ("posed", "美沙緒", "みさお")
    assert (answer.verdict, answer.hint_level, answer.activity) == ("ok", 4, "naming")


def test_a_cue_that_a_word_lacks_is_left_out():
    eye = PracticeWord("4", "め", "め", has_photo=True)
    assert [cue(practising(word).silence()) for word in (DOG, eye)] == [2, 3]


def test_a_search_gets_time_and_then_the_least_cue():
    game = practising(DAUGHTER)
    assert [cue(game.speak("み、み")) for _ in range(3)] == [0, 1, 2]


def test_the_word_is_given_before_a_second_wrong_guess_and_the_guess_is_not_said_back():
    game = practising(DAUGHTER).type("机")
    assert (game.said.verdict, cue(game)) == ("another_word", 4)
    assert "美沙緒" in game.text and "机" not in game.text
    assert asked(game.type("椅子")) != "みさお"


@pytest.mark.parametrize(
    ("word", "said", "verdict"),
    [
        (DOG, "ポロンちゃん", "ok"),
        (DOG, "えーと、ぽろんです", "ok"),
        (DOG, "みさお", "another_word"),
        (DAUGHTER, "美沙緒", "ok"),
        (PracticeWord("5", "洋子さん", "ようこさん", has_photo=True), "陽子", "ok"),
        (TOILET, "トイレ", "ok"),
    ],
)
def test_their_own_words_are_known_though_no_dictionary_has_them(word, said, verdict):
    game = practising(*dict.fromkeys((word, DAUGHTER)))
    assert word.reading in view.expectation(game.state, game.world).favoured
    assert game.speak(said).said.verdict == verdict


def test_a_word_of_their_list_is_still_a_call_when_another_is_asked():
    assert practising(DAUGHTER, TOILET).speak("トイレ").phase is Phase.ALERT


def test_a_word_of_a_theme_brings_its_clue_and_picture_but_a_name_that_sounds_like_one_does_not():
    umbrella = PracticeWord("1", "傘", "かさ").word
    assert umbrella.picture and umbrella.clue
    for written, question in (("さくら", ""), ("桜", "お孫さんのお名前は")):
        word = PracticeWord("1", written, "さくら", question, has_photo=True).word
        assert (word.picture, word.clue) == ("", "")


def askings(misses):
    """The places of the daughter's name among 30 questions, if these askings need a cue."""
    game, places = practising(DAUGHTER), []
    for place in range(30):
        if asked(game) == "みさお":
            places.append(place)
            if len(places) in misses:
                game.silence()
        game.type(asked(game))
    return places


def test_a_word_that_needed_a_cue_comes_back_after_one_three_and_seven_others():
    assert askings(misses=[]) == [0]
    assert askings(misses=[1]) == [0, 2, 6, 14]


def test_a_miss_goes_back_to_the_last_gap_that_worked_and_the_third_lets_the_word_rest():
    assert askings(misses=[1, 4]) == [0, 2, 6, 14, 18, 26]
    assert askings(misses=range(9)) == [0, 2, 4]


def test_a_starting_cue_comes_with_the_question_and_an_answer_to_it_is_a_success():
    game = practising(DAUGHTER, first_cue=2)
    assert cue(game) == 2 and "娘さん" in game.text and "『み』" in game.text
    assert game.wait == game.state.player.wait_seconds
    assert round_of(game.type("みさお").state).results == (("みさお", True),)
    assert game.turns[1].hint_level == 2


def test_by_touch_one_choice_is_right_and_none_has_a_picture_to_match():
    game = practising()
    assert [word.picture for word in game.choices] == ["", "", ""]
    assert game.tap(asked(game)).said.verdict == "ok"


def test_taking_an_answer_back_takes_back_its_place_in_the_schedule():
    game = practising(DAUGHTER).type("みさお").send(Cue.UNDO)
    assert (asked(game), round_of(game.state).results) == ("みさお", ())


def test_a_saved_session_keeps_the_list_and_the_schedule():
    state = practising(DAUGHTER, DOG).silence().type("みさお").state
    loaded = load_state(dump_state(state))
    assert (loaded.practice, loaded.play) == (state.practice, state.play)


def test_the_goodbye_looks_back_on_none_of_their_own_words():
    game = practising(DAUGHTER).type("みさお")
    other = asked(game)
    game.type(other).type("終わり")
    assert [word.reading for word in goodbye.recalled(game.state)] == [other]


def test_a_word_to_avoid_is_neither_asked_nor_given_as_a_cue():
    assert asked(practising(DAUGHTER, avoid=("娘",))) != "みさお"
    game = practising(DAUGHTER, avoid=("横浜",)).silence()
    assert (cue(game), card(game).clue) == (2, [])


def test_every_picture_is_a_themes_word_with_a_picture_of_its_own():
    words = [puzzle.answer for puzzle in pictures()]
    assert {word.written for word in words} == set(pictured_words())
    assert len({word.picture for word in words}) == len(words)


def days_asked(misses, listed=("みさお",), first=1):
    """Of a resident who plays daily, and needs a cue at these askings."""
    start, recalls = date(2026, 4, 1), []
    for day in (start + timedelta(days) for days in range(100)):
        if not recalls or schedule.due(listed, recalls, 0, day):
            recalls.append(("みさお", str(day), 2 * (len(recalls) + first in misses)))
    return [(date.fromisoformat(day) - start).days for _, day, _ in recalls]


def test_across_sessions_the_gaps_double_and_a_miss_goes_back_one():
    assert days_asked(misses=[]) == [0, 1, 3, 7, 15, 31, 63, 95]
    assert days_asked(misses=[5])[:7] == [0, 1, 3, 7, 15, 19, 27]


def test_with_no_list_only_a_picture_that_needed_a_cue_is_brought_back():
    assert days_asked(misses=[], listed=()) == [0]
    assert days_asked(misses=[1], listed=())[:4] == [0, 1, 3, 7]


def test_when_the_date_is_unknown_or_has_gone_back_every_word_is_due():
    recalls = [("みさお", "2026-04-01", 0)]
    assert schedule.due(["みさお"], recalls, 0, date(2026, 4, 1)) == ()
    for today in (None, date(2020, 1, 1)):
        assert schedule.due(["みさお"], recalls, 0, today) == ("みさお",)


@pytest.mark.parametrize(
    "said", ["娘の美沙緒です", "うちの娘の美沙緒", "上の娘のみさお", "長女の美沙緒だよ"]
)
def test_a_name_may_come_with_who_they_are(said):
    game = practising(DAUGHTER).type(said)
    assert (game.said.verdict, game.state.raised) == ("ok", ())


def test_a_wish_to_see_them_is_still_a_need():
    assert practising(DAUGHTER).type("娘の美沙緒に会いたい").state.raised == ("need_family",)
