"""How varied the host is over many days, and how often a hint has a picture.

With --transcripts it prints the twenty days of おまかせ, to be read.
"""

import asyncio
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import pairwise
from statistics import mean
from tempfile import TemporaryDirectory

import pytest

from shiritori_core.records.database import open_database
from shiritori_core.records.residents import Resident, save_resident
from shiritori_core.settings import load_settings
from shiritori_core.words.themes import builtin_themes
from support.visits import always_passing, answering, visit_daily


def visits(resident, days, lines, level=None, **request):
    with TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        os.environ["SHIRITORI_HOME"] = home
        settings = load_settings()
        with closing(open_database(settings.database)) as db:
            hana = save_resident(db, Resident(name="髙橋 ハナ", fixed_level=level))
            return asyncio.run(
                visit_daily(settings, db, patch, hana.id, resident, days, lines, **request)
            )


def hints_with_a_picture(theme):
    days = visits(answering(0.1), 5, 40, level=1, theme=theme)
    return [bool(word.picture) for day in days for word in day.hinted.values()]


def main():
    themes = ("none", *builtin_themes())
    # First, so that the workers start before the table has any threads.
    with ProcessPoolExecutor() as pool:
        hints = [] if "--transcripts" in sys.argv else list(pool.map(hints_with_a_picture, themes))
    days = visits(answering(0.8), 20, 18, activity="programme", theme="food")
    if "--transcripts" in sys.argv:
        print(*(day.transcript() for day in days), sep="\n\n")
        return
    posed = Counter(reading for day in days for reading in day.posed)
    alike = sum(a.replies[0].activity == b.replies[0].activity for a, b in pairwise(days))
    again = posed.total() - len(posed)
    print(f"20 days: {posed.total()} posed, {again} came back, {alike} opened alike")
    for name, resident in {"answers": answering(0.8), "always passes": always_passing}.items():
        days = visits(resident, 5, 30, theme="food")
        words = [word for day in days for word in day.table_words]
        runs = [day.kana_handed_over[n : n + 10] for day in days for n in range(30)]
        most = max(count for run in runs for count in Counter(run).values())
        repeats = 1 - len(set(words)) / len(words)
        print(f"Five days, {name}: {repeats:.1%} of {len(words)} words repeat")
        print(f"  One kana at most {most} times in ten turns")
    pictured = []
    for theme, pictures in zip(themes, hints, strict=True):
        print(f"{theme}: {mean(pictures):.0%} of {len(pictures)} hints have a picture")
        pictured += pictures
    print(f"All themes alike: {mean(pictured):.0%}")


if __name__ == "__main__":
    main()
