"""Japanese, in which the pages are written, and English from each feature's `english/`."""

from collections.abc import Collection
from datetime import date, datetime
from gettext import NullTranslations
from pathlib import Path

from babel import dates, support
from flask import Flask, request
from flask_babel import Babel, Domain, gettext

from shiritori_core.records.residents import WEEK, Weekday
from shiritori_core.settings import Settings
from shiritori_core.translation import english_in

COOKIE = "shiritori_language"
PACKAGE = Path(__file__).parents[1]


def N_(text: str) -> str:
    """Marks a phrase that is translated later, where it is shown."""
    return text


def language() -> str:
    return "en" if request and request.cookies.get(COOKIE) == "en" else "ja"


def english() -> NullTranslations:
    return english_in(PACKAGE)


def weekdays(days: Collection[Weekday]) -> str:
    """月・水・金, or Mon, Wed, Fri."""
    if len(days) == len(WEEK):
        return str(gettext("毎日"))
    names = dates.get_day_names("abbreviated", locale=language())
    return (", " if language() == "en" else "・").join(names[WEEK.index(day)] for day in days)


class _Phrases(Domain):  # type: ignore[misc]
    def get_translations(self) -> NullTranslations:
        return english() if language() == "en" else support.NullTranslations()


def install(app: Flask, settings: Settings) -> None:
    Babel(app, default_locale="ja", locale_selector=language).domain_instance = _Phrases()
    app.jinja_env.globals["language"] = language

    def written(value: date | str, japanese: str, in_english: str) -> str:
        """Takes a date, a moment or the ISO text of either, and writes it in the home's time."""
        if isinstance(value, str):
            value = (datetime if "T" in value else date).fromisoformat(value)
        if isinstance(value, datetime):
            value = value.astimezone(settings.time_zone)
        pattern = in_english if language() == "en" else japanese
        return dates.parse_pattern(pattern).apply(value, language())

    app.jinja_env.filters.update(
        phrase=gettext,  # Unlike `_` in a template, it escapes: for a phrase that was stored.
        weekdays=weekdays,
        day=lambda value: written(value, "M月d日（E）", "E d MMM"),
        full_day=lambda value: written(value, "y年M月d日（E）", "E d MMM y"),
        numeric_day=lambda value: written(value, "y/M/d", "d MMM y"),
        month_name=lambda value: written(value, "M月", "MMM"),
        month=lambda value: written(value, "y年M月", "MMMM y"),
        clock=lambda value: written(value, "H:mm", "H:mm"),
        moment=lambda value: written(value, "y年M月d日 H:mm", "d MMM y, H:mm"),
    )
