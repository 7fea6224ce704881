"""The stages of `make test-appliance`. They install the last commit, not the working tree."""

import pytest

from support.roots import FIRST_RELEASE, Root, program_version

# What Raspberry Pi OS Lite has before the installer runs.
SYSTEM = "iproute2 kmod linux-image-amd64 systemd-sysv systemd-timesyncd"
FORGETFUL_JOURNAL = "/usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf"


def give_records(root):
    root.sh(f"""
        shiritori-dashboard demo --residents 4 --days 30
        printf 'はい\\nパス\\n終わり\\n' | shiritori play --theme food
        rm -rf /var/log/journal
        printf '[Journal]\\nStorage=volatile\\n' | install -D -m 644 /dev/stdin {FORGETFUL_JOURNAL}
    """)


@pytest.fixture(scope="session")
def released():
    """Debian 13, with the first release installed by its own installer, and a month of records."""

    def make(root):
        root.new("trixie", FIRST_RELEASE)
        root.lend_models()
        root.sh(f"bash provisioning/packages.sh {SYSTEM}")
        root.sh("provisioning/install.sh --name shiritori-2f")
        give_records(root)

    return Root("released").kept(FIRST_RELEASE, make)


@pytest.fixture(scope="session")
def upgraded(released):
    def make(root):
        root.copy_of(released)
        root.sh("provisioning/install.sh")
        root.sh("apt-get install -y --download-only --no-install-recommends mosquitto")

    return Root("upgraded").kept(program_version(), make)
