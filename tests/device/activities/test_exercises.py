"""なぞなぞ, ことわざ and 言葉集め."""

import json

import pytest
from click.testing import CliRunner

from shiritori_core.words import kana
from shiritori_device.activities.quiz import Puzzle, Round
from shiritori_device.cli import main
from shiritori_device.dialogue.events import Amend, Cue
from shiritori_device.dialogue.state import Phase, Player
from shiritori_device.language.sayings import proverbs, remarks
from shiritori_device.language.utterance import Intent, Outcome, Utterance
from shiritori_device.language.wording import sounds_like_blame
from shiritori_device.table.setup import avoided
from support.simulation import Game

TRIO = tuple(Player(name, f"{name}さん") for name in "ABC")


def saying(opening, **setup):
    game = Game(activity="proverbs", **setup).type("はい")
    (proverb,) = [each for each in proverbs() if each.opening.written.startswith(opening)]
    game.state.play = Round(Puzzle(*proverb))
    return game


def test_the_sayings_and_remarks_are_many_and_well_formed():
    assert len({each.opening for each in proverbs()}) == len(proverbs()) >= 120
    assert all(kana.is_reading(each.ending.reading) for each in proverbs())
    assert len(remarks()) >= 500
    lines = [
        *(line for each in remarks().values() for line in each),
        *(p.comment for p in proverbs()),
    ]
    assert all(line.endswith("。") and not sounds_like_blame(line, "") for line in lines)


def riddle(reading, **setup):
    game = Game(theme="animals", activity="riddles", **setup).type("はい")
    word = game.world.themes["animals"].member(reading)
    game.state.play = Round(Puzzle(word.clue, word))
    game.turns.clear()
    return game


def rows(game):
    return [(turn.kind, turn.verdict, turn.hint_level, turn.position) for turn in game.turns]


def test_an_ending_that_sounds_like_a_call_is_a_move_but_a_call_is_a_call():
    assert saying("猿も").speak("木から落ちる").said.verdict == "ok"
    for call in ("助けて椅子から落ちる", "木から落ちる、助けて", "椅子から落ちた、助けて"):
        assert saying("猿も").speak(call).phase is Phase.ALERT


def test_a_stopped_game_has_no_question_to_explain_a_call():
    game = riddle("かえる")
    assert game.send(Cue.PAUSE).speak("かえる").phase is Phase.ALERT


def test_another_ending_gets_a_clue_and_no_blame():
    game = saying("犬も").type("電柱")
    assert "細長い" in game.text and game.state.play.puzzle.posed.written == "犬も歩けば"


def test_another_word_gets_the_next_hint_each_time_and_is_never_said_back():
    game = riddle("うさぎ")
    for word in ("机", "電車", "鉛筆"):
        assert game.type(word).said.verdict == "another_word" and word not in game.text
    assert [row[:3] for row in rows(game)][:4] == [
        ("word", "another_word", 0), ("word", "another_word", 2), ("word", "another_word", 3),
        ("covered", None, 4),
    ]  # fmt: skip
    assert not game.state.own_words


def test_a_near_word_is_answered_with_the_word_and_what_follows_has_had_help():
    game = riddle("にわとり").type("にわこり")
    assert game.said.verdict == "near" and "にわこり" not in game.text and "ご一緒に" in game.text
    assert rows(game.type("にわとり"))[:2] == [("word", "near", 0, 0), ("word", "ok", 4, 0)]
    again = riddle("にわとり").type("にわこり").type("にわこり")
    assert [row[0] for row in rows(again)] == ["word", "word", "covered", "posed"]


def test_a_search_gets_time_and_then_a_hint_and_costs_no_try():
    game = riddle("うさぎ").speak("う、うさ")
    assert "何でしょう" not in game.text and game.state.progress.hint_level == 0
    assert "『う』" in game.silence().text and game.state.progress.tries == 0
    assert rows(game.speak("うさちゃん"))[:2] == [("search", None, 0, 0), ("word", "ok", 2, 0)]


def test_each_player_has_their_own_help_and_silence_on_record():
    game = riddle("うさぎ", kind="turns", players=TRIO)
    for said in ("ヒント", "ヒント", "ヒント", "パス"):
        game.type(said)
    assert rows(game.silence().type("うさぎ"))[:3] == [
        ("pass", None, 4, 0), ("silent", None, 0, 1), ("word", "ok", 4, 2)
    ]  # fmt: skip


def test_a_tapped_phrase_can_be_undone_and_credited_after_a_call_or_a_silence():
    game = saying("犬も", kind="turns", players=TRIO).tap("ぼうにあたる").silence()
    assert game.send(Cue.CREDIT, value=2).effects == [Amend(2, "speaker", 2)]
    game.speak("助けて").send(Cue.UNDO)
    assert [each.seq for each in game.effects if isinstance(each, Amend)] == [2, 3, 4]
    assert game.turns[4].kind == "call" and "犬も歩けば" in game.send(Cue.RESUME).text


