import sqlite3
from collections import Counter
from datetime import date, datetime, timedelta

import pytest
from sqlite_utils import Database

from shiritori_core.records.database import writing
from shiritori_core.records.sessions import add_turns, correct_turn, turn_id
from shiritori_dashboard.sessions.history import amend_session, move_player
from shiritori_dashboard.sessions.measures import overview
from shiritori_dashboard.sessions.measures.overview import standing
from shiritori_dashboard.sessions.measures.reading import words_said
from shiritori_dashboard.sessions.measures.tally import Exercise, Tally, tally
from shiritori_dashboard.sessions.measures.trends import trend_windows, worse_run
from shiritori_dashboard.sessions.measures.visits import Selection, session_visits
from shiritori_dashboard.sessions.turns import reviewed_turns
from support.played import (
    A_MORNING,
    JAPAN,
    add_resident,
    add_session,
    covered,
    device,
    reviewed,
    said,
    unheard,
)
from support.simulation import Game
from support.trend_trials import against_the_opponent, flagged, gaussian, near_perfect

THREE_GOOD = [device(), said(), device(), said(), device(), said(), device()]
UNSURE_MISS = said(accepted=False, verdict="wrong_start", confidence=0.6)


def figures(turns):
    counted = tally(reviewed(turns), 0)
    return counted.turns, counted.unaided, counted.support, counted.answer_seconds


def test_support_counts_the_level_and_the_hints_and_a_covered_turn_is_the_most():
    ladder = [said(), said(level=2), said(level=1), said(level=1, hint_level=4), covered()]
    assert [figures([turn])[2] for turn in ladder] == [0, 14.29, 28.57, 85.71, 100]


@pytest.mark.parametrize("mishearing", [unheard(), UNSURE_MISS])
@pytest.mark.parametrize("ending", [said(hint_level=2), covered()])
def test_help_that_follows_a_mishearing_does_not_count(mishearing, ending):
    assert figures([*THREE_GOOD, mishearing, ending]) == figures(THREE_GOOD) == (3, 3, 0, 4)


def test_an_unaided_repeat_counts_for_them_but_is_not_timed():
    assert figures([unheard(), said(answer_seconds=30)]) == (1, 1, 0, None)


def test_help_after_a_surely_heard_miss_counts():
    miss = said(accepted=False, verdict="wrong_start", confidence=1)
    assert figures([miss, said(hint_level=1)]) == (1, 0, 14.29, None)


def test_a_mishearing_excuses_only_its_own_turn():
    assert figures([unheard(), covered(), covered()]) == (1, 0, 100, None)


@pytest.mark.parametrize(("kind", "words"), [("retracted", 3), ("reading", 4)])
@pytest.mark.parametrize("accepted", [True, False])
def test_what_followed_a_corrected_word_never_counts_against_them(db, kind, words, accepted):
    turns = [*THREE_GOOD, said(accepted=accepted, answer_seconds=40), *[covered()] * (not accepted)]
    session = add_session(db, [None], turns)
    correct_turn(db, turn_id(db, session, 8), kind, reading="ごぼう")
    counted = session_visits(db, session)[0].tally
    assert (counted.turns, counted.unaided, counted.support) == (words, words, 0)
    assert counted.times == (4, 4, 4)


def test_the_real_games_mishearings_are_excused():
    game = Game().type("はい").type("ぬぺぽぬぺ").type("ぬぺぽぬぺ").type("パス")
    assert [turn.kind for turn in game.turns][1:5] == ["unheard", "unheard", "pass", "covered"]
    assert figures(game.turns)[0] == 0


@pytest.mark.parametrize("via", ["touch", "board"])
def test_tapped_answers_are_not_measured(via):
    tapped = [said(via=via, answer_seconds=60, hint_level=1)]
    assert figures(THREE_GOOD + tapped) == figures(THREE_GOOD)
    assert tally(reviewed(THREE_GOOD + tapped), 0).comparable
    assert not tally(reviewed(tapped * 5 + [covered()] * 3), 0).comparable


def test_playing_together_shows_only_taking_part(db):
    turns = [device(), said(position=None), covered(position=None)]
    session = add_session(db, [add_resident(db), None], turns, kind="together")
    only_there = Tally(played=True, exercises=(Exercise("shiritori", Counter(), Counter()),))
    assert [visit.tally for visit in session_visits(db, session)] == [only_there] * 2


def test_a_word_goes_to_who_really_said_it(db):
    session = add_session(db, [None, None], [device(), said()], kind="turns")
    correct_turn(db, turn_id(db, session, 2), "speaker", position=1)
    assert [visit.tally.words for visit in session_visits(db, session)] == [0, 1]


