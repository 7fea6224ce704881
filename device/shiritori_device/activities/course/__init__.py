"""The talk of a lesson: questions of opinion and memory that go round the table."""
