"""The options that commands share, and the session that they ask for."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, get_args

import click

from shiritori_core.activities import NAMES, ActivityChoice
from shiritori_core.course.lessons import LESSONS
from shiritori_core.errors import Refusal
from shiritori_core.protocol.live import MAX_ID, StartRequest
from shiritori_core.records.residents import resident_by_roster_id
from shiritori_core.words import kana
from shiritori_core.words.rules import Mode

if TYPE_CHECKING:
    from shiritori_device.table import Table


@dataclass(frozen=True)
class SessionOptions:
    resident: str | None
    theme: str | None
    mode: Mode | None
    activity: ActivityChoice
    lesson: int | None
    seed: int | None
    resume: bool
    as_json: bool


_OPTIONS = (
    click.option("--resident", metavar="ID", help="The roster's ID. A guest plays without it."),
    click.option("--theme", metavar="ID", help="A theme's ID, or `none` for plain shiritori."),
    click.option("--mode", type=click.Choice(get_args(Mode)), help="Gentle unless set."),
    click.option(
        "--activity",
        type=click.Choice(tuple(NAMES)),
        default="shiritori",
        help="What to play. `programme` is a warm-up and then shiritori.",
    ),
    click.option("--lesson", type=click.IntRange(1, LESSONS), help="Of the course; 1 unless set."),
    click.option("--seed", type=int, help="Makes the game repeatable."),
    click.option("--resume", is_flag=True, help="Go on with the last unfinished session."),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON value a line."),
)


def session_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes them to the command as `options`."""

    @wraps(command)
    def with_options(**values: Any) -> None:
        shared = {field.name: values.pop(field.name) for field in fields(SessionOptions)}
        command(options=SessionOptions(**shared), **values)

    decorated: Callable[..., None] = with_options
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


async def begin(table: "Table", options: SessionOptions, minutes: int | None = None) -> None:
    resident_id = None
    if options.resident is not None:
        query = partial(resident_by_roster_id, roster_id=options.resident)
        resident_id = (await table.store.read(query)).id
    if options.resume:
        await table.resume_last(resident_id)
        return
    if len(options.theme or "") > MAX_ID:
        raise Refusal(f"There is no such theme: an ID has at most {MAX_ID} characters.")
    if options.lesson and options.activity != "course":
        raise Refusal("--lesson goes with --activity course.")
    request = StartRequest(
        players=[resident_id],
        theme=options.theme,
        mode=options.mode,
        activity=options.activity,
        lesson=options.lesson or 1,
        minutes=minutes,
    )
    await table.start(request, options.seed)


def openings(starts: str) -> tuple[str, ...]:
    """What `--starts` asks for: none when it is empty."""
    wanted = kana.modern(kana.to_hiragana(starts).strip())
    if not wanted:
        return ()
    if not kana.is_reading(wanted) or len(kana.morae(wanted)) > 1:
        raise Refusal(f"The kana to start with must be one kana, such as さ, not {starts[:20]!r}")
    return (kana.enlarged(wanted[0]) + wanted[1:],)
