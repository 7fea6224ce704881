from dataclasses import replace

import pytest

from shiritori_device.agent.endings import UNFINISHED_AFTER, WHOLE_AFTER, patience, together
from shiritori_device.language.utterance import Expectation, Intent, Outcome, Utterance
from support.scripted import GATHERING, meaning, talk, unsure, word

SA = Expectation(starts=("さ",))


@pytest.mark.parametrize(
    ("utterance", "expectation", "seconds", "silence"),
    [
        (word("さかな"), SA, 0.5, WHOLE_AFTER),
        (word("さつまいも"), SA, 1.8, WHOLE_AFTER),
        (word("さく"), SA, 0.4, UNFINISHED_AFTER),
        (word("さかな"), replace(SA, favoured=frozenset({"さかなや"})), 0.5, UNFINISHED_AFTER),
        (word("むかし"), SA, 0.5, UNFINISHED_AFTER),
        (replace(word("さかな"), said="魚いうたら、うちでもよう食べた"), SA, 3, UNFINISHED_AFTER),
        (unsure("さかな"), SA, 0.5, UNFINISHED_AFTER),
        (meaning(Intent.THINKING), SA, 0.5, UNFINISHED_AFTER),
        (meaning(Intent.YES), SA, 0.3, UNFINISHED_AFTER),
        (meaning(Intent.YES), Expectation(yes_or_no=True), 0.2, WHOLE_AFTER),
        (unsure("さかな"), GATHERING, 0.5, 0),
    ],
)
def test_the_table_waits_longer_only_after_something_unfinished(
    utterance, expectation, seconds, silence
):
    assert patience(utterance, expectation, seconds) == silence


@pytest.mark.parametrize(
    ("after", "added", "result"),
    [
        (word("りんごあめ"), 0.35, word("りんごあめ")),
        (word("りんごあめ"), 1.5, word("りんご")),
        (talk("りんご、よく食べたねえ"), 1.5, word("りんご")),
        (Utterance(Outcome.AGAIN), 0.3, replace(word("りんご"), outcome=Outcome.CONFIRM)),
        (meaning(Intent.PAIN), 1.5, meaning(Intent.PAIN)),
    ],
)
def test_what_follows_a_word_is_its_rest_a_remark_a_cough_or_a_call(after, added, result):
    assert together(word("りんご"), after, added) == result
