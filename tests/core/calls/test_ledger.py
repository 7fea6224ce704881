"""The rules of a call, one at a time. `tests/hub/test_calls_outlast.py` tries them together."""

from datetime import UTC, datetime, timedelta

import pytest

from shiritori_core.calls.ledger import Ledger
from shiritori_core.protocol.live import TableStatus
from shiritori_core.records.alerts import Alert

MOMENT = datetime(2026, 4, 1, 1, tzinfo=UTC)
FIRST, REPEAT = ("1階", False), ("1階", True)


def call(key="a", table="1階", **rest):
    return Alert(id=key, reason="pain", raised_at=MOMENT, device_id=table, **rest)


class Program:
    def __init__(self):
        self.ledger, self.now = Ledger(most=5), 1000.0

    def raise_(self, *calls):
        for each in calls:
            self.ledger.raised(each, self.now)

    def after(self, seconds, fails=False, **limit):
        self.now += seconds
        self.ledger.time_passed(self.now, MOMENT)
        among = [each.id for each in self.ledger.open_calls()]
        rounds = self.ledger.take_due("notices", among, self.now, **limit)
        for due in rounds:
            if fails:
                self.ledger.failed(due, self.now)
            else:
                self.ledger.went_out("notices", due.counts, self.now)
        return [(due.table_id, due.is_repeat) for due in rounds]

    def save(self):
        unsaved = self.ledger.unsaved()
        for each in unsaved:
            self.ledger.saved(each)
        return unsaved


@pytest.fixture
def program():
    return Program()


def test_a_call_goes_out_once_and_every_two_minutes_until_it_is_answered(program):
    program.raise_(call())
    assert (program.after(0), program.after(119)) == ([FIRST], [])
    program.raise_(call("b", "2階"))
    assert program.after(1) == [REPEAT, ("2階", False)]
    assert program.ledger.answered("a", "森", MOMENT)
    assert not program.ledger.answered("a", "林", MOMENT)
    assert program.after(120) == [("2階", True)]


@pytest.mark.parametrize(("limit", "repeats"), [({}, 15), ({"most_repeats": 2}, 2)])
def test_a_forgotten_call_stops_going_out_and_a_new_one_still_goes(program, limit, repeats):
    program.raise_(call())
    sent = [due for _ in range(600) for due in program.after(60, **limit)]
    assert sent == [FIRST] + [REPEAT] * repeats
    program.raise_(call("again"))
    assert program.after(1, **limit) + program.after(120, **limit) == [FIRST, REPEAT]


def test_a_failure_is_tried_again_within_seconds_and_then_less_often(program):
    program.raise_(call())
    tries = [second for second in range(400) if program.after(1, fails=True)]
    assert tries == [0, 2, 6, 14, 30, 62, 126, 246, 366]
    program.ledger.mended()
    assert (program.after(0), program.after(119), program.after(1)) == ([FIRST], [], [REPEAT])


def test_a_sixth_call_in_a_minute_waits_and_is_not_dropped(program):
    sent = []
    for number in range(20):
        program.raise_(call(str(number)))
        sent += program.after(1)
    assert sent == [FIRST] * 5 and program.after(41) == [FIRST]
    assert {each.notices for each in program.ledger.open_calls()} == {1}


def test_what_another_program_has_sent_is_not_sent_again(program):
    program.ledger.read([call(notices=1)], [], program.now)
    assert (program.after(119), program.after(1)) == ([], [REPEAT])
    program.ledger.reported("1階", TableStatus(alerts=[call(notices=3)]), 0, program.now + 100)
    assert (program.after(120), program.after(100)) == ([], [REPEAT])


def test_records_that_are_behind_are_mended_but_get_no_words_back(program):
    program.raise_(call(said="痛い"), call("b", said="痛い"))
    assert [each.said for each in program.save()] == ["痛い", "痛い"]
    program.ledger.answered("a", "森", MOMENT)
    program.save()
    program.ledger.read([call()], ["b"], program.now)
    mended = [(each.id, each.answered_by, each.said) for each in program.save()]
    assert mended == [("a", "森", ""), ("b", None, "")]


def test_a_table_that_falls_silent_in_mid_session_is_one_call(program):
    program.ledger.listed({"1階": True, "2階": False}, program.now)
    assert program.ledger.notifies_by_itself("1階", program.now + 7)  # It may, for all we know.
    assert (program.after(30), program.after(1), program.after(60)) == ([], [FIRST], [])
    assert [each.reason for each in program.ledger.open_calls()] == ["table_silent"]


def test_a_call_chimes_each_minute_and_is_overdue_by_either_clock(program):
    ledger, now = program.ledger, program.now
    program.raise_(call())
    assert [ledger.take_chime(now + wait) for wait in (0, 59, 60)] == [True, False, True]
    assert ledger.overdue_at(now + 119, MOMENT) == set()
    assert ledger.overdue_at(now + 120, MOMENT - timedelta(days=9)) == {"1階"}
    assert ledger.overdue_at(now, MOMENT + timedelta(minutes=2)) == {"1階"}


def test_memory_stays_small_and_never_drops_an_open_call(program):
    program.raise_(call(), *(call(str(number), urgency="note") for number in range(50)))
    program.save()
    program.after(1)
    assert len(program.ledger.alerts()) == 6
    program.after(9 * 3600)
    assert [each.id for each in program.ledger.alerts()] == ["a"]
