import base64
import gzip
import random
import sqlite3
from contextlib import closing
from datetime import timedelta
from io import BytesIO

import pyrage
import pytest

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.errors import Refusal
from shiritori_core.health import check_backup, standing_warnings
from shiritori_core.records.alerts import Alert, save_alert
from shiritori_core.records.copies import kept_copies
from shiritori_core.records.database import open_database
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.records.upkeep import NightlyPlan, update_upkeep, upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.accounts.staff import list_staff, save_staff
from shiritori_dashboard.residents.merging import merge_residents
from shiritori_dashboard.upkeep.backups import files, folders, passphrases, snapshots
from shiritori_dashboard.upkeep.backups.files import BadBackup
from shiritori_dashboard.upkeep.backups.passphrases import WrongPassphrase
from shiritori_dashboard.upkeep.housekeeping import keep_house
from support.appliance import NOW, PASSPHRASE, column, files_holding, record_session, small_disk
from support.backups import backed_up, restore
from support.dashboard import ADMIN, CARER, add_staff

NAME = "髙橋 ハナ"


@pytest.fixture
def played(db):
    record_session(db, save_resident(db, Resident(name=NAME)), words=["りんご", "ごま"])


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "USB DISK").mkdir()
    return tmp_path / "USB DISK"


@pytest.fixture
def quick_plan(db, stick):
    """Skips the second that locking a key takes, for tests that never restore."""
    recipient = str(pyrage.x25519.Identity.generate().to_public())
    key = base64.b64encode(b"unused").decode()
    update_upkeep(db, nightly=NightlyPlan(folder=stick, recipient=recipient, locked_key=key))


def sealed(content):
    passphrases.encrypt(BytesIO(content), target := BytesIO(), PASSPHRASE)
    return target.getvalue()


def unsealed(backup):
    passphrases.decrypt(BytesIO(backup), target := BytesIO(), PASSPHRASE)
    return target.getvalue()


@pytest.mark.parametrize("size", [0, 1, 65535, 65536, 65537, 131072])
def test_age_s_own_library_opens_what_is_written_and_no_shorter_file_opens(size):
    content = random.Random(size).randbytes(size)
    backup = sealed(content)
    assert pyrage.passphrase.decrypt(backup, PASSPHRASE) == unsealed(backup) == content
    for cut in (1, 16, 17, 65552):
        with pytest.raises(BadBackup):
            files.unseal(BytesIO(backup[:-cut]), BytesIO(), PASSPHRASE)


