"""Who is heard in training, and how often."""

from functools import partial
from itertools import chain
from pathlib import Path

import click

from shiritori_device.audio import RATE
from training.asterisk import music_files, prompt_files, read_g722
from training.hearing import voices
from training.hearing.practice import Bank, Practice, bank, kept

OPEN_JTALK_PHRASES, KOKORO_PHRASES = 1200, 240
LEFT_OUT = "man"
WITHOUT = {"woman": 0.58, "open_jtalk": 0.26, "kokoro": 0.16}
WITH = {"woman": 0.38, LEFT_OUT: 0.3, "open_jtalk": 0.2, "kokoro": 0.12}
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def gathered(words: Path, asterisk: Path, kokoro: Path, work: Path) -> Practice:
    speech = {
        "recorded": voices.recorded(words),
        "open_jtalk": voices.by_open_jtalk(OPEN_JTALK_PHRASES),
        "kokoro": voices.by_kokoro(kokoro, KOKORO_PHRASES),
    }
    made = (kept(work / f"{name}.pk", partial(bank, speech[name])) for name in speech)
    everything = list(chain.from_iterable(made))
    banks: dict[str, Bank] = {
        speaker: [each for each in everything if each[0].speaker == speaker] for speaker in WITH
    }
    # The television mostly has the table's own voices, so that a voice is no clue to its place.
    talkers = [said.samples for speaker in WITHOUT for said, _ in banks[speaker][:700]]
    prompts = map(read_g722, prompt_files(asterisk)[::2])
    talkers += [voices.trimmed(prompt[: 8 * RATE]) for prompt in prompts if len(prompt) > RATE]
    return Practice(banks, talkers, list(map(read_g722, music_files(asterisk))))
