from itertools import pairwise

from click.testing import CliRunner

from shiritori_core.activities import NAMES
from shiritori_core.records.alerts import open_calls
from shiritori_core.records.database import timestamp
from shiritori_core.records.residents import list_residents
from shiritori_core.words.rules import next_kana, starts_with
from shiritori_dashboard.cli import main
from shiritori_dashboard.demo.home import fill_home
from shiritori_dashboard.sessions.measures.overview import away, worth_a_look
from shiritori_dashboard.sessions.measures.visits import Selection, visits
from shiritori_dashboard.sessions.turns import reviewed_turns
from support.played import A_MORNING, add_resident


def test_the_command_fills_an_empty_home_with_lawful_play_marked_as_invented(db):
    assert CliRunner().invoke(main, ["demo", "--residents", "4", "--days", "20"]).exit_code == 0
    assert [resident.demo for resident in list_residents(db)] == [True] * 4
    invented = list(visits(db, Selection()))
    assert len(invented) > 20
    for visit in invented:
        assert visit.session.demo
        assert timestamp(visit.session.started_at) <= timestamp()
        turns = reviewed_turns(db, visit.session.id)
        chain = [turn.reading for turn in turns if turn.in_chain and not turn.posed]
        assert all(starts_with(word, next_kana(before)) for before, word in pairwise(chain))
    chosen = {visit.session.activity for visit in invented}
    assert chosen.union(*(visit.activities for visit in invented)) >= NAMES.keys()
    assert db["alerts"].count_where("said != ''") >= 3 and open_calls(db) == []
    db.execute("delete from tallies")
    assert list(visits(db, Selection())) == invented


def test_today_has_someone_away_and_someone_worth_a_look(db):
    fill_home(db, 5, 90, A_MORNING)
    assert "DEMO-003" in [one.resident.roster_id for one in worth_a_look(db)]
    assert "DEMO-005" in [one.resident.roster_id for one in away(db, A_MORNING.date())]


def test_real_records_are_never_mixed_with_invented_ones(db):
    hana = add_resident(db)
    result = CliRunner().invoke(main, ["demo"])
    assert result.exit_code == 1
    assert "already has records" in result.stderr
    assert list_residents(db) == [hana]
