from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import Formatter

import pytest

from shiritori_core import clock, findings
from shiritori_core.clock import confirm_clock, set_clock
from shiritori_core.errors import Refusal
from shiritori_core.findings import FINDINGS, TITLES
from shiritori_core.health import check_backup, check_clock, check_disk, record_checks
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.settings import Settings
from shiritori_core.translation import english_in
from shiritori_dashboard.upkeep.housekeeping import keep_house
from support.appliance import NOW, record_session, small_disk, stand_in

ENGLISH = english_in(Path(findings.__file__).parent)
PHRASES = {*TITLES.values(), *(text for each in FINDINGS.values() for text in each[1:] if text)}


def test_every_trouble_says_how_to_fix_it_in_both_languages():
    assert [phrase for phrase in PHRASES if not ENGLISH.gettext(phrase).isascii()] == []
    for key, finding in FINDINGS.items():
        assert key.partition(".")[0] in TITLES
        assert finding.status == "ok" or finding.fix, key
        english, japanese = (
            {name for _, name, _, _ in Formatter().parse(text) if name}
            for text in (ENGLISH.gettext(finding.message), finding.message)
        )
        assert japanese <= english, key


@pytest.mark.parametrize(
    ("later", "finding"),
    [
        (timedelta(minutes=-2), "plausible"),
        (timedelta(hours=-1), "behind"),
        (timedelta(days=30), "plausible"),
        (timedelta(days=3650), "jumped"),
    ],
)
def test_the_clock_against_when_it_last_looked_right(settings, db, later, finding):
    keep_house(settings, NOW)
    keep_house(settings, NOW + later)
    assert check_clock(settings, db, NOW + later).finding == finding


def test_a_clock_before_the_release_is_wrong_with_no_records_at_all(settings, db):
    check = check_clock(settings, db, NOW.replace(year=1970))
    assert check.finding == "behind"
    assert "1970/04/10 10:00" in check.message("ja")


def test_playing_on_a_wrong_clock_does_not_silence_the_warning(settings, db):
    earlier = NOW - timedelta(days=9)
    record_session(db, started=NOW)
    record_session(db, started=earlier)
    assert check_clock(settings, db, earlier).finding == "behind"


def test_confirming_outweighs_a_record_from_the_future(settings, db):
    record_session(db, started=NOW.replace(year=2090))
    confirm_clock(db, NOW)
    assert check_clock(settings, db, NOW).status == "ok"
    with pytest.raises(Refusal):
        confirm_clock(db, NOW.replace(year=1970))


@pytest.fixture
def systemd(tmp_path, monkeypatch):
    """Its time service is on, and slow to stop. Returns the file that notes every command."""
    monkeypatch.setattr(clock, "SETTLING_SECONDS", 0)
    script = f"""case $2 in
        show) echo yes ;;
        set-time) ! mkdir {tmp_path}/asked || ! echo Previous request is not finished >&2 ;;
    esac"""
    calls = stand_in(tmp_path, monkeypatch, "timedatectl", script)
    stand_in(tmp_path, monkeypatch, "systemctl", f'echo "$*" >>{calls}')
    return calls


def test_the_clock_is_set_and_saved_while_the_time_service_is_off(db, settings, systemd):
    now = datetime.now(UTC)
    set_clock(db, now.astimezone(settings.time_zone))
    assert [call.partition(" ")[2] for call in systemd.read_text().splitlines()[1:]] == [
        "set-ntp false",
        *[f"set-time {now:%Y-%m-%d %H:%M:%S} UTC"] * 2,
        "start shiritori-save-clock.service",
        "set-ntp true",
    ]
    assert upkeep(db).clock_seen_at == now


def test_a_clock_that_jumps_away_again_is_not_called_set(db, systemd):
    with pytest.raises(clock.Overruled):
        set_clock(db, datetime.now(UTC) + timedelta(days=3))
    assert upkeep(db).clock_seen_at is None


def test_a_refused_clock_leaves_the_time_server_on(db, tmp_path, monkeypatch):
    script = 'echo yes; [ "$2" != set-time ] || { echo Access denied >&2; exit 1; }'
    calls = stand_in(tmp_path, monkeypatch, "timedatectl", script)
    with pytest.raises(Refusal, match="Access denied"):
        set_clock(db, NOW)
    assert calls.read_text().endswith("set-ntp true\n")
    assert upkeep(db).clock_seen_at is None


def test_a_backup_is_asked_for_only_once_there_is_something_to_lose(settings, db):
    def after(days):
        return check_backup(settings, db, NOW + timedelta(days=days)).finding

    assert after(100) == "not_yet"
    record_session(db)
    assert [after(1), after(8)] == ["not_yet", "never"]
    update_upkeep(db, backed_up_at=NOW)
    assert [after(8), after(40)] == ["recent", "stale"]


def test_a_full_disk_fails(tmp_path):
    with small_disk(tmp_path / "disk") as fill:
        fill()
        assert check_disk(Settings(home=tmp_path / "disk")).status == "fail"


def test_newer_records_are_a_finding(settings, db):
    db.execute("update _sqlite_migrations set name = 'm999' where name = 'm001_play'")
    assert "newer version" in record_checks(settings, NOW)[-1].message("en")


def test_what_pages_say_names_no_command_or_variable():
    shown = [*PHRASES, *map(ENGLISH.gettext, PHRASES)]
    assert [text for text in shown if "`" in text or "SHIRITORI_" in text] == []
