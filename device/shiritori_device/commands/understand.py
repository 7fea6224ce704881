"""`shiritori understand`"""

from dataclasses import replace
from pathlib import Path

import click

from shiritori_core.errors import Refusal
from shiritori_device.commands.batch import Result, Row, echo_result, run_batch
from shiritori_device.commands.options import openings

ASKED = ("play",)
ACTIVITIES = ("shiritori", "riddles", "proverbs", "gathering", "naming")


@click.command()
@click.argument("text", required=False)
@click.option("--starts", default="", metavar="KANA", help="The kana that the game wants.")
@click.option("--asked", type=click.Choice(ASKED), help="The table has just asked whether to play.")
@click.option("--activity", type=click.Choice(ACTIVITIES), help="The activity of --posed.")
@click.option(
    "--posed",
    help="The question that stands: the reading of an answer or a saying's opening, or a theme.",
)
@click.option(
    "--batch",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A UTF-8 TSV file with the column said, and optionally one for each of those options.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def understand(text: str | None, batch: Path | None, as_json: bool, **turn: str | None) -> None:
    """Says what a resident's words mean to the table."""
    given = {name: value for name, value in turn.items() if value}
    if batch and text is None and not given:
        run_batch(batch, ["said"], understand_row, _describe, as_json)
    elif text is not None and not batch:
        echo_result(understand_row({"said": text, **given}), _describe, as_json)
    else:
        raise Refusal("Give either a TEXT, with its options, or --batch FILE.")


def understand_row(row: Row) -> Result:
    from shiritori_device.language.intents import LONGEST_UTTERANCE
    from shiritori_device.language.understanding import understand_text
    from shiritori_device.language.utterance import (
        Expectation,
        Means,
        fitting_reading,
        means_in_turn,
    )

    said, asked = row["said"], row.get("asked", "").lower()
    activity, posed = row.get("activity", "").lower() or "shiritori", row.get("posed", "")
    if not said.strip():
        raise Refusal("There is no text to understand.")
    if max(len(said), len(posed)) > LONGEST_UTTERANCE:
        raise Refusal(f"An utterance can have at most {LONGEST_UTTERANCE:,} characters.")
    if asked and asked not in ASKED:
        raise Refusal(f"asked must be play or empty, not {asked[:20]!r}.")
    if activity not in ACTIVITIES:
        raise Refusal(f"activity must be one of {', '.join(ACTIVITIES)}, not {activity[:20]!r}.")
    if bool(posed) == (activity == "shiritori"):
        raise Refusal("Give posed with any activity but shiritori, which takes starts.")
    expected = Expectation(openings(row.get("starts", "")), yes_or_no=bool(asked))
    if not posed:
        utterance, judged = understand_text(said, expected, {}), {}
    else:
        from shiritori_device.activities.posing import judgement, question_posed

        question = question_posed(activity, posed)
        utterance = understand_text(said, replace(expected, question=question), {})
        judged = judgement(question, utterance)
    means = means_in_turn(utterance, expected.starts)
    reading = fitting_reading(utterance, expected.starts) or next(iter(utterance.readings), None)
    return {
        "means": means,
        "reading": reading if means is Means.ANSWER else None,
        "asks": utterance.asks,
        "intent": utterance.intent,
        **judged,
    }


def _describe(result: Result) -> str:
    details = (result["reading"] or result["intent"], result.get("verdict"), result.get("count"))
    shown = ", ".join(str(each) for each in details if each not in (None, result["means"]))
    meaning = f"{result['means']}: {shown}" if shown else str(result["means"])
    return f"{meaning} (the table asks first)" if result["asks"] else meaning
