"""Staff: who they are, signing in, and the log of what they did."""
