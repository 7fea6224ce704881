"""The course, and play among neighbours."""

import json
import re
from dataclasses import replace
from datetime import date
from itertools import groupby

import pytest
from click.testing import CliRunner

from shiritori_core.course.calendar import festival, season
from shiritori_core.course.lessons import LESSONS, lessons
from shiritori_core.words.themes import builtin_themes
from shiritori_device.cli import main
from shiritori_device.dialogue.events import Cue, Seat
from shiritori_device.dialogue.lesson import step_of
from shiritori_device.dialogue.state import Phase
from shiritori_device.table.saved_game import dump_state, load_state
from support.circle import SILENT, Circle, neighbours_share, seated

ASSUMING = re.compile("ご主人|奥さま|お子さ|お孫|ご家族|ふるさと|故郷|結婚|ご両親|お母|お父|戦")


def in_talk(**request):
    game = seated(activity="course", **request)
    return Circle(game).play_out(until=lambda game: game.state.part == 2)


def test_each_lesson_has_its_own_theme_and_twelve_questions_that_assume_nothing():
    assert len({each.title for each in lessons()}) == LESSONS == 14
    questions = [q for each in lessons() for q in (*each.first_talk, *each.second_talk)]
    assert len({question.text for question in questions}) == len(questions) >= 12 * LESSONS
    assert all(len(q.choices) >= 2 and not ASSUMING.search(q.text) for q in questions)
    assert all(builtin_themes()[each.theme_id].chains for each in lessons())


@pytest.mark.thorough
@pytest.mark.parametrize("by_touch", [False, True], ids=["voice", "touch"])
@pytest.mark.parametrize("number", range(1, LESSONS + 1))
def test_a_lesson_runs_to_its_end_in_about_half_an_hour(number, by_touch):
    game = Circle(seated(number, activity="course", lesson=number), by_touch=by_touch).play_out()
    today = lessons()[number - 1]
    assert (game.state.ending, game.state.raised) == ("time", ())
    assert 25 <= game.state.elapsed / 60 <= 35
    order = [activity for activity, _ in groupby(turn.activity for turn in game.turns)]
    assert order == [today.warm_up, "course", "shiritori", "course"]
    talk = [turn for turn in game.turns if turn.activity == "course"]
    assert sum(turn.kind == "posed" for turn in talk) == 12
    assert not any(turn.heard or turn.reading for turn in talk if turn.speaker == "resident")
    assert {turn.position for turn in talk if turn.kind == "talk"} >= set(range(6)) - {SILENT}
    assert "お話を伺いました" in game.text and ("次のテーマ" in game.text) == (number < LESSONS)


@pytest.mark.thorough
def test_four_in_five_words_follow_a_neighbours_and_nobody_fails_three_times():
    following = words = 0
    for seed, theme in enumerate(["food", "animals", "none", "household", "plants", "showa"]):
        game = Circle(seated(seed, theme=theme, minutes=15)).play_out()
        counts = neighbours_share(game.turns)
        following, words = following + counts[0], words + counts[1]
        for position in range(6):
            own = [t for t in game.turns if t.position == position and t.speaker == "resident"]
            runs = groupby((t for t in own if t.kind != "talk"), lambda turn: turn.accepted)
            assert all(len(list(run)) < 3 for accepted, run in runs if not accepted)
    assert words > 100 and following / words >= 0.8


def test_someone_stuck_is_offered_a_choice_and_then_the_groups_help():
    game = seated(theme="food").type("はい").type("机")
    assert game.state.progress.hint.written in game.text and "ご一緒" not in game.text
    assert "みなさん" in game.type("机").text
    word = game.choices[0]
    assert (game.tap(word.reading).turns[-1].position, game.state.position) == (None, 1)
    assert not game.send(Cue.CREDIT, value=0).state.players[0].misses


def test_a_lesson_survives_a_call_a_late_arrival_an_early_leaver_and_a_restart():
    game = in_talk(away=[0])
    assert all(turn.position != 0 for turn in game.turns)
    question = game.state.play.waiting[0].text
    assert game.speak("トイレに行きたい").phase is Phase.ALERT
    assert question in game.send(Cue.RESUME).text
    assert Seat(0) in game.send(Cue.ARRIVE, value=0).effects and "ようこそ" in game.text
    leaver, before = game.state.position, len(game.turns)
    assert game.send(Cue.LEAVE, value=leaver).state.position != leaver
    game.state = load_state(dump_state(game.state))
    assert question in game.send(Cue.RESTART).text
    positions = {turn.position for turn in Circle(game).play_out().turns[before + 1 :]}
    assert game.state.ending == "time" and 0 in positions and leaver not in positions


def test_staff_set_the_pace_and_a_second_tap_skips_nothing():
    game, steps = seated(activity="course"), 0
    while game.phase is not Phase.FINISHED:
        step = step_of(game.state, game.world)
        assert game.send(Cue.NEXT, value=step).said
        assert game.send(Cue.NEXT, value=step).effects == []
        steps += 1
    assert (steps, game.state.ending) == (1 + 1 + 6 + 1 + 6, "time")


def test_talk_before_the_first_question_is_only_talk():
    assert seated(activity="course").speak("今日はいい天気ですね").phase is Phase.GREETING


def test_one_members_wish_to_stop_is_put_to_the_group():
    game = in_talk().speak("もう終わり")
    assert game.phase is Phase.CLARIFYING and game.speak("いいえ").phase is Phase.LISTENING


def test_someone_upset_by_the_past_is_not_asked_about_it():
    game = in_talk()
    first, *others = game.state.players
    game.state.players = (replace(first, asked_about_past=False), *others)
    turns = Circle(game).play_out().turns
    assert 0 not in {turn.position for turn in turns if turn.game == game.state.game}


@pytest.mark.parametrize(
    ("day", "name"),
    [
        (date(2026, 12, 31), "大晦日"),
        (date(2025, 2, 2), "節分"),
        (date(2026, 2, 3), "節分"),
        (date(2027, 3, 21), "春分の日"),
        (date(2024, 9, 22), "秋分の日"),
        (date(2026, 12, 22), "冬至"),
        (date(2026, 9, 21), "敬老の日"),
        (date(2026, 6, 21), "夏至"),
        (date(2026, 5, 2), "八十八夜"),
        (date(2026, 9, 14), None),
    ],
)
def test_the_calendar_knows_the_day(day, name):
    assert festival(day) == name


def test_the_welcome_gives_the_day_only_if_the_clock_can_be_trusted():
    day = date(2026, 12, 31)
    known = seated(today=day, activity="course", group_name="さくら会").text
    assert all(each in known for each in ("さくら会", "6番目", "12月31日", "大晦日", season(day)))
    assert not re.search("月|季節", seated(activity="course").text)


def test_a_guest_plays_a_lesson_alone_by_keyboard():
    command = ["play", "--json", "--activity", "course", "--lesson", "2", "--seed", "1"]
    result = CliRunner().invoke(main, command, input="はい\n" + "パス\n" * 40)
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    assert "子どものころの遊び" in replies[1]["say"] and replies[-1]["over"] == "finished"
    assert CliRunner().invoke(main, ["play", "--lesson", "2"]).exit_code == 1


def test_a_reply_in_place_of_a_yes_or_no_to_finishing_goes_on_with_the_talk():
    game = in_talk().speak("終わり")
    assert game.phase is Phase.CLARIFYING
    game.speak("りんご")
    assert game.phase is Phase.LISTENING and game.state.answer is None and "りんご" in game.text
    assert (game.turns[-1].kind, game.turns[-1].heard) == ("talk", None)
