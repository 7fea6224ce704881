"""The voice loop: the only code that imports LiveKit."""
