"""Internal. What the table and the dashboard both stand on: no audio, no web."""

from shiritori_core.processor import explain_illegal_instructions

explain_illegal_instructions()  # here, because a library can fail as it is imported
