"""Trains hearing/encoder.onnx. Needs the `training` extra. Run it again to go on after a break.

WORDS is a folder of recorded words. ASTERISK is /usr/share/asterisk, with Debian's
asterisk-core-sounds-{en,es,fr,it,ru}-g722 and asterisk-moh-opsound-g722 installed. VOICES is the
folder of that name in the npm package kokoro-js. WORK keeps the speech and the checkpoint, and
gets left-out.onnx: the encoder as it was before it heard the second speaker.
"""

from pathlib import Path

import click
import torch

from shiritori_device.hearing.encoder import WEIGHTS
from training.hearing.corpus import FOLDER, LEFT_OUT, WITH, WITHOUT, gathered
from training.hearing.learning import Learner
from training.hearing.network import export

LOT, LOTS = 400, 150
HEAD_EXAMPLES = 2000
WARMING = 3  # lots
LEFT_OUT_FOR = 0.6  # of the run
CHECKED_EVERY = 10  # lots


def pace(lot: int, lots: int) -> float:
    return min((lot + 1) / WARMING, 1.0, (lots - lot) / (0.7 * lots))


@click.command(help=__doc__)
@click.argument("words", type=FOLDER)
@click.argument("asterisk", type=FOLDER)
@click.argument("kokoro", type=FOLDER, metavar="VOICES")
@click.argument("work", type=FOLDER)
@click.option("--lots", default=LOTS, help=f"How long to train, in lots of {LOT} examples.")
def main(words: Path, asterisk: Path, kokoro: Path, work: Path, lots: int) -> None:
    torch.set_flush_denormal(True)
    practice, learner = gathered(words, asterisk, kokoro, work), Learner(work / "checkpoint.pt")
    check = list(practice.lot({LEFT_OUT: 1.0}, 200, seed=10**6))
    if not learner.lots_done:
        for loss in learner.learn_head(practice.lot(WITHOUT, HEAD_EXAMPLES, seed=10**5)):
            click.echo(f"head: loss {loss:.3f}")
    for lot in range(learner.lots_done, lots):
        is_left_out = lot < round(LEFT_OUT_FOR * lots)
        if lot == round(LEFT_OUT_FOR * lots):
            export(learner.averaged, work / "left-out.onnx")
        examples = practice.lot(WITHOUT if is_left_out else WITH, LOT, seed=lot)
        click.echo(f"lot {lot}: loss {learner.learn(examples, pace(lot, lots)):.3f}")
        learner.save()
        if is_left_out and learner.lots_done % CHECKED_EVERY == 0:
            click.echo(f"left-out speaker: {learner.error_rate(check):.1%} of phonemes wrong")
    export(learner.averaged, WEIGHTS)


if __name__ == "__main__":
    main()
