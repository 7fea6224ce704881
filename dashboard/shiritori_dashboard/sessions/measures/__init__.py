"""Figures that describe play. They compare a person only with their own past."""