def test_the_latest_correction_stands_and_favourite_words_follow_it(db):
    session = add_session(db, [None], [said("ごま", confidence=0.5), said("いす", hint_level=3)])
    assert not words_said(db, session_visits(db, session))
    for reading in ("ごみ", "ごぼう"):
        correct_turn(db, turn_id(db, session, 1), "reading", reading=reading)
    assert reviewed_turns(db, session)[0].recorded.reading == "ごま"
    assert words_said(db, session_visits(db, session)) == {"ごぼう": 1}


def test_a_new_turn_renews_the_tally(db):
    session = add_session(db, [None], THREE_GOOD)
    assert session_visits(db, session)[0].tally.words == 3
    add_turns(db, session, [said(seq=50)])
    assert session_visits(db, session)[0].tally.words == 4


@pytest.mark.parametrize("change", ["turn", "correction", "exclusion", "move", "deletion"])
def test_what_is_kept_for_today_follows_every_change(db, change):
    hana, other = add_resident(db), add_resident(db, "森")
    for seconds in [6, 4] * 10 + [9] * 10:
        session = add_session(db, [hana], [said(answer_seconds=seconds)] * 3)
    before = [standing(db, hana), standing(db, other)]
    assert [standing(db, hana), standing(db, other)] == before
    {
        "turn": lambda: add_turns(db, session, [said(seq=seq) for seq in range(4, 9)]),
        "correction": lambda: correct_turn(db, turn_id(db, session, 1), "retracted"),
        "exclusion": lambda: amend_session(db, session, excluded=True),
        "move": lambda: move_player(db, session, 0, other.id),
        "deletion": lambda: db["sessions"].delete(session),
    }[change]()
    assert (before[0].flags[0].run, standing(db, hana).flags[0].run) == (10, 9)
    assert bool(standing(db, other).last_played) == (change == "move")


def test_figures_can_be_read_while_another_program_holds_the_lock(db, settings):
    hana = add_resident(db)
    session = add_session(db, [hana], THREE_GOOD)
    other = sqlite3.connect(settings.database)
    other.execute("begin immediate")
    assert session_visits(db, session)[0].tally.words == 3
    assert standing(db, hana).last_played == A_MORNING.date()
    other.close()
    assert db["tallies"].count == 0
    assert db.execute("pragma busy_timeout").fetchone()[0] > 0


def test_trends_take_solo_sessions_in_one_mode_in_the_order_played(db):
    hana = add_resident(db)
    add_session(db, [hana], THREE_GOOD, mode="classic")
    first = add_session(db, [hana], THREE_GOOD)
    amend_session(db, add_session(db, [hana], THREE_GOOD), excluded=True)
    named = add_session(db, [hana, None], THREE_GOOD, kind="turns")
    add_session(db, [hana], [device(), covered()])
    wrong_clock = add_session(db, [hana], THREE_GOOD, started=A_MORNING - timedelta(900))
    moved = add_session(db, [None], THREE_GOOD)
    move_player(db, moved, 0, hana.id)
    windows = trend_windows(db, Selection(hana.id))
    assert [visit.session.id for visit in windows["solo", "gentle"]] == [first, wrong_clock, moved]
    assert [visit.session.id for visit in windows["turns", "gentle"]] == [named]


def test_named_turns_have_a_flag_of_their_own_and_take_nothing_from_solo_play(db):
    hana = add_resident(db)
    for kind, later in (("solo", 9), ("turns", 12)):
        for seconds in [6, 4] * 10 + [later] * 10:
            add_session(db, [hana], [said(answer_seconds=seconds)] * 3, kind=kind)
    flags = standing(db, hana).flags
    assert [(flag.kind, flag.run, flag.lately) for flag in flags] == [
        ("solo", 10, 9),
        ("turns", 10, 12),
    ]


STEADY = [4, 6] * 10


@pytest.mark.parametrize(
    ("values", "run"),
    [
        ([*STEADY, 4, *[9] * 9], 9),
        ([*STEADY, 4, 4, *[9] * 8], 0),
        ([*STEADY, *[1] * 10], 0),  # the better side
        ([*STEADY[::-1], 9, 9, 9, 9, 5, 9, 9, 9, 9, 9], 9),  # a point on the median is passed over
        ([9] * 10 + [1] * 20, 0),  # long since over
        ([0] * 20 + [9] * 10, 0),  # half of the points are the median
        ([1] * 10 + [9] * 10, 0),  # no baseline yet
    ],
)
def test_the_run_rule(values, run):
    assert len(worse_run(values)) == run


def test_a_run_that_is_too_small_to_matter_raises_no_flag(db):
    hana = add_resident(db)
    for seconds in [4.1, 3.9] * 10 + [4.5] * 10:
        add_session(db, [hana], [said(answer_seconds=seconds)] * 3)
    assert standing(db, hana).flags == []


