"""Handing over or deleting all that is held about one resident."""
