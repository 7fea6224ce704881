"""The main menu, and the pages that 設定 lists."""

from typing import NamedTuple

from flask import Flask

from shiritori_dashboard.language import N_


class Tab(NamedTuple):
    endpoint: str
    label: str
    icon: str
    also: tuple[str, ...] = ()  # other blueprints whose pages belong under this tab


class Page(NamedTuple):
    endpoint: str
    label: str
    summary: str


TABS = (
    Tab("today.show", N_("今日"), "sun"),
    Tab("settings.index", N_("設定"), "sliders"),
)

# A page whose view is `admin_required` is listed only for administrators.
SETTINGS_PAGES: tuple[Page, ...] = (
    # pages
)


def current_tab(blueprint: str | None) -> Tab | None:
    for tab in TABS:
        if blueprint in (tab.endpoint.partition(".")[0], *tab.also):
            return tab
    if any(page.endpoint.partition(".")[0] == blueprint for page in SETTINGS_PAGES):
        return TABS[-1]
    return None


def install(app: Flask) -> None:
    app.jinja_env.globals.update(tabs=TABS, current_tab=current_tab)
