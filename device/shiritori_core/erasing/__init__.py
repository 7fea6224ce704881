"""Erasing a resident, which the dashboard does and every joined table then does too."""
