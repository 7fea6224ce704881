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
    backlog.install(app)
    errors.install(app)
    app.jinja_env.globals.update(new_id=new_id, seen_field=stale.seen_field)
    app.jinja_env.globals.update(tabs=navigation.TABS, current_tab=navigation.current_tab)
    # A feature's pages are found as its templates and its English are: by where they lie.
    for path in sorted(language.PACKAGE.rglob("*views.py")):
        name = ".".join(path.relative_to(language.PACKAGE.parent).with_suffix("").parts)
        app.register_blueprint(import_module(name).blueprint)
    return app


def _templates() -> BaseLoader:
    """`roster/index.html` is in the `templates/` of the folder `roster`. Bare names are `web`'s."""
    features = {
        folder.parent.name: FileSystemLoader(folder)
        for folder in language.PACKAGE.rglob("templates")
    }
    return ChoiceLoader([features.pop("web"), PrefixLoader(features)])
