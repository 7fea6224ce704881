"""Internal. What the table and the dashboard both stand on: no audio, no web."""