def test_a_flag_on_support_gives_counts_and_says_when_the_words_got_easier(client, db):
    hana = add_resident(db)
    for level in [2.5, 3] * 10 + [1] * 10:
        add_session(db, [hana], [said(level=level)] * 3)
    page = client.get("/").text
    assert "ふだん60回のうち60回のところ、30回のうち30回" in page and "やさしい言葉" in page


@pytest.mark.parametrize("steady", [gaussian, near_perfect])
@pytest.mark.thorough
def test_few_steady_residents_are_flagged(steady):
    assert sum(bool(flagged(steady(seed))) for seed in range(1000)) <= 70


@pytest.mark.parametrize(
    ("fall", "measure"), [("support_fall", "support"), ("time_fall", "answer_seconds")]
)
def test_most_falls_of_two_standard_deviations_are_flagged(fall, measure):
    assert sum(measure in flagged(gaussian(seed, **{fall: 2})) for seed in range(1000)) >= 800


@pytest.mark.thorough
def test_a_resident_whose_vocabulary_halves_is_flagged_against_the_real_opponent():
    # One resident is a throw of the dice, which any change to the game throws again.
    assert any(flagged(next(against_the_opponent(seed, 400, [0.5]))) for seed in range(3))


def test_the_overview(db):
    today = A_MORNING.date()
    slower, away, new = (add_resident(db, name) for name in "ABC")
    add_resident(db, "refused", consent="refused")
    add_resident(db, "left", archived=True)
    for number, seconds in enumerate([6, 4] * 10 + [9] * 10):
        started = A_MORNING - timedelta(29 - number)
        add_session(db, [slower], [said(answer_seconds=seconds)] * 3, started)
    add_session(db, [away], THREE_GOOD, A_MORNING - timedelta(7))
    add_session(db, [away], [], ending="declined")
    add_session(db, [None], THREE_GOOD)

    assert [seat.resident_id for (seat,) in overview.played_on(db, today)] == [None, slower.id]
    assert [one[:2] for one in overview.away(db, today)] == [(away, date(2025, 5, 7)), (new, None)]
    assert list(overview.worth_a_look(db)) == [standing(db, slower)]
    [flag] = standing(db, slower).flags
    assert (flag.measure, flag.run, flag.usual, flag.lately) == ("answer_seconds", 10, 5, 9)


def test_today_asks_the_records_no_more_in_a_larger_home_and_lists_all_on_request(
    client, db, monkeypatch
):
    asked, execute = [], Database.execute
    monkeypatch.setattr(Database, "execute", lambda *args: asked.append(args) or execute(*args))
    counts = []
    for more in (10, 40):
        with writing(db):
            for number in range(more):
                add_resident(db, f"欠席{more}{number}")
                add_session(
                    db, [add_resident(db, f"出席{more}{number}")], THREE_GOOD, datetime.now(JAPAN)
                )
        assert client.get("/?all=away").text.count("欠席") == db["sessions"].count
        client.get("/")
        asked.clear()
        assert client.get("/").text.count("続きを見る") == 2
        counts.append(len(asked))
    assert counts[0] == counts[1]


def test_a_word_that_the_table_missed_counts_once_staff_give_it(db):
    turns = [device(), unheard(), said("いす", hint_level=2), device(), unheard(), said("くり")]
    session = add_session(db, [None], turns)
    correct_turn(db, turn_id(db, session, 2), "reading", reading="ごま")
    correct_turn(db, turn_id(db, session, 5), "reading", reading="くり")  # said twice, one word
    counted = session_visits(db, session)[0].tally
    assert (counted.words, counted.turns, counted.unaided) == (3, 2, 2)
    assert counted.exercises[0].helped == 0


def test_a_game_in_another_mode_takes_away_no_warning_and_no_chart(db, client):
    hana = add_resident(db)
    for seconds in [6, 4] * 10 + [9] * 10:
        add_session(db, [hana], [said(answer_seconds=seconds)] * 3)
    before = standing(db, hana).flags
    add_session(db, [hana], THREE_GOOD, mode="classic")
    assert standing(db, hana).flags == before != []
    page = client.get(f"/residents/{hana.id}?from=2025-05-01&to=2025-05-31").text
    assert "90回のうち90回" in page and page.count('class="marked"') == 10
    assert "ひとりで・勝負あり" in page
    assert "10回続きました" in client.get("/").text


def test_figures_kept_by_an_earlier_release_are_worked_out_again(db):
    hana = add_resident(db)
    session = add_session(db, [hana], THREE_GOOD)
    before = standing(db, hana), session_visits(db, session)
    db.execute("update tallies set words = 1, rules = null")
    db.execute("update standings set last_played = null, rules = null")
    db.conn.commit()
    assert (standing(db, hana), session_visits(db, session)) == before
