"""The `shiritori` command."""

import click

from shiritori_core.errors import RefusingGroup


@click.group(cls=RefusingGroup)
@click.version_option(package_name="shiritori")
def main() -> None:
    """Spoken shiritori for care homes."""
