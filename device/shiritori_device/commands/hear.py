"""`shiritori hear`"""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shiritori_core.settings import load_settings
from shiritori_core.words import kana
from shiritori_device.commands.batch import Result, Row, echo_result, run_batch
from shiritori_device.commands.options import openings
from shiritori_device.language.utterance import Expectation, Outcome, Utterance, means_in_turn

if TYPE_CHECKING:
    from shiritori_device.audio import Samples
    from shiritori_device.hearing.recogniser import Recogniser


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--starts", default="", metavar="KANA", help="The kana that the game wants.")
@click.option("--batch", type=click.Path(path_type=Path), help="A TSV of `file` and `starts`.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def hear(file: Path | None, starts: str, batch: Path | None, as_json: bool) -> None:
    """Hear one recording, as the microphone would."""
    from shiritori_device.hearing.models import require_models

    settings = load_settings()
    require_models(settings)

    @cache
    def recogniser() -> "Recogniser":
        """Loaded only once there is something to hear, so that a refusal is quick."""
        from shiritori_device.agent.vad import detector
        from shiritori_device.hearing.recogniser import Recogniser

        detector()
        return Recogniser(settings)

    def hear_row(folder: Path, row: Row) -> Result:
        heard = _hear(folder / row["file"], row.get("starts", ""), recogniser)
        return {"file": row["file"], **heard}

    if file and not batch:
        echo_result(hear_row(Path(), {"file": str(file), "starts": starts}), _describe, as_json)
    elif batch and not file and not starts:
        run_batch(batch, ["file"], lambda row: hear_row(batch.parent, row), _describe, as_json)
    else:
        raise click.UsageError("Give either a FILE, with --starts if you like, or --batch alone.")


def heard_in(recording: "Samples", recogniser: "Recogniser", expectation: Expectation) -> Utterance:
    from shiritori_device.agent.vad import speech_in

    if (speech := speech_in(recording)) is None:
        return Utterance(Outcome.NONE)
    return recogniser.hear(speech, expectation).utterance


def reported(utterance: Utterance, expectation: Expectation) -> tuple[Outcome, str | None]:
    """A call or a command that would also continue the chain gets a question."""
    if utterance.outcome in (Outcome.WORD, Outcome.CONFIRM):
        return utterance.outcome, utterance.readings[0]
    for reading in utterance.readings:
        if expectation.starts and kana.modern(reading).startswith(expectation.starts):
            return Outcome.CONFIRM, reading
    return utterance.outcome, None


def _hear(path: Path, starts: str, load: Callable[[], "Recogniser"]) -> Result:
    from shiritori_device.hearing.audio import read_audio

    expectation = Expectation(starts=openings(starts))
    samples = read_audio(path)
    recogniser = load()
    began = time.perf_counter()
    utterance = heard_in(samples, recogniser, expectation)
    outcome, reading = reported(utterance, expectation)
    return {
        "outcome": outcome,
        "reading": reading,
        "seconds": round(time.perf_counter() - began, 3),
        "intent": utterance.intent,
        "confidence": None if outcome is Outcome.NONE else round(utterance.confidence, 3),
        "means": means_in_turn(utterance, expectation.starts),
        "asks": utterance.asks,
    }


def _describe(result: Result) -> str:
    heard = " ".join(filter(None, [result["outcome"], result["reading"] or result["intent"]]))
    return f"{result['file']}: {heard} ({result['seconds']:.2f} s)"
