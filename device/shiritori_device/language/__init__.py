"""Text in, meaning out; and what the table says."""
