"""Puts the dashboard together."""

from importlib import import_module

from flask import Flask
from flask_wtf import CSRFProtect

from shiritori_core.settings import Settings
from shiritori_dashboard import access, backlog, context, errors, language, navigation, security

# Modules of this package that each have a `blueprint`.
BLUEPRINTS = (
    "views.sign_in",
    "views.alerts",
    "views.today",
    "views.start",
    "views.residents",
    "views.sessions",
    "views.roster",
    "views.letters",
    "views.themes",
    "views.theme_words",
    "views.settings",
    "views.play_defaults",
    "views.llm",
    "views.staff",
    "views.password",
    "views.access_log",
    "views.tablets",
    "views.checkup",
    "views.backups",
    "views.restore",
    "views.privacy",
    "views.clock",
)


def create_app(settings: Settings) -> Flask:
    app = Flask(__name__)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    context.install(app, settings)
    # Requests are checked in this order: the host, the login, and then the form's token.
    security.install(app, settings)
    language.install(app, settings)
    access.install(app)
    CSRFProtect(app)
    backlog.install(app)
    errors.install(app)
    navigation.install(app)
    for name in BLUEPRINTS:
        app.register_blueprint(import_module(f"{__package__}.{name}").blueprint)
    return app
