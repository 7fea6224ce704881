"""Debian roots on this machine, each kept until what it was made from changes."""

import os
import shutil
import subprocess
from pathlib import Path

from shiritori_core.settings import Settings

CHECKOUT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("SHIRITORI_ROOTS", "/var/tmp/shiritori-appliance"))
FIRST_RELEASE, SECOND_RELEASE = "a85ea84", "fa0805c"
DATABASE = "/var/lib/shiritori/shiritori.db"


def run(*command, **options):
    """Its output, which a failure shows too."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout.strip()


def program_version():
    """Changes with each commit that changes what is installed."""
    installer = ("install.sh", "packages.sh", "constraints.txt", "system")
    parts = ("device", "dashboard", "pyproject.toml", *(f"provisioning/{p}" for p in installer))
    return run("git", "rev-parse", *(f"HEAD:{part}" for part in parts), cwd=CHECKOUT)


class Root:
    def __init__(self, name):
        self.name, self.path = name, FOLDER / name

    def __truediv__(self, inside):
        return self.path / inside.lstrip("/")

    def kept(self, version, make):
        mark = FOLDER / f"{self.name}.made"
        if not (mark.exists() and mark.read_text() == version):
            self.delete()
            make(self)
            mark.write_text(version)
        return self

    def delete(self):
        (FOLDER / f"{self.name}.made").unlink(missing_ok=True)
        run("rm", "-rf", "--one-file-system", self.path)

    def new(self, suite, commit="HEAD"):
        self._do("new", suite)
        self.check_out(commit)

    def copy_of(self, other, commit="HEAD"):
        run("cp", "-a", other.path, self.path)
        self.check_out(commit)

    def check_out(self, commit="HEAD"):
        self._do("source", commit)

    def lend_models(self, inside="/opt/shiritori/models"):
        """Converting them again would take minutes."""
        shutil.copytree(Settings().models, self / inside)

    def sh(self, script, offline=False):
        return self._do("offline" if offline else "run", "bash", "-eo", "pipefail", "-c", script)

    def _do(self, action, *arguments):
        return run(CHECKOUT / "tests/provisioning/root.sh", action, self.name, *arguments)
