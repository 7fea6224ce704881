"""A theme's name in the page's language."""

from shiritori_core.words.themes import Theme, builtin_themes
from shiritori_dashboard.web.language import language


def theme_name(theme: Theme) -> str:
    return theme.name_en or theme.name if language() == "en" else theme.name


def recorded_theme_name(name: str) -> str:
    """A session keeps its theme's name in Japanese, since the theme may not outlast it."""
    theme = next((theme for theme in builtin_themes().values() if theme.name == name), None)
    return theme_name(theme) if theme else name