def test_a_hint_is_still_on_record_after_an_undo():
    game = riddle("うさぎ").type("机").send(Cue.UNDO).type("うさぎ")
    assert rows(game)[1] == ("word", "ok", 2, 0)


@pytest.mark.parametrize("activity", ["shiritori", "riddles", "proverbs", "gathering"])
def test_nothing_that_the_table_says_has_a_word_to_avoid(activity):
    avoid = avoided(["海", "水", "赤"])
    game = Game(3, "fish", activity=activity, avoid=avoid, minutes=60, programme=True).type("はい")
    for said in ["ヒント", "ヒント", "ヒント", "パス"] * 16:
        assert not set("海水赤") & set(game.type(said).text), game.text


@pytest.mark.parametrize("activity", ["riddles", "proverbs", "gathering"])
def test_each_has_hints_touch_answers_undo_and_named_turns(activity):
    game = Game(2, "animals", activity=activity, kind="turns", players=TRIO).type("はい")
    assert game.type("わからない").state.progress.hint_level >= 2
    hinted = game.state.progress.hint
    assert hinted in game.activity.choices(game.state, game.world)
    game.tap(hinted.reading)
    assert game.said.verdict == "ok" and "Bさん" in game.text
    assert "Aさん" in game.send(Cue.UNDO).text and not game.snapshot.words


@pytest.mark.parametrize("activity", ["riddles", "proverbs", "gathering"])
def test_an_empty_chair_ends_in_a_look_in(activity):
    game = Game(2, "animals", activity=activity).type("はい")
    for _ in range(6 + 2 * (activity == "gathering")):  # Two fall within its minute.
        game.silence()
    assert game.state.ending == "no_answer"


def test_gathering_listens_to_a_run_without_a_word_and_counts_each_once():
    game = Game(theme="animals", activity="gathering").type("はい")
    run = [
        "犬", "えーと", "猫、それから馬もいたねえ", "今日はいい天気だねえ", "犬", "机",
        Utterance(Outcome.CONFIRM, ("うさぎ",)), Utterance(Outcome.CONFIRM, ("うわさ",)),
        Utterance(Outcome.AGAIN), "かえる",
    ]  # fmt: skip
    for said in run:
        assert game.speak(said).said is None and game.phase is Phase.LISTENING
    assert game.snapshot.count == 5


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
    assert game.snapshot.count == count and not game.state.raised


def test_a_call_in_a_list_is_asked_about_and_one_after_a_list_rings():
    def after(said):
        game = Game(theme="household", activity="gathering").type("はい")
        return game.speak(said)

    game = after("たんす、ちゃぶ台、トイレ")
    assert game.phase is Phase.CLARIFYING
    assert game.type("いいえ").snapshot.count == 3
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


def test_a_silence_does_not_end_the_minute():
    game = Game(theme="animals", activity="gathering").type("はい").speak("犬").silence()
    assert game.speak("猫").state.play.counting and not game.state.progress.hint_level
    game.silence().silence()
    posed, *_, minute = (turn for turn in game.turns if turn.speaker == "device")
    assert minute.kind == "minute" and minute.elapsed - posed.elapsed >= 60


def test_gathering_counts_things_and_keeps_other_nouns_for_staff():
    game = Game(theme="vegetables", activity="gathering").type("はい")
    for said in ("なす", "なすび", "野菜", "机", "アーティチョーク"):
        game.speak(said)
    verdicts = [turn.verdict for turn in game.turns[1:]]
    assert verdicts[:3] == ["ok", "repeated", "off_theme"] and game.state.play.count <= 2


def test_a_tap_ends_the_minute_and_only_one_choice_is_of_the_theme():
    game = Game(theme="flowers", activity="gathering").type("はい")
    (member,) = [w for w in game.choices if game.world.themes["flowers"].member(w.reading)]
    assert len(game.choices) == 3
    assert [turn.kind for turn in game.tap(member.reading).turns] == ["posed", "minute", "word"]


def test_a_silence_ends_the_flow_though_no_hint_is_left_to_give():
    game = Game(theme="animals", activity="gathering").type("はい")
    for _ in range(2):
        game.send(utterance=Utterance(Outcome.AGAIN), via="typed")
    game.speak(Utterance(Outcome.COMMAND, intent=Intent.NO_HINTS)).silence().silence()
    assert not game.state.play.flowing and "動物" in game.text
    assert "かえる" in game.type("かえる").state.own_words[-1].reading
