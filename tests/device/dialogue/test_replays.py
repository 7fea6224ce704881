import pytest

from support.replays import RECORDED, digests


@pytest.mark.thorough
def test_the_recorded_games_replay_unchanged():
    """After a change that is meant, read a few with `support.replays`, and record them again."""
    assert digests() == RECORDED.read_text().splitlines()
