"""The session around any activity: greeting, turns, calls, staff, recovery and closing. Pure."""
