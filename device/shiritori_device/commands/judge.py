"""`shiritori judge`."""

from pathlib import Path

import click

from shiritori_core.errors import Refusal
from shiritori_device.commands.batch import Result, Row, echo_result, run_batch

EXPLANATIONS = {
    "unknown_word": "not a noun that the dictionaries know",
    "wrong_start": "{reading} doesn't start with the kana wanted",
    "repeated": "{reading} has been used",
    "ends_in_n": "{reading} ends in ん",
    "off_theme": "{reading} is outside the theme",
    "ok": "{reading}; the next word starts with {next}",
}


@click.command()
@click.argument("word", required=False)
@click.option("--after", metavar="WORD", help="The word before. Without it, any start will do.")
@click.option("--theme", metavar="ID", help="A built-in theme, also for batch rows that name none.")
@click.option(
    "--batch",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A UTF-8 TSV file with the columns previous, said and optionally theme.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON value a line.")
def judge(
    word: str | None, after: str | None, theme: str | None, batch: Path | None, as_json: bool
) -> None:
    """Judges one word, or a file of them."""
    from shiritori_device import api

    def judge_row(row: Row) -> Result:
        chosen = row.get("theme") or theme
        return api.judge(row["said"], after=row["previous"], theme=chosen)._asdict()

    if batch and word is None and after is None:
        run_batch(batch, ("previous", "said"), judge_row, _describe, as_json)
    elif word is not None and not batch:
        echo_result(judge_row({"said": word, "previous": after or ""}), _describe, as_json)
    else:
        raise Refusal("Give either a WORD, with or without --after, or --batch FILE.")


def _describe(result: Result) -> str:
    return f"{result['verdict']}: {EXPLANATIONS[result['verdict']].format_map(result)}"
