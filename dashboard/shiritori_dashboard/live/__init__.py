"""The tables as they are now, and their calls. It has no pages."""
