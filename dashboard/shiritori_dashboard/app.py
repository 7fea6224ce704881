"""Puts the dashboard together."""

from importlib import import_module

from flask import Flask
from flask_wtf import CSRFProtect
from jinja2 import BaseLoader, ChoiceLoader, FileSystemLoader, PrefixLoader

from shiritori_core.records.database import new_id
from shiritori_core.settings import Settings
from shiritori_dashboard import web
from shiritori_dashboard.accounts import access
from shiritori_dashboard.live.watch import Watch
from shiritori_dashboard.tables import joined
from shiritori_dashboard.web import (
    backlog,
    context,
    double_taps,
    drafts,
    errors,
    language,
    navigation,
    security,
    stale,
)

# The modules that each have a `blueprint`.
BLUEPRINTS = (
    "accounts.sign_in_views",
    "calls.review_views",
    "tables.live_views",
    "residents.today_views",
    "tables.start_views",
    "groups.views",
    "groups.rating_views",
    "residents.views",
    "residents.flag_views",
    "residents.reports.views",
    "residents.practice.views",
    "residents.merge_views",
    "sessions.list_views",
    "sessions.views",
    "residents.roster.views",
    "residents.letters.views",
    "residents.unit_month.views",
    "themes.views",
    "themes.word_views",
    "themes.home_word_views",
    "upkeep.settings_views",
    "web.drafts",
    "tables.play_defaults_views",
    "themes.llm_views",
    "accounts.staff_views",
    "accounts.password_views",
    "accounts.access_log_views",
    "tables.admin_views",
    "tables.arrival_views",
    "tables.joining_views",
    "tables.tablet_views",
    "calls.views",
    "upkeep.checkup_views",
    "upkeep.backups.views",
    "upkeep.backups.restore_views",
    "upkeep.backups.check_views",
    "residents.privacy.views",
    "upkeep.clock_views",
    "upkeep.credits_views",
)


def create_app(settings: Settings) -> Flask:
    app = Flask(web.__name__)
    app.jinja_loader = _templates()
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    context.install(app, settings)
    app.extensions["watch"] = Watch(settings)
    # Requests are checked in this order: the host, the login, and then the form's token.
    security.install(app, settings)
    language.install(app, settings)
    joined.install(app)
    access.install(app)
    CSRFProtect(app)
    double_taps.install(app)
    drafts.install(app)
    app.jinja_env.globals.update(new_id=new_id, seen_field=stale.seen_field)
    backlog.install(app)
    errors.install(app)
    navigation.install(app)
    for name in BLUEPRINTS:
        app.register_blueprint(import_module(f"shiritori_dashboard.{name}").blueprint)
    return app


def _templates() -> BaseLoader:
    """`roster/index.html` is in the `templates/` of the folder `roster`. Bare names are `web`'s."""
    features = {
        folder.parent.name: FileSystemLoader(folder)
        for folder in language.PACKAGE.rglob("templates")
    }
    return ChoiceLoader([features.pop("web"), PrefixLoader(features)])
