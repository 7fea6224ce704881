"""Invented residents and sessions, to show the dashboard with."""
