"""The one kind of error that is meant for a person to read."""

from typing import Any

import click


class Refusal(Exception):
    """Something we won't or can't do. The message names the cause in one line."""


class RefusingGroup(click.Group):
    """A command group that shows a refusal as one line, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
