"""なぞなぞ, ことわざ and 言葉集め."""

import json

import pytest
from click.testing import CliRunner

from shiritori_core.words import kana
from shiritori_device.activities.quiz import Puzzle, Round
from shiritori_device.cli import main
from shiritori_device.dialogue.events import Cue
from shiritori_device.dialogue.state import Phase, Player
from shiritori_device.language.sayings import proverbs, remarks
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.language.wording import sounds_like_blame
from support.simulation import Game

TRIO = tuple(Player(name, f"{name}さん") for name in "ABC")


def saying(opening):
    game = Game(activity="proverbs").type("はい")
    (proverb,) = [each for each in proverbs() if each.opening.written.startswith(opening)]
    game.state.play = Round(Puzzle(*proverb))
    return game


def heard(text, intent=None):
    return Utterance(Outcome.HELP if intent else Outcome.NONE, intent=intent, text=text, said=text)


def test_the_sayings_and_remarks_are_many_and_well_formed():
    assert len({each.opening for each in proverbs()}) == len(proverbs()) >= 120
    assert all(kana.is_reading(each.ending.reading) for each in proverbs())
    assert len(remarks()) >= 500
    lines = [
        *(line for each in remarks().values() for line in each),
        *(p.comment for p in proverbs()),
    ]
    assert all(line.endswith("。") and not sounds_like_blame(line, "") for line in lines)


def test_every_saying_can_be_ended_in_kanji_in_kana_or_said_whole():
    game, missed = Game(activity="proverbs", minutes=60).type("はい"), []
    for proverb in proverbs():
        ending = proverb.ending
        for said in (ending.written, ending.reading, proverb.opening.written + ending.written):
            game.state.play, game.state.phase = Round(Puzzle(*proverb)), Phase.LISTENING
            if game.type(said).said.verdict != "ok":
                missed.append(said)
            game.state.answer = game.state.alert = None
            game.state.elapsed = 0
    assert missed == []


@pytest.mark.parametrize("said", ["棒に当たるだったかね", "ぼうにあたろ", "えーと、棒よ"])
def test_an_ending_may_be_wrapped_or_miswritten(said):
    assert saying("犬も").speak(heard(said)).said.verdict == "ok"


def test_an_ending_that_sounds_like_a_call_is_a_move_but_a_call_is_a_call():
    assert saying("猿も").speak(heard("木から落ちる", Intent.HELP)).said.verdict == "ok"
    falling = heard("助けて椅子から落ちる", Intent.HELP)
    assert saying("猿も").speak(falling).phase is Phase.ALERT


def test_another_ending_gets_a_clue_and_no_blame():
    game = saying("犬も").type("電柱")
    assert "細長い" in game.text and game.state.play.puzzle.posed.written == "犬も歩けば"


def test_a_riddle_takes_its_answer_in_a_sentence_and_welcomes_another_word():
    game = Game(1, "animals", activity="riddles").type("はい")
    first = game.state.play.puzzle.answer
    assert first.clue in game.text and game.world.themes["animals"].membership(first.reading)
    assert game.speak(heard(f"それは{first.written}じゃないかしらねえ")).said.heard == first.reading
    second = game.state.play.puzzle.answer
    assert game.type("机").said.verdict == "ok" and second.written in game.text


@pytest.mark.parametrize("activity", ["riddles", "proverbs", "gathering"])
def test_each_has_hints_touch_answers_undo_and_named_turns(activity):
    game = Game(2, "animals", activity=activity, kind="turns", players=TRIO).type("はい")
    assert game.type("わからない").state.progress.hint_level >= 2
    hinted = game.state.progress.hint
    assert hinted in game.activity.choices(game.state, game.world)
    game.send(utterance=Utterance(Outcome.WORD, (hinted.reading,)), via="touch")
    assert game.said.verdict == "ok" and "Bさん" in game.text
    assert "Aさん" in game.send(Cue.UNDO).text and not game.activity.words(game.state)


