"""Real voices. The samples are fixed. The encoder practised on other words by these speakers."""

import numpy as np
import pytest
from faster_whisper import decode_audio

from shiritori_device.audio import RATE
from shiritori_device.commands.hear import heard_in
from shiritori_device.hearing.audio import read_audio
from shiritori_device.language.utterance import Expectation, Outcome
from training.hearing.trials import marks, recorded_trials, tally


def sample(speech, name, count):
    trials = recorded_trials(speech)
    return [trial for trial in trials if trial.set == name and trial.half][:count]


# int8 arithmetic differs between processors, and may tip a word that is near a threshold.
@pytest.mark.parametrize(
    ("name", "count", "right", "direct", "wrong"),
    [
        ("clean", 300, 279, 240, 8),
        ("room", 150, 120, 90, 6),
        ("off_chain", 20, 16, 10, 1),
        ("television", 12, 10, 5, 1),
    ],
)
def test_accuracy_has_not_fallen(recogniser, speech, name, count, right, direct, wrong):
    trials = sample(speech, name, count)
    found = tally((t, heard_in(t.samples(), recogniser, t.expectation)) for t in trials)[name]
    assert found["right"] >= right
    assert found["direct"] >= direct
    assert found["wrong"] <= wrong


def test_every_recorded_call_and_command_is_heard(recogniser, speech):
    trials = [trial for trial in recorded_trials(speech) if trial.intent]
    heard = [heard_in(trial.samples(), recogniser, trial.expectation) for trial in trials]
    assert [marks(*pair)["right"] for pair in zip(trials, heard, strict=True)] == [True] * 7


@pytest.mark.parametrize("noise", ["dishes", "babble"])
def test_ten_seconds_of_room_noise_after_ringo_is_no_move(recogniser, speech, noise):
    samples = decode_audio(str(speech / "sources" / f"noise-{noise}.flac"))[: 10 * RATE]
    # Past the VAD, as if it had let all of it through.
    assert recogniser.hear(samples, Expectation(starts=("ご",))).utterance.outcome is Outcome.NONE


@pytest.mark.parametrize("sneeze", ["16", "20", "23"])
def test_a_sneeze_does_not_answer_a_question(recogniser, speech, sneeze):
    samples = read_audio(speech / "noise" / f"{sneeze}.flac")
    utterance = heard_in(samples, recogniser, Expectation(yes_or_no=True))
    assert utterance.outcome in (Outcome.NONE, Outcome.AGAIN)


@pytest.mark.parametrize("decibels", [20, 30])
def test_a_quiet_answer_is_heard_or_asked_for_again(recogniser, speech, decibels):
    for trial in sample(speech, "clean", 4):
        quiet = read_audio(trial.file) * np.float32(10 ** (-decibels / 20))
        utterance = heard_in(quiet, recogniser, trial.expectation)
        assert utterance.outcome in (Outcome.WORD, Outcome.CONFIRM, Outcome.AGAIN)
        if marks(trial, utterance)["wrong"]:  # then it must not be the level's doing
            aloud = heard_in(trial.samples(), recogniser, trial.expectation)
            assert utterance.readings == aloud.readings
