"""Batch files in, and one result a line out, for `judge` and `hear`."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from shiritori_core.errors import Refusal

LARGEST_BATCH = 20_000_000  # characters: about a million rows

Row = Mapping[str, str]
Result = Mapping[str, Any]


def run_batch(
    path: Path,
    required: Sequence[str],
    handle: Callable[[Row], Result],
    describe: Callable[[Result], str],
    as_json: bool,
) -> None:
    """Prints a line for each row. One that `handle` refuses gets an error, and the rest go on."""
    failures = 0
    for number, row in batch_rows(path, required):
        try:
            if missing := [name for name in required if name not in row]:
                raise Refusal(f"The row has no {missing[0]!r} cell. Separate cells with tabs.")
            echo_result(handle(row), describe, as_json)
        except Refusal as refusal:
            failures += 1
            echo_result({"error": f"Line {number}: {refusal}"}, lambda r: r["error"], as_json)
    if failures:
        raise Refusal(f"{failures} of the rows in {path} could not be handled.")


def echo_result(result: Result, describe: Callable[[Result], str], as_json: bool) -> None:
    click.echo(json.dumps(result, ensure_ascii=False) if as_json else describe(result))


def batch_rows(path: Path, required: Sequence[str]) -> Iterator[tuple[int, Row]]:
    """Empty lines, and any title above the header, are passed over."""
    header: list[str] = []
    for number, line in enumerate(_text_of(path).split("\n"), start=1):
        cells = [cell.strip() for cell in line.split("\t")]
        if header and any(cells):
            yield number, dict(zip(header, cells, strict=False))
        elif not header and set(required) <= set(names := [cell.lower() for cell in cells]):
            if twice := [name for name in required if names.count(name) > 1]:
                raise Refusal(f"{path} has two columns named {twice[0]!r}.")
            header = names
    if not header:
        raise Refusal(f"{path} needs a tab-separated header that names: {', '.join(required)}.")


def _text_of(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LARGEST_BATCH + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise Refusal(f"{path} is not UTF-8. Save it as UTF-8 and try again.") from None
    if len(text) > LARGEST_BATCH:
        raise Refusal(f"{path} has over {LARGEST_BATCH:,} characters. Split it into smaller files.")
    return text
