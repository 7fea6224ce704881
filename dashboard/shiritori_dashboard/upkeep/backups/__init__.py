"""Encrypted backups of the records: on demand, nightly, and back again."""
