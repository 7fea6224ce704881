"""The `shiritori` command."""

import click

from shiritori_core.errors import RefusingGroup
from shiritori_device.commands.doctor import doctor
from shiritori_device.commands.hear import hear
from shiritori_device.commands.hub import join, sync
from shiritori_device.commands.judge import judge
from shiritori_device.commands.play import play
from shiritori_device.commands.run import run
from shiritori_device.commands.setup import setup
from shiritori_device.commands.simulate import simulate
from shiritori_device.commands.understand import understand


@click.group(cls=RefusingGroup)
@click.version_option(package_name="shiritori")
def main() -> None:
    """Spoken shiritori for care homes."""


for command in (
    run,
    play,
    simulate,
    judge,
    understand,
    hear,
    join,
    sync,
    setup,
    doctor,
):
    main.add_command(command)
