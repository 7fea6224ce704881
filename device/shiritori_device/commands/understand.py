"""`shiritori understand`"""

from pathlib import Path

import click

from shiritori_core.errors import Refusal
from shiritori_device.commands.batch import Result, Row, echo_result, run_batch
from shiritori_device.commands.options import openings
from shiritori_device.language.utterance import Means, asks, fitting_reading, means_in_turn

QUESTIONS = ("play",)


@click.command()
@click.argument("text", required=False)
@click.option("--starts", default="", metavar="KANA", help="The kana that the game wants.")
@click.option(
    "--asked", type=click.Choice(QUESTIONS), help="The table has just asked whether to play."
)
@click.option(
    "--batch",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A UTF-8 TSV file with the column said, and optionally starts and asked.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def understand(
    text: str | None, starts: str, asked: str | None, batch: Path | None, as_json: bool
) -> None:
    """Says what a resident's words mean to the table."""
    if batch and text is None and not starts and not asked:
        run_batch(batch, ["said"], understand_row, _describe, as_json)
    elif text is not None and not batch:
        row = {"said": text, "starts": starts, "asked": asked or ""}
        echo_result(understand_row(row), _describe, as_json)
    else:
        raise Refusal("Give either a TEXT, with --starts and --asked if you like, or --batch FILE.")


def understand_row(row: Row) -> Result:
    from shiritori_device.language import understanding
    from shiritori_device.language.intents import LONGEST_UTTERANCE

    said, asked = row["said"], row.get("asked", "").lower()
    if not said.strip():
        raise Refusal("There is no text to understand.")
    if len(said) > LONGEST_UTTERANCE:
        raise Refusal(f"An utterance can have at most {LONGEST_UTTERANCE:,} characters.")
    if asked and asked not in QUESTIONS:
        raise Refusal(f"asked must be play or empty, not {asked[:20]!r}.")
    starts = openings(row.get("starts", ""))
    utterance = understanding.understand(said, starts=starts, asked=bool(asked))
    means = means_in_turn(utterance, starts)
    reading = fitting_reading(utterance, starts) or next(iter(utterance.readings), None)
    return {
        "means": means,
        "reading": reading if means is Means.ANSWER else None,
        "asks": asks(utterance, starts),
        "intent": None if means is Means.ANSWER else utterance.intent,
    }


def _describe(result: Result) -> str:
    detail = result["reading"] or result["intent"]
    meaning = (
        result["means"] if detail in (None, result["means"]) else f"{result['means']}: {detail}"
    )
    return f"{meaning} (the table asks first)" if result["asks"] else str(meaning)
