"""The manual keeps up with the code."""

import re
from pathlib import Path

import click
import pytest

from shiritori_core.settings import PREFIX, Settings
from shiritori_dashboard.cli import main as dashboard
from shiritori_device.cli import main as table
from shiritori_device.dialogue.rows import RESTING

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
COMMANDS = {
    f"{program} {name}": command
    for program, group in {"shiritori": table, "shiritori-dashboard": dashboard}.items()
    for name, command in group.commands.items()
}


@pytest.fixture(scope="module")
def reference():
    return (ROOT / "docs/reference.md").read_text()


def test_every_state_that_a_reply_can_rest_in_is_listed():
    listed = re.findall(r"^\| `(\w+)` \| [A-Z]", (ROOT / "docs/dialogue.md").read_text(), re.M)
    assert set(listed) - {"state"} == set(RESTING) - {"new"}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_every_command_and_option(reference, name):
    section = re.search(rf"^### `{name}[ `].*?(?=^#)", reference, re.M | re.S)
    assert section
    options = [param for param in COMMANDS[name].params if isinstance(param, click.Option)]
    assert [option.opts for option in options if option.opts[-1] not in section[0]] == []


def test_the_reference_has_every_setting_and_no_other(reference):
    listed = set(re.findall(rf"^\| `{PREFIX}(\w+)`", reference, re.M))
    assert listed == {name.upper() for name in Settings.model_fields}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
