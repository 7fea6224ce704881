"""Everyday members of each theme, model-labelled without sight of the themes' own lists."""

import csv
from pathlib import Path

import pytest

from shiritori_core.words.themes import builtin_themes
from shiritori_device.api import judge

CASES = Path(__file__).parents[2] / "cases/everyday_members.tsv"
ROWS = list(csv.DictReader(CASES.read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("theme", builtin_themes())
def test_nearly_all_are_known_and_none_is_called_off_theme(theme):
    found = [judge(row["said"], theme=theme).in_theme for row in ROWS if row["theme"] == theme]
    assert len(found) == 25
    assert found.count(True) >= 23 and False not in found
