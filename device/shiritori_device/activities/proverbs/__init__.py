"""ことわざ: the device begins a saying, and the player ends it."""
