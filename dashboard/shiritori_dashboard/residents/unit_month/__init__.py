"""A unit's month: who took part how often, and who is being left out."""
