"""`shiritori play`: the same game and records, by keyboard."""

import asyncio
import json
import sys
from typing import TYPE_CHECKING

import click

from shiritori_core.settings import load_settings
from shiritori_device.commands.options import SessionOptions, begin, session_options

if TYPE_CHECKING:
    from shiritori_device.table import Reply

JSON_KEYS = (
    "state",
    "say",
    "verdict",
    "word",
    "next",
    "alert",
    "over",
    "means",
    "asks",
    "activity",
    "answer",
    "cue",
)


@click.command()
@session_options
def play(options: SessionOptions) -> None:
    """Play by keyboard. An empty line is a silence, and 終わり ends the session."""
    from shiritori_device.table import Table
    from shiritori_device.voice import SilentVoice

    def show(reply: "Reply") -> None:
        if options.as_json:
            keys = JSON_KEYS if reply.count is None else (*JSON_KEYS, "count")
            click.echo(json.dumps({key: getattr(reply, key) for key in keys}, ensure_ascii=False))
        else:
            click.echo(reply.say)
            if reply.state == "alert":
                click.echo("（職員の方は「続ける」と入力すると、再開できます）")

    table = Table(load_settings(), SilentVoice(), "command", timed=False)
    # The loop runs only between lines, so that reading them needs no thread and Ctrl-C works.
    with asyncio.Runner() as runner:
        runner.run(table.__aenter__())
        try:
            runner.run(begin(table, options))
            show(runner.run(table.reply()))
            for line in sys.stdin.buffer:
                reply = runner.run(table.type_line(line.decode("utf-8-sig", "replace")))
                show(reply)
                if reply.over == "finished":
                    break
        finally:
            runner.run(table.__aexit__())
    if table.store.trouble:
        raise click.ClickException(f"This session could not be saved: {table.store.trouble}.")
