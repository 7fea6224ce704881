"""The rules of a call, and the ways in which it reaches a person who has no page open."""
