"""Shiritori: the chain, its referee, the opponent and the hints."""
