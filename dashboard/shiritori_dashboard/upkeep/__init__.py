"""The device's own care: backups, retention, the clock and the checkup."""
