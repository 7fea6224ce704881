"""The manual keeps up with the code."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import click
import pytest

from shiritori_core import activities
from shiritori_core.settings import PREFIX, Settings
from shiritori_dashboard.cli import main as dashboard
from shiritori_device.cli import main as table
from shiritori_device.dialogue.state import RESTING
from support.simulation import Game, default_world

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


def test_every_state_that_a_reply_can_rest_in_is_listed(reference):
    states = reference.partition("| `state` | The table |")[2].partition("\n\n")[0]
    assert set(re.findall(r"^\| `(\w+)`", states, re.M)) == set(RESTING) - {"new"}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_every_command_and_option(reference, name):
    section = re.search(rf"^### `{name}[ `].*?(?=^#)", reference, re.M | re.S)
    assert section
    options = [param for param in COMMANDS[name].params if isinstance(param, click.Option)]
    assert [option.opts for option in options if option.opts[-1] not in section[0]] == []


def test_the_reference_has_every_setting_and_no_other(reference):
    listed = set(re.findall(rf"^\| `{PREFIX}(\w+)`", reference, re.M))
    assert listed == {name.upper() for name in Settings.model_fields}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]+)', page.read_text())
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_the_example_activity_plays(monkeypatch):
    page = (ROOT / "docs/new-activity.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.S))
    row = re.search(r'^"opposites": (Offer.*),$', page, re.M)[1]
    monkeypatch.setitem(activities.NAMES, "opposites", eval(row, vars(activities)).name)
    example = {}
    exec(blocks["python"], example)
    world = default_world()
    phrases = {**world.phrases, **tomllib.loads(blocks["toml"])}
    world = replace(world, activities={"opposites": example["Opposites"]()}, phrases=phrases)
    game = Game(world=world, activity="opposites").type("はい")
    opposites = {"右": "左", "北": "南", "西": "東"}
    for _ in opposites:
        game.type(opposites[re.search("(.)の反対は", game.text)[1]])
    assert game.state.ending == "completed"
    answers = {turn.reading for turn in game.turns if turn.verdict == "ok"}
    assert answers == {"ひだり", "みなみ", "ひがし"}