@pytest.mark.parametrize("activity", ["riddles", "proverbs", "gathering"])
def test_an_empty_chair_ends_in_a_look_in(activity):
    game = Game(2, "animals", activity=activity).type("はい")
    for _ in range(6):
        game.silence()
    assert game.state.ending == "no_answer"


def test_gathering_listens_to_a_run_without_a_word_and_counts_each_once():
    game = Game(theme="animals", activity="gathering").type("はい")
    run = [
        "犬", "えーと", heard("猫、それから馬もいたねえ"), heard("今日は寒いねえ"), "犬", "机",
        Utterance(Outcome.CONFIRM, ("うさぎ",)), Utterance(Outcome.CONFIRM, ("うわさ",)),
        Utterance(Outcome.AGAIN), "かえる",
    ]  # fmt: skip
    for said in run:
        assert game.speak(said).said is None and game.phase is Phase.LISTENING
    assert game.activity.count(game.state) == 5


def test_the_counted_minute_ends_by_the_clock_without_interrupting():
    game = Game(theme="animals", activity="gathering").type("はい")
    for word in ("犬", "猫", "馬", "牛", "豚"):
        assert game.speak(word, delay=12).said is None
    assert [turn.kind for turn in game.turns] == ["posed", *["word"] * 3, "minute", "word", "word"]


@pytest.mark.parametrize("seed", range(12))
def test_gathering_never_picks_vegetables(seed):
    game = Game(seed, None, activity="gathering").type("はい")
    assert game.state.play.theme_id not in ("vegetables", "food")


def test_play_reports_the_activity_the_count_and_what_was_meant():
    command = ["play", "--json", "--activity", "gathering", "--theme", "fruit"]
    result = CliRunner().invoke(main, command, input="はい\nりんご\nみかん、桃\nりんご\n\n助けて\n")
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    assert {reply["activity"] for reply in replies} == {"gathering"}
    assert [reply["count"] for reply in replies] == [0, 0, 1, 3, 3, 3, 3]
    assert [reply["means"] for reply in replies] == [None, "yes", *["answer"] * 3, None, "call"]


@pytest.mark.parametrize(
    ("theme", "said", "count"),
    [("food", "お茶に、お水に、牛乳でしょ", 3), ("fruit", "りんごみかんバナナ", 3)],
)
def test_a_list_is_counted_word_by_word_whatever_it_sounds_like(theme, said, count):
    game = Game(theme=theme, activity="gathering").type("はい").type(said)
    assert game.activity.count(game.state) == count and not game.state.raised


def test_a_call_in_a_list_is_asked_about_and_one_after_a_list_rings():
    def after(said):
        game = Game(theme="household", activity="gathering").type("はい")
        return game.speak(heard(said, Intent.TOILET))

    game = after("たんす、ちゃぶ台、トイレ")
    assert game.phase is Phase.CLARIFYING
    assert game.type("いいえ").activity.count(game.state) == 3
    assert after("たんす、ちゃぶ台、トイレに行きたい").phase is Phase.ALERT


def test_a_riddles_other_choices_are_never_words_to_avoid():
    def choices(avoid):
        game = Game(theme="animals", activity="riddles", avoid=avoid).type("はい")
        return game, [word.reading for word in game.activity.choices(game.state, game.world)]

    game, usual = choices(())
    others = tuple(set(usual) - {game.state.play.puzzle.answer.reading})
    game, offered = choices(others)
    assert len(set(offered)) == 3 and game.state.play.puzzle.answer.reading in offered
    assert set(offered).isdisjoint(others)


def test_a_silence_ends_the_flow_though_no_hint_is_left_to_give():
    game = Game(theme="animals", activity="gathering").type("はい")
    for _ in range(2):
        game.send(utterance=Utterance(Outcome.AGAIN), via="typed")
    game.speak(Utterance(Outcome.COMMAND, intent=Intent.NO_HINTS)).silence()
    assert not game.state.play.flowing and "動物" in game.text
    assert "かえる" in game.type("かえる").state.own_words[-1].reading
