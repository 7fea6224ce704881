"""Saved groups: their members, the day's lesson and its plan, and the ratings after it."""
