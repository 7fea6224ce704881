"""The stages of `make test-appliance`. They install the last commit, not the working tree."""

import pytest

from support.roots import FIRST_RELEASE, SECOND_RELEASE, Root, program_version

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
        root.sh(f"bash provisioning/packages.sh {SYSTEM}")
        root.sh("provisioning/install.sh --name shiritori-2f")
        give_records(root)

    return Root("released").kept(FIRST_RELEASE, make)


@pytest.fixture(scope="session")
def released_hub(released):
    """That home once the second release has made it a hub, and has played its new activities."""

    def make(root):
        root.copy_of(released, SECOND_RELEASE)
        root.sh("provisioning/install.sh --hub")
        root.sh("""for activity in riddles proverbs gathering; do
            printf 'はい\\nパス\\nトイレに行きたい\\n' | shiritori play --activity $activity
        done""")

    return Root("released-hub").kept(FIRST_RELEASE + SECOND_RELEASE, make)


@pytest.fixture(scope="session")
def upgraded(released):
    def make(root):
        root.copy_of(released)
        root.sh("provisioning/install.sh")
        root.sh("apt-get install -y --download-only --no-install-recommends mosquitto")

    root = Root("upgraded").kept(program_version(), make)
    root.check_out()  # for the scripts in this folder, which may be newer than the program
    return root
