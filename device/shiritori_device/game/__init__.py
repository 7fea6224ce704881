"""The rules and the dialogue, as pure code."""
