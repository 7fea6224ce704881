"""The real installer, in roots where systemd does not run."""

import sqlite3
from contextlib import closing

import pytest

from support.roots import DATABASE, Root

PLAY = "printf 'はい\\nパス\\n終わり\\n' | shiritori play --json --theme food"
KEPT = ("residents", "sessions", "participants", "turns", "corrections", "alerts")


@pytest.fixture
def scratch():
    """Makes roots that last for one test."""
    made = []

    def named(name):
        made.append(Root(name))
        made[-1].delete()
        return made[-1]

    yield named
    for root in made:
        root.delete()


def rows(database, table, columns=("*",)):
    with closing(sqlite3.connect(f"file:{database}?immutable=1", uri=True)) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(f"select {','.join(columns)} from {table}")]


def assert_upgraded_whole(released, upgraded):
    upgraded.sh(f"runuser -u shiritori sqlite3 {DATABASE} 'pragma wal_checkpoint'")
    (copy,) = (upgraded / DATABASE).parent.glob("shiritori.db.upgrade.*")
    assert len(rows(released / DATABASE, "turns")) > 100
    for table in KEPT:
        before = rows(released / DATABASE, table)
        assert rows(copy, table) == before
        after = rows(upgraded / DATABASE, table, before[0] if before else ["*"])
        assert sorted(map(str, after)) == sorted(map(str, before))
    assert len(rows(upgraded / DATABASE, "_sqlite_migrations")) > len(
        rows(copy, "_sqlite_migrations")
    )
    assert "shiritori-2f.local" in upgraded.sh("cat /opt/shiritori/current/environment")
    assert len(list((upgraded / "/opt/shiritori/releases").iterdir())) == 1
    assert upgraded.sh("find /var/lib/shiritori ! -user shiritori") == ""


def test_the_first_release_is_upgraded_with_its_records_and_choices(released, upgraded):
    assert_upgraded_whole(released, upgraded)
    assert upgraded.sh("systemd-analyze verify /etc/systemd/system/shiritori-*.service 2>&1") == ""
    upgraded.sh(f"! runuser -u shiritori-kiosk -- test -r {DATABASE}")


def test_the_second_releases_hub_is_upgraded_and_stays_a_hub(released_hub, scratch):
    root = scratch("upgraded-hub")
    root.copy_of(released_hub)
    root.sh("provisioning/install.sh")
    assert_upgraded_whole(released_hub, root)
    assert "SERVE_OPTIONS=--hub" in root.sh("cat /opt/shiritori/current/environment")
    assert '"over": "finished"' in root.sh(PLAY)


def test_a_failed_upgrade_goes_back_to_the_first_release(released, scratch):
    root = scratch("failing")
    root.copy_of(released)
    said = root.sh("! BREAK=yes tests/provisioning/appliance/reinstall.sh --rotate 90 2>&1")
    assert "broken after migrating" in said and "previous version is still installed" in said
    state = f"""ls /opt/shiritori/releases; readlink /opt/shiritori/current
        tail /etc/udev/rules.d/90-shiritori.rules; md5sum /etc/systemd/system/{{,*/}}shiritori*
        runuser -u shiritori sqlite3 {DATABASE} .dump | md5sum"""
    assert root.sh(state) == released.sh(state)
    assert '"over": "finished"' in root.sh(PLAY)


def test_debian_12_is_installed_from_a_bundle_with_no_network(scratch):
    workshop, device = scratch("workshop"), scratch("offline")
    workshop.new("bookworm")
    workshop.lend_models()
    workshop.sh("provisioning/bundle.sh /bundle")
    device.new("bookworm")
    (workshop / "/bundle").rename(device / "/media/USB DISK")
    device.sh("bash '/media/USB DISK/provisioning/install.sh' --hub", offline=True)
    assert '"over": "finished"' in device.sh(PLAY, offline=True)
    device.sh("systemctl is-enabled shiritori-kiosk && ! systemctl is-enabled mosquitto")


def test_a_hub_with_no_table_needs_no_models_and_no_browser(scratch):
    root = scratch("hub")
    root.new("trixie")
    root.sh("provisioning/install.sh --hub-only")
    assert list((root / "/opt/shiritori/models").iterdir()) == []
    assert not (root / "/usr/bin/chromium").exists()
    units = "shiritori-{dashboard,https,table,kiosk} mosquitto"
    enabled = root.sh(f"systemctl is-enabled {units}").split()
    assert enabled == ["enabled", "enabled", "disabled", "disabled", "disabled"]
