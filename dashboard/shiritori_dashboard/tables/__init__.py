"""The live table: starting and steering a session, its calls, and its tablets."""
