"""Reads `credits.toml` for the page of credits."""

import json
import tomllib
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("words") / "data"
EDITIONS_FILE = "editions.json"


def load_credits() -> dict[str, Any]:
    """With the dictionaries' dates, and their terms to read on a device that has no internet."""
    page = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    editions = json.loads((DATA / EDITIONS_FILE).read_text())
    for credit in (each for section in page["sections"] for each in section["credits"]):
        credit["work"] = credit["work"].format_map(editions)
        if "terms_file" in credit:
            credit["terms"] = (DATA / credit["terms_file"]).read_text("utf-8")
    return page
