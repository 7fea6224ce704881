import pytest

from support.transcripts import TRANSCRIPTS, played


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_the_session_goes_as_it_is_written(path):
    written = path.read_text("utf-8")
    assert played(written) == written, "if that is meant, run python -m support.transcripts"
