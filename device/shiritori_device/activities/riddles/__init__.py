"""なぞなぞ: the device gives a clue, and the player names the thing."""
