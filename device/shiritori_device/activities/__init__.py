"""What a session can play. Each activity is pure, and has its own state and transitions."""
