"""The table of turn-taking by itself, with no sound but its loudness."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from shiritori_device.agent.endings import UNFINISHED_AFTER, WHOLE_AFTER
from shiritori_device.agent.turn_taking import Answer, Pause, State, is_call, step
from shiritori_device.audio import RATE, silence
from shiritori_device.language.utterance import Expectation, Intent, Outcome
from shiritori_device.sound.segments import LONGEST, Segment
from support.scripted import meaning, talk, unsure, word

SA = Expectation(starts=("さ",))
PAIN = meaning(Intent.PAIN, "お腹が痛い")


def speech(start, end, faint=False):
    sound = np.ones(round((end - start) * RATE), np.float32)
    return Segment(round(start * RATE), round(end * RATE), [silence(0), sound], faint=faint)


def after(*events):
    answer = Answer(SA)
    for event in events:
        answer = step(answer, event)
    return answer


def test_a_word_is_recognised_at_once_and_taken_after_a_short_pause():
    heard = after(speech(0, 0.6), word("さかな"))
    assert (heard.state, heard.patience) == (State.WAITING, WHOLE_AFTER)
    assert step(heard, Pause()).utterance == word("さかな")


def test_what_follows_a_filler_is_the_same_answer():
    filler = after(speech(0, 0.5), meaning(Intent.THINKING))
    assert filler.patience == UNFINISHED_AFTER
    joined = step(filler, speech(1.5, 2))
    assert (joined.state, len(joined.parts)) == (State.RECOGNISING, 2)


def test_a_sentence_is_recognised_only_at_a_real_pause():
    assert after(speech(0, 2), speech(2.3, 4)).state is State.GATHERING
    assert after(speech(0, 2), speech(2.3, 4), Pause()).state is State.RECOGNISING


def test_a_sure_call_waits_for_nothing():
    assert after(speech(0, 1), PAIN).state is State.OVER


def test_a_faint_voice_does_not_spoil_a_word():
    answer = after(speech(0, 0.6), word("さかな"), speech(0.9, 1.5, faint=True))
    assert (answer.state, answer.utterance, len(answer.parts)) == (State.OVER, word("さかな"), 1)


def test_a_faint_word_is_asked_about_only_if_it_fits():
    faint = speech(0, 0.6, faint=True)
    assert after(faint, word("さかな"), Pause()).utterance.outcome is Outcome.CONFIRM
    assert after(faint, word("たぬき"), Pause()).utterance is None


def test_a_faint_voice_calls_staff_only_in_so_many_words():
    assert is_call(PAIN, faint=True)
    assert is_call(meaning(Intent.HELP, "ずれるんだ"))
    assert not is_call(meaning(Intent.HELP, "ずれるんだ"), faint=True)


HEARD = st.sampled_from([word("さかな"), unsure("さか"), talk("そうねえ"), PAIN])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.data())
def test_however_long_someone_talks_the_answer_ends_and_all_of_it_was_heard(data):
    answer, now = after(speech(0, 1)), 1.0
    while answer.state is not State.OVER:
        if answer.state is State.RECOGNISING:
            answer = step(answer, data.draw(HEARD))
        else:
            start, now = now + 0.3, now + data.draw(st.sampled_from([0.6, 2, 5]))
            answer = step(answer, speech(start, now, faint=data.draw(st.booleans())))
    assert answer.heard == len(answer.parts)
    assert answer.parts[-1].end <= LONGEST * RATE
