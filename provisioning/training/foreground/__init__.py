"""Makes the network that tells a voice at the table from the talk behind it."""
