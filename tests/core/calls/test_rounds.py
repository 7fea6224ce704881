import pytest

from shiritori_core.calls import rounds as module
from shiritori_core.calls.rounds import Call, Round, Rounds

A, B = Call("a", "1階"), Call("b", "2階")
FIRST, REPEAT = Round("1階", is_repeat=False), Round("1階", is_repeat=True)


class Program:
    def __init__(self, file):
        self.file, self.now = file, 1000.0
        self.restart()

    def restart(self):
        self.rounds = Rounds(self.file, lambda: self.now)

    def after(self, seconds, *calls):
        self.now += seconds
        due = self.rounds.take_due(calls)
        self.rounds.keep()
        return due


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path / "rounds.json")


def test_a_call_goes_out_once_and_every_two_minutes_until_it_is_answered(program):
    assert program.after(0, A) == [FIRST]
    assert program.after(119, A) == []
    assert program.after(1, A, B) == [Round("2階", is_repeat=False), REPEAT]
    assert program.after(119, A, B) == []
    assert program.after(1, B) == [Round("2階", is_repeat=True)]
    assert program.after(500) == []


def test_a_forgotten_call_stops_after_half_an_hour_and_a_new_one_still_goes(program):
    assert [due for _ in range(600) for due in program.after(60, A)] == [FIRST] + [REPEAT] * 15
    again = A._replace(id="again")
    assert program.after(1, A, again) + program.after(120, A, again) == [FIRST, REPEAT]


def test_a_burst_is_capped_for_its_own_table_and_repeated_as_one(program):
    burst = [A._replace(id=str(number)) for number in range(200)]
    assert program.after(0, *burst, B) == [FIRST] * 5 + [Round("2階", is_repeat=False)]
    assert program.after(120, *burst) == [REPEAT]
    assert program.after(1, *burst, A) == [FIRST]


def test_a_restart_sends_nothing_twice_and_keeps_the_repeats_time(program):
    program.after(0, A)
    program.now += 100
    program.restart()
    assert program.after(0) + program.after(19, A) == []  # The records were unreadable at first.
    assert program.after(1, A) == [REPEAT]


def test_after_a_reboot_the_repeat_waits_two_minutes(program, monkeypatch):
    program.after(0, A)
    monkeypatch.setattr(module, "boot_id", lambda: "another")
    program.now = 5000.0
    program.restart()
    assert program.after(119, A) == []
    assert program.after(1, A) == [REPEAT]


@pytest.mark.parametrize("kept", [b"", b"\xff\x00", b'{"calls": 3}', None])
def test_a_damaged_or_unwritable_file_stops_nothing(tmp_path, kept):
    file = tmp_path / "rounds.json" if kept is not None else tmp_path / "no folder" / "rounds.json"
    if kept is not None:
        file.write_bytes(kept)
    program = Program(file)
    assert [program.after(seconds, A) for seconds in (0, 1, 119)] == [[FIRST], [], [REPEAT]]


def test_the_file_stays_small_and_never_forgets_an_open_call(program, monkeypatch):
    monkeypatch.setattr(module, "REMEMBERED", 5)
    program.after(0, A)
    for number in range(50):
        assert FIRST not in program.after(1, A, B._replace(id=f"call{number}"))
    assert program.file.read_text().count("call") < 10
