"""The course for groups: its lessons, and the calendar that opens each."""