@pytest.mark.real_scrypt
def test_a_nightly_backup_needs_only_the_passphrase_which_is_kept_nowhere(
    settings, db, played, stick, tmp_path
):
    folders.start_nightly(settings, db, stick, PASSPHRASE)
    (backup,) = stick.iterdir()
    assert not files_holding(tmp_path, PASSPHRASE) + files_holding(tmp_path, "AGE-SECRET-KEY")
    assert not files_holding(stick, NAME)
    new_device = Settings(home=tmp_path)
    restore(new_device, backup.read_bytes(), PASSPHRASE.replace("cats", "ｃａｔｓ"))
    with closing(open_database(new_device.database)) as restored:
        assert column(restored, "select reading from turns order by seq") == ["りんご", "ごま"]
        assert column(restored, "select name from residents") == [NAME]
        assert upkeep(restored).nightly == upkeep(db).nightly
    spoilt = bytearray(backup.read_bytes())
    spoilt[len(spoilt) // 2] ^= 1
    with pytest.raises(BadBackup):
        restore(new_device, spoilt)
    with pytest.raises(BadBackup):
        restore(new_device, backup.read_bytes()[:-30], PASSPHRASE)


@pytest.mark.real_scrypt
def test_a_wrong_passphrase_or_a_broken_file_changes_nothing(settings, db, played):
    backup = backed_up(settings, db)
    record_session(db)
    before = list(db.iterdump()), set(settings.home.iterdir())
    with pytest.raises(WrongPassphrase):
        restore(settings, backup, "something else")
    for broken in (backup[:-1], backup[:50], b"", b"name,kana\n", b"PK\x03\x04" + backup):
        with pytest.raises(BadBackup):
            restore(settings, broken, PASSPHRASE)
    assert (list(db.iterdump()), set(settings.home.iterdir())) == before


def test_what_decrypts_is_still_verified(settings, db, played):
    sound = gzip.decompress(unsealed(backed_up(settings, db)))
    with closing(sqlite3.connect(":memory:")) as other:
        other.execute("create table recipes (name)")
        foreign = other.serialize()
    before = list(db.iterdump())
    for content in (b"", b"a letter" * 99, foreign, sound[:-4096] + b"\xff" * 4096):
        with pytest.raises(BadBackup):
            restore(settings, sealed(gzip.compress(content)))
    with pytest.raises(BadBackup):
        restore(settings, sealed(sound))
    with pytest.raises(snapshots.NewerBackup):
        restore(settings, sealed(gzip.compress(sound.replace(b"m001_play", b"m999_next"))))
    assert list(db.iterdump()) == before


def test_a_restore_keeps_what_it_replaces_and_revives_no_tablet(settings, db, played):
    db.execute("insert into tablets values ('lost', 'lost', null, 'a', '')")
    backup = backed_up(settings, db)
    db.execute("replace into tablets values ('new', 'new', null, 'a', '')")
    record_session(db)
    kept = restore(settings, backup).old_records
    assert db.table("sessions").count == 1  # seen by a program that was running all along
    assert column(db, "select id from tablets") == ["new"]
    with closing(open_database(kept)) as replaced:
        assert replaced.table("sessions").count == 2


def test_a_restore_mends_a_damaged_home(settings, db, played, tmp_path):
    damaged = Settings(home=tmp_path)
    damaged.database.write_bytes(b"rubbish" * 999)
    restore(damaged, backed_up(settings, db))
    with closing(open_database(damaged.database)) as restored:
        assert restored.table("turns").count == 2
        assert "records" not in [check.id for check in standing_warnings(damaged, restored, NOW)]
    assert "damaged" in [copy.why for copy in kept_copies(damaged.database)]


def test_a_restore_with_no_room_changes_nothing(settings, db, played, tmp_path):
    cramped = Settings(home=tmp_path / "disk")
    with small_disk(cramped.home) as fill, closing(open_database(cramped.database)) as live:
        record_session(live, words=["すいか"])
        fill()
        with pytest.raises(Refusal, match="Nothing was restored"):
            restore(cramped, backed_up(settings, db))
        assert column(live, "select reading from turns") == ["すいか"]


def test_one_a_night_and_the_oldest_go_whatever_the_clock_does(
    settings, stick, quick_plan, monkeypatch
):
    monkeypatch.setattr(folders, "NIGHTS_KEPT", 3)
    strangers = {stick / "shiritori-0a1b2c3d-000001-20260101.zip", stick / "photo.jpg"}
    for stranger in strangers:
        stranger.touch()
    # In Japan it is 10:00, 01:00, 02:00 and 10:00, and then the clock loses a year.
    for hours in (0, 15, 16, 48, -24 * 365):
        keep_house(settings, NOW + timedelta(hours=hours))
    assert strangers < set(stick.iterdir())
    assert sorted(path.name[19:] for path in set(stick.iterdir()) - strangers) == [
        "000002-20270411.zip", "000003-20270412.zip", "000004-20260410.zip",
    ]  # fmt: skip


def test_a_missing_stick_is_a_warning_until_it_is_back(settings, db, stick, quick_plan):
    stick.rmdir()
    keep_house(settings, NOW)
    assert check_backup(settings, db, NOW).finding == "failed"
    assert not stick.exists()
    stick.mkdir()
    keep_house(settings, NOW)
    assert check_backup(settings, db, NOW).finding == "recent"
    assert check_backup(settings, db, NOW + timedelta(days=4)).finding == "stale"


def test_a_full_stick_keeps_its_backups_and_gets_no_half_file(settings, db, stick, quick_plan):
    with small_disk(stick) as fill:
        keep_house(settings, NOW)
        fill()
        before = set(stick.iterdir())
        keep_house(settings, NOW + timedelta(days=1))
        assert set(stick.iterdir()) == before
    assert len(before) == 2
    assert check_backup(settings, db, NOW).finding == "failed"


def test_a_backup_overwrites_nothing_that_may_be_wanted(settings, db, tmp_path):
    roster, earlier = tmp_path / "roster.csv", tmp_path / "earlier.age"
    roster.write_text("name\n")
    earlier.write_bytes(files.AGE_START)
    for target in (roster, settings.database, earlier):
        with pytest.raises(Refusal, match=target.name):
            folders.back_up(settings, db, PASSPHRASE, target)
    assert (roster.read_text(), earlier.read_bytes()) == ("name\n", files.AGE_START)


def test_a_backup_replaces_only_one_of_the_same_records(settings, db, played, tmp_path):
    target, other = tmp_path / "today.age", Settings(home=tmp_path)
    folders.back_up(settings, db, PASSPHRASE, target)
    folders.back_up(settings, db, PASSPHRASE, target)
    good = target.read_bytes()
    with closing(open_database(other.database)) as elsewhere:
        with pytest.raises(Refusal, match="other records"):
            folders.back_up(other, elsewhere, "another passphrase", target)
        record_session(elsewhere)
        update_upkeep(elsewhere, backed_up_at=NOW)
        with pytest.raises(Refusal, match="other records"):
            folders.back_up(other, elsewhere, PASSPHRASE, target)
    assert target.read_bytes() == good


def test_nightly_backups_refuse_the_home_by_any_path(settings, db, tmp_path):
    (settings.home / "backups").mkdir()
    (tmp_path / "link").symlink_to(settings.home)
    for folder in (settings.home, settings.home / "backups", tmp_path / "link"):
        with pytest.raises(folders.FolderInHome):
            folders.start_nightly(settings, db, folder, PASSPHRASE)
    assert upkeep(db).nightly is None
    assert not list(settings.home.rglob("*.zip"))


def test_no_named_copy_exists_for_a_kill_to_leave(settings, db, played, monkeypatch):
    left = settings.home / ".scratch-left"
    left.mkdir()
    (left / "shiritori.db").write_text(NAME)
    seen = []

    def looking(step):
        def look(*arguments, **options):
            seen.append(set(settings.home.rglob("*")))
            return step(*arguments, **options)

        return look

    before = set(settings.home.iterdir()) - {left}
    for step in ("is_intact", "update_upkeep", "_replace"):
        monkeypatch.setattr(snapshots, step, looking(getattr(snapshots, step)))
    restore(settings, backed_up(settings, db))
    assert len(seen) >= 5 and all(each == before for each in seen)


def test_a_restore_gives_back_no_permission_withdrawn_since(settings, db):
    admin, carer = add_staff(db, ADMIN, admin=True), add_staff(db, CARER, admin=True)
    resident = save_resident(db, Resident(name=NAME, consent="given"))
    erased = save_resident(db, Resident(name="森 トメ"))
    backup = backed_up(settings, db)
    add_staff(db, "新任 次郎", admin=True)
    save_staff(db, carer.model_copy(update={"active": False}))
    save_staff(db, admin.model_copy(update={"admin": False, "password_hash": "changed"}))
    save_resident(db, resident.model_copy(update={"consent": "refused", "consent_by": "family"}))
    db["residents"].delete(erased.id)
    accounts, made_at = list_staff(db), upkeep(db).backed_up_at
    restored = restore(settings, backup)
    assert list_staff(db) == accounts
    assert db["residents"].get(resident.id)["consent"] == "refused"
    assert column(db, "select id from residents") == [resident.id]
    assert (restored.made_at, restored.admitted_staff) == (made_at, [])
    assert not restored.needs_check


@pytest.mark.parametrize("answer", ["refused", "unknown"])
def test_withdrawn_consent_stays_so_for_a_duplicate_too(settings, db, answer):
    kept, twin = (save_resident(db, Resident(name=n, consent="given")) for n in (NAME, "高橋 はな"))
    said = Alert(id="a", reason="pain", raised_at=NOW, resident_id=twin.id, said="腰が痛い")
    save_alert(db, said)
    backup = backed_up(settings, db)
    save_resident(db, merge_residents(db, kept.id, twin.id).model_copy(update={"consent": answer}))
    for _ in range(2):
        restore(settings, backup)
        assert column(db, "select consent from residents") == [answer] * 2
        assert db["alerts"].get("a")["said"] == ""


def test_consent_survives_restoring_too_old_a_backup_first(settings, db):
    resident = save_resident(db, Resident(name=NAME))
    too_old = backed_up(settings, db)
    save_resident(db, resident.model_copy(update={"consent": "given"}))
    for backup in (too_old, backed_up(settings, db)):
        restore(settings, backup)
    assert db["residents"].get(resident.id)["consent"] == "given"


@pytest.mark.parametrize("merged", ["before the restore", "after it"])
def test_erasure_finds_a_merged_duplicate_in_the_replaced_records(settings, db, merged):
    kept, twin = (save_resident(db, Resident(name=name)) for name in (NAME, "鷹觜 葉菜"))
    backup = backed_up(settings, db)
    if merged == "before the restore":
        merge_residents(db, twin.id, kept.id)
    restore(settings, backup)
    if merged == "after it":
        merge_residents(db, kept.id, twin.id)
    erase_resident(settings, db, kept)
    (copy,) = kept_copies(settings.database)
    assert "鷹觜".encode() not in copy.path.read_bytes()


def test_an_old_page_neither_replaces_nor_stops_a_newer_nightly_plan(client, db, stick, quick_plan):
    plan, stale = upkeep(db).nightly, {"seen": '{"plan": "age1another"}'}
    typed = {"nightly-folder": stick, "nightly-passphrase": PASSPHRASE, "nightly-again": PASSPHRASE}
    for path, data in (("nightly", typed), ("nightly/stop", {})):
        page = client.post(f"/settings/backups/{path}", data=data | stale, follow_redirects=True)
        assert "先に変更された" in page.text and plan.recipient in page.text
        assert upkeep(db).nightly == plan


def test_a_new_device_takes_the_backups_accounts_and_names_them(settings, db, tmp_path):
    add_staff(db, ADMIN, admin=True)
    add_staff(db, CARER)
    new_device = Settings(home=tmp_path)
    with closing(open_database(new_device.database)) as fresh:
        add_staff(fresh, ADMIN, admin=True)
        restored = restore(new_device, backed_up(settings, db))
        assert list_staff(fresh) == list_staff(db)
    assert set(restored.admitted_staff) == {ADMIN, CARER}
