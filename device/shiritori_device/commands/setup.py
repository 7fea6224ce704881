"""`shiritori setup`"""

import click

from shiritori_core.settings import load_settings
from shiritori_device.hearing.models import install_models


@click.command()
def setup() -> None:
    """Fetch the speech models, if they are missing."""
    settings = load_settings()
    install_models(settings)
    click.echo(f"The speech models are in {settings.models}")
